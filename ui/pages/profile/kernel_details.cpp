#include "ui/pages/profile/kernel_details.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QComboBox>
#include <QLabel>

#include <algorithm>

namespace warpfit::ui {
namespace {

constexpr std::size_t longestNameBytes = 2000;
constexpr std::size_t longestOperatorsBytes = 200;
constexpr std::size_t mostListedShapes = 500;

QString originText(const KernelSummary& kernel) {
    QString text = QObject::tr("CUDA C++ kernel");
    if (kernel.origin != KernelOrigin::Cuda) {
        text = kernel.origin == KernelOrigin::Triton ? QObject::tr("Triton kernel") : QObject::tr("Library kernel");
    }
    if (kernel.operators.empty()) {
        return text;
    }
    return QObject::tr("%1, launched by %2")
        .arg(text, qs(singleLine(shortened(joined(kernel.operators, ", "), longestOperatorsBytes))));
}

void showText(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

} // namespace

KernelDetails::KernelDetails(QWidget* parent)
    : QWidget(parent), m_whatIf(new QAction(tr("What If…"), this)), m_source(new QAction(tr("Source"), this)),
      m_time(new QAction(tr("Time Variants…"), this)), m_title(plainLabel()), m_origin(muted(paragraphLabel())),
      m_shapes(new QComboBox), m_replay(paragraphLabel()), m_fit(paragraphLabel()), m_findings(paragraphLabel()),
      m_fullName(muted(plainLabel())) {
    m_whatIf->setToolTip(tr("Open this launch on the Occupancy page (Enter)"));
    m_source->setObjectName("showLaunchSource");
    m_source->setToolTip(tr("Its source, with live registers and spills by line (Ctrl+U)"));
    m_source->setShortcut(tr("Ctrl+U"));
    m_source->setShortcutContext(Qt::WidgetShortcut);
    m_time->setToolTip(tr("Run the program again, and time other block sizes and register caps of this kernel"));
    m_replay->setObjectName("detailReplay");
    m_replay->setFont(scaledFont(font(), 1, true));
    m_title->setObjectName("detailTitle");
    m_title->setFont(scaledFont(font(), 1, true));
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_origin->setObjectName("detailOrigin");
    m_shapes->setObjectName("detailShapes");
    m_shapes->setAccessibleName(tr("Shape"));
    m_shapes->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_fit->setObjectName("detailFit");
    m_findings->setObjectName("detailFindings");
    m_findings->setFont(scaledFont(font(), 1, true));
    m_fullName->setObjectName("detailName");
    m_fullName->setFont(scaledFont(font(), 0.88));
    m_fullName->setWordWrap(true);

    QBoxLayout* lines = inColumn({}, {0, 0, 2, 0}, 5);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_origin, m_shapes, m_replay, m_fit, m_findings, m_fullName}) {
        // A word that cannot be broken is cut off, and does not widen the rest.
        widget->setMinimumWidth(1);
        lines->addWidget(widget);
    }
    lines->addStretch();
    QWidget* scrolled = scrolling(widgetOf(lines));
    scrolled->setAccessibleName(tr("Details of the kernel"));
    setLayout(inColumn({inRow({{m_title, 1}, m_source, m_whatIf}), {scrolled, 1}, inRow({Space(), m_time})},
                       {10, 5, 6, 6}, 2));
    setMinimumWidth(inLines(this, 13));

    connect(m_shapes, &QComboBox::currentIndexChanged, this, &KernelDetails::showLaunch);
    connect(m_whatIf, &QAction::enabledChanged, m_source, &QAction::setEnabled);
    connect(m_source, &QAction::triggered, this, [this] {
        m_whatIf->trigger();
        emit sourceRequested();
    });
    connect(m_time, &QAction::triggered, this, [this] {
        if (kernel() != nullptr) {
            emit timingRequested(qs(kernel()->shortName));
        }
    });
    connect(m_whatIf, &QAction::triggered, this, [this] {
        if (const LaunchSummary* launch = chosenLaunch()) {
            emit launchOpened(*kernel(), *launch);
        }
    });
}

void KernelDetails::setKernel(ProfileRowsPointer rows, int number) {
    const ProfileRows::Row* row = rows && number >= 0 ? &rows->rows().at(number) : nullptr;
    const bool isSame = row != nullptr && m_row != nullptr && row->name == m_row->name;
    int shape = isSame ? m_shapes->currentIndex() : 0;
    m_row = row;
    m_rows = std::move(rows);
    showTitle();
    showText(m_origin, kernel() != nullptr ? originText(*kernel()) : QString());
    showText(m_fullName, row != nullptr && row->name != row->shortName
                             ? breakable(qs(singleLine(shortened(row->name, longestNameBytes))))
                             : QString());
    listShapes();
    if (!isSame && kernel() != nullptr) {
        const auto& launches = kernel()->launches;
        const auto replayed =
            std::ranges::find_if(launches, [](const LaunchSummary& each) { return each.replay != nullptr; });
        shape = static_cast<int>(replayed - launches.begin());
    }
    if (shape > 0 && shape < m_shapes->count()) {
        m_shapes->setCurrentIndex(shape);
    }
    showLaunch();
}

void KernelDetails::listShapes() {
    const QSignalBlocker blocker(m_shapes);
    m_shapes->clear();
    const auto launches = kernel() != nullptr ? std::span(kernel()->launches) : std::span<const LaunchSummary>();
    for (const LaunchSummary& launch : launches.first(std::min(launches.size(), mostListedShapes))) {
        m_shapes->addItem(tr("Shape %1 of %2: %3 in %4")
                              .arg(qs(formatCount(m_shapes->count() + 1)), qs(formatCount(std::ssize(launches))),
                                   qs(timeText(launch.tally)), qs(formatCount(launch.tally.calls, "call"))));
        m_shapes->setItemData(m_shapes->count() - 1, plainToolTip(qs(describeShape(launch))), Qt::ToolTipRole);
    }
    m_shapes->setVisible(launches.size() > 1);
}

const LaunchSummary* KernelDetails::chosenLaunch() const {
    return kernel() != nullptr ? &kernel()->launches.at(std::max(0, m_shapes->currentIndex())) : nullptr;
}

void KernelDetails::showTitle() {
    const QString name =
        m_row != nullptr ? qs(singleLine(shortened(m_row->shortName, longestNameBytes))) : tr("No kernel matches");
    m_title->setText(m_title->fontMetrics().elidedText(name, Qt::ElideMiddle, m_title->width()));
    m_title->setToolTip(plainToolTip(name));
}

void KernelDetails::showLaunch() {
    const LaunchSummary* launch = chosenLaunch();
    m_whatIf->setEnabled(launch != nullptr && launch->launch);
    m_time->setEnabled(launch != nullptr);
    showText(m_replay, launch != nullptr && launch->replay
                           ? inWindowTerms(singleLine(shortened(replayHeadline(*launch->replay), longestNameBytes)))
                           : QString());
    if (launch == nullptr) {
        m_fit->setText(m_row != nullptr ? tr("Only the earlier profile has this kernel.")
                                        : tr("Clear the search, or click the chosen finding again."));
        showText(m_findings, {});
        return;
    }
    // A line must not break between a number and its percent sign.
    m_fit->setText(qs(describeShape(*launch) + ".\n" + joined(describeFit(*launch), "\n"))
                       .replace(QStringLiteral(" %"), QStringLiteral("\u00A0%")));
    QStringList titles;
    for (const Finding& finding : m_rows->summary()->findings) {
        if (std::ranges::count(kernel()->findings, finding.code) > 0) {
            titles << qs(finding.title);
        }
    }
    showText(m_findings, titles.join(QStringLiteral(" · ")));
}

void KernelDetails::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, *this);
}

void KernelDetails::resizeEvent(QResizeEvent* /*event*/) {
    showTitle();
}

} // namespace warpfit::ui
