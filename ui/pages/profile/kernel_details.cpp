#include "ui/pages/profile/kernel_details.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/replay_text.hpp"
#include "warpfit/profile/profile_text.hpp"
#include "warpfit/profile/step_text.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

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

QString originText(const WorkGroup& group) {
    QStringList lines{qs(singleLine(shortened(group.shapes, longestOperatorsBytes)))};
    if (!group.source.empty()) {
        lines << QObject::tr("Called from %1")
                     .arg(qs(singleLine(shortened(sourceText(group.source), longestOperatorsBytes))));
    }
    return lines.join(u'\n').trimmed();
}

void showText(QLabel* label, QString text) {
    // A line must not break between a number and its percent sign.
    label->setText(text.replace(QStringLiteral(" %"), QStringLiteral("\u00A0%")));
    label->setVisible(!text.isEmpty());
}

} // namespace

KernelDetails::KernelDetails(QWidget* parent)
    : QWidget(parent), m_whatIf(new QAction(tr("What If…"), this)), m_source(new QAction(tr("Source"), this)),
      m_time(new QAction(tr("Time Variants…"), this)), m_mainKernel(new QAction(tr("Show Its Main Kernel"), this)),
      m_title(plainLabel()), m_origin(muted(paragraphLabel())), m_rate(paragraphLabel()), m_shapes(new QComboBox),
      m_replay(paragraphLabel()), m_fit(paragraphLabel()), m_findings(paragraphLabel()),
      m_fullName(muted(plainLabel())) {
    m_whatIf->setToolTip(tr("Open this launch on the Occupancy page (Enter)"));
    m_source->setObjectName("showLaunchSource");
    m_source->setToolTip(tr("Its source, with live registers and spills by line (Ctrl+U)"));
    m_source->setShortcut(tr("Ctrl+U"));
    m_source->setShortcutContext(Qt::WidgetShortcut);
    m_time->setToolTip(tr("Run the program again, and time other block sizes and register caps of this kernel"));
    m_mainKernel->setToolTip(tr("Go to the kernel that takes most of its time (Enter)"));
    m_rate->setObjectName("detailRate");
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
         std::initializer_list<QWidget*>{m_origin, m_rate, m_shapes, m_replay, m_fit, m_findings, m_fullName}) {
        // A word that cannot be broken is cut off, and does not widen the rest.
        widget->setMinimumWidth(1);
        lines->addWidget(widget);
    }
    lines->addStretch();
    QWidget* scrolled = scrolling(widgetOf(lines));
    scrolled->setAccessibleName(tr("Details of the kernel"));
    QToolButton* mainKernel = raisedButton(m_mainKernel);
    QToolButton* time = raisedButton(m_time);
    time->hide();
    connect(m_mainKernel, &QAction::enabledChanged, mainKernel, &QWidget::setVisible);
    connect(m_mainKernel, &QAction::enabledChanged, time, &QWidget::setHidden);
    setLayout(inColumn({inRow({{m_title, 1}, m_source, m_whatIf}), {scrolled, 1}, inRow({Space(), mainKernel, time})},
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

void KernelDetails::setRow(ProfileRowsPointer rows, const ProfileRows::Row* row) {
    const bool isSame = row != nullptr && m_row != nullptr && row->name == m_row->name;
    int shape = isSame ? m_shapes->currentIndex() : 0;
    m_row = row;
    m_rows = std::move(rows);
    showTitle();
    const WorkGroup* group = row != nullptr ? row->group : nullptr;
    m_mainKernel->setEnabled(group != nullptr && !group->kernels.empty());
    showText(m_origin, kernel() != nullptr ? originText(*kernel()) : group != nullptr ? originText(*group) : QString());
    showText(m_rate, row != nullptr && row->rate ? inWindowTerms(describeRate(*row->rate)) : QString());
    showText(m_fullName, row != nullptr && row->name != row->title()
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
        m_row != nullptr ? qs(singleLine(shortened(m_row->shortName, longestNameBytes))) : tr("Nothing matches");
    m_title->setText(m_title->fontMetrics().elidedText(name, Qt::ElideMiddle, m_title->width()));
    m_title->setToolTip(plainToolTip(name));
}

QString KernelDetails::textWithoutLaunch() const {
    constexpr std::size_t mostNamedKernels = 5;
    if (m_row == nullptr) {
        return tr("Clear the search, or click the chosen finding again.");
    }
    if (m_row->group == nullptr) {
        return tr("Only the earlier profile has this kernel.");
    }
    const std::span kernels(m_row->group->kernels);
    QStringList lines{qs(formatCount(std::ssize(kernels), "kernel")) +
                      (kernels.size() > mostNamedKernels ? tr(", with most time in:") : tr(":"))};
    for (const std::size_t place : kernels.first(std::min(kernels.size(), mostNamedKernels))) {
        const std::string& name = m_rows->summary()->kernels.at(place).shortName;
        lines << breakable(qs(singleLine(shortened(name, longestOperatorsBytes))));
    }
    return lines.join(u'\n');
}

void KernelDetails::showLaunch() {
    const LaunchSummary* launch = chosenLaunch();
    m_whatIf->setEnabled(launch != nullptr && launch->launch);
    m_time->setEnabled(launch != nullptr);
    showText(m_replay, launch != nullptr && launch->replay
                           ? inWindowTerms(singleLine(shortened(replayHeadline(*launch->replay), longestNameBytes)))
                           : QString());
    if (launch == nullptr) {
        showText(m_fit, textWithoutLaunch());
        showText(m_findings, {});
        return;
    }
    showText(m_fit, qs(describeShape(*launch) + ".\n" + joined(describeFit(*launch), "\n")));
    const auto place = static_cast<std::size_t>(kernel() - m_rows->summary()->kernels.data());
    QStringList titles;
    for (const Finding& finding : m_rows->summary()->findings) {
        if (std::ranges::count(finding.kernels, place) > 0) {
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
