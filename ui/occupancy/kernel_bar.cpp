#include "ui/occupancy/kernel_bar.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/widgets.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace warpfit::ui {

KernelBar::KernelBar(Workbench& workbench, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_name(plainLabel()), m_remarks(muted(paragraphLabel())),
      m_revert(new QAction(tr("Back to Compiled Values"), this)) {
    m_name->setObjectName("openKernel");
    m_name->setFont(scaledFont(font(), 1, true));
    m_name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_remarks->setObjectName("openKernelRemarks");
    auto* close = new QAction(tr("Close Kernel"), this);
    close->setToolTip(tr("Keep the numbers, without the kernel's launch bounds"));
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(0);
    layout->setColumnStretch(0, 1);
    layout->addWidget(m_name, 0, 0);
    layout->addWidget(raisedButton(m_revert), 0, 1);
    layout->addWidget(raisedButton(close), 0, 2);
    layout->addWidget(m_remarks, 1, 0, 1, 3);
    connect(m_revert, &QAction::triggered, this, [&workbench] {
        if (const auto& open = workbench.kernel()) {
            workbench.setLaunch(open->compiled);
        }
    });
    connect(close, &QAction::triggered, &workbench, &Workbench::closeKernel);
    connect(&workbench, &Workbench::changed, this, &KernelBar::refresh);
    hide();
}

void KernelBar::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
}

void KernelBar::refresh() {
    constexpr std::size_t longestNameBytes = 1000;
    const auto& open = m_workbench.kernel();
    setVisible(open.has_value());
    if (!open) {
        return;
    }
    const Kernel& kernel = open->kernel;
    const QString name = qs(singleLine(shortened(kernel.name, longestNameBytes)));
    m_name->setText(m_name->fontMetrics().elidedText(name, Qt::ElideMiddle, m_name->width()));
    m_name->setToolTip(plainToolTip(name + u'\n' + qs(kernel.file)));
    m_revert->setEnabled(m_workbench.launch() != open->compiled);
    m_revert->setToolTip(plainToolTip(qs(describe(open->compiled))));

    QStringList remarks = qs(remarksOn(kernel));
    const auto capability = m_workbench.device().capability();
    if (kernel.target && capability && !kernel.target->runsOn(*capability)) {
        remarks.prepend(
            tr("These figures are for %1 code, which this device does not run.").arg(qs(kernel.target->toString())));
    }
    m_remarks->setText(remarks.join(u' '));
    m_remarks->setVisible(!remarks.isEmpty());
}

} // namespace warpfit::ui
