#include "ui/pages/kernels/launch_row.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QCheckBox>
#include <QLabel>
#include <QSpinBox>

#include <algorithm>

namespace warpfit::ui {

LaunchRow::LaunchRow(QWidget* parent)
    : QWidget(parent), m_threads(new QSpinBox), m_threadsForAll(new QCheckBox(tr("for a&ll kernels"))),
      m_dynamicShared(new QSpinBox), m_allCode(new QCheckBox(tr("&All architectures"))) {
    QBoxLayout* row = inRow({muted(plainLabel(tr("Assume, where not recorded:")))});
    setLayout(row);
    const auto addBox = [&](QSpinBox* box, const QString& label, Input input, int step) {
        box->setObjectName(QStringLiteral("kernels_") + qs(infoOf(input).key));
        box->setRange(static_cast<int>(infoOf(input).minimum), static_cast<int>(infoOf(input).maximum));
        box->setValue(static_cast<int>(inputValue({}, input).value_or(0).x));
        box->setSingleStep(step);
        box->setToolTip(qs(infoOf(input).help));
        row->addWidget(labelFor(box, label));
        row->addWidget(box);
        connect(box, &QSpinBox::valueChanged, this, &LaunchRow::changed);
    };
    addBox(m_dynamicShared, tr("&dynamic shared bytes"), Input::DynamicShared, 1024);
    addBox(m_threads, tr("&threads per block"), Input::Threads, threadsPerWarp);
    m_threadsForAll->setToolTip(tr("Use this block size even where one is recorded or __launch_bounds__ give one"));
    m_allCode->setToolTip(tr("List the code for every target, each with its occupancy on that architecture"));
    row->addWidget(m_threadsForAll);
    row->addStretch();
    row->addWidget(m_allCode);
    for (QCheckBox* box : {m_threadsForAll, m_allCode}) {
        connect(box, &QCheckBox::toggled, this, &LaunchRow::changed);
    }
}

void LaunchRow::takeLaunch(const Launch& launch, const std::vector<Input>& given) {
    m_threads->setValue(static_cast<int>(launch.threads.count()));
    m_threadsForAll->setChecked(std::ranges::count(given, Input::Threads) > 0);
    m_dynamicShared->setValue(launch.dynamicSharedBytes);
}

LaunchChoice LaunchRow::choice() const {
    LaunchChoice choice{{.threads = m_threads->value(), .dynamicSharedBytes = m_dynamicShared->value()}};
    if (m_threadsForAll->isChecked()) {
        choice.overrides.push_back(Input::Threads);
    }
    return choice;
}

QString LaunchRow::assumptionText() const {
    const QString shared = m_dynamicShared->value() > 0 ? qs(formatExactBytes(m_dynamicShared->value())) : tr("no");
    return (m_threadsForAll->isChecked()
                ? tr("Assumed: %1 threads per block for all kernels, and %2 dynamic shared memory where none is "
                     "recorded.")
                : tr("Assumed where not recorded: %1 threads per block, and %2 dynamic shared memory."))
        .arg(QString::number(m_threads->value()), shared);
}

bool LaunchRow::showsAllCode() const {
    return m_allCode->isChecked();
}

} // namespace warpfit::ui
