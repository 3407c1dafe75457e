#include "ui/pages/occupancy/kernel_bar.hpp"

#include "ui/pages/occupancy/variants/timed_kernel_box.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/build/rebuild.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace warpfit::ui {
namespace {

constexpr std::size_t longestEarlierNameBytes = 120;

QString phrasesOfInputs(const Launch& launch, const std::vector<Input>& inputs) {
    std::vector<std::string> phrases(inputs.size());
    std::ranges::transform(inputs, phrases.begin(), [&launch](Input input) { return inputPhrase(launch, input); });
    return qs(listInWords(phrases));
}

/// What changed, worst first, and what became of the user's inputs.
QStringList rebuildSentences(const OpenKernel& open, const Rebuild& before, KernelChange change) {
    if (before.kernel.target && open.kernel.target && before.kernel.target != open.kernel.target) {
        change.differences.push_back("target " + before.kernel.target->toString() + " → " +
                                     open.kernel.target->toString());
    }
    const QString time = before.time.toString();
    QStringList sentences{change.differences.empty()
                              ? KernelBar::tr("Rebuilt at %1, with the same figures.").arg(time)
                              : KernelBar::tr("Rebuilt at %1: %2.").arg(time, qs(changeText(change)))};
    if (before.kernel.name != open.kernel.name) {
        sentences
            << KernelBar::tr("It was %1.").arg(qs(singleLine(shortened(before.kernel.name, longestEarlierNameBytes))));
    }
    if (const auto replaced = replacedWhatIfs(before.launch, before.compiled, open.compiled); !replaced.empty()) {
        sentences << KernelBar::tr("The new build's values replace the %1 that you set.")
                         .arg(phrasesOfInputs(before.launch, replaced));
    }
    const Launch after = carriedOver(before.launch, before.compiled, open.compiled);
    if (const auto kept = differingInputs(after, open.compiled); !kept.empty()) {
        sentences << KernelBar::tr("Still as you set: %1.").arg(phrasesOfInputs(after, kept));
    }
    return sentences;
}

/// Which code the figures are from, where that is not the code that was opened, or not for this GPU.
QString codeRemark(const OpenKernel& open, const Device& device, const Launch& launch) {
    const std::string note = otherCodeNote(open.kernel, device);
    if (!open.code) {
        return note.empty() ? QString() : qs(capitalized(note) + '.');
    }
    const QString target = qs(open.kernel.target.value_or(Target()).toString());
    if (!note.empty()) {
        return KernelBar::tr("%1 has no machine code of this kernel for %2, only for %3. These are the figures of the "
                             "%4 code.")
            .arg(open.code->buildName, qs(device.capability().value_or(ComputeCapability{}).targetName()),
                 qs(open.code->targets.targetsText()), target);
    }
    if (open.kernel.target == open.code->targets.original().target) {
        return {};
    }
    QString remark = KernelBar::tr("This GPU runs the %1 code, which has %2.")
                         .arg(target, qs(inputPhrase(open.compiled, Input::Registers)));
    if (launch.registers == open.compiled.registers) {
        return remark;
    }
    return KernelBar::tr("%1 The page shows the number that you set.").arg(remark);
}

} // namespace

KernelBar::KernelBar(Workbench& workbench, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_name(plainLabel()), m_remarks(muted(paragraphLabel())),
      m_rebuild(new Banner), m_revert(new QAction(tr("Back to Compiled Values"), this)) {
    m_name->setObjectName("openKernel");
    m_name->setFont(scaledFont(font(), 1, true));
    m_name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_remarks->setObjectName("openKernelRemarks");
    m_rebuild->setObjectName("rebuildBanner");
    auto* source = new QAction(tr("Show Source"), this);
    source->setToolTip(tr("See its live registers and spills, line by line"));
    auto* close = new QAction(tr("Close Kernel"), this);
    close->setToolTip(tr("Keep these values as a launch of their own, without the kernel's __launch_bounds__"));
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(0);
    layout->setColumnStretch(0, 1);
    layout->addWidget(m_name, 0, 0);
    layout->addWidget(new TimedKernelBox(workbench), 0, 1);
    layout->addWidget(raisedButton(source), 0, 2);
    layout->addWidget(raisedButton(m_revert), 0, 3);
    layout->addWidget(raisedButton(close), 0, 4);
    layout->addWidget(m_remarks, 1, 0, 1, -1);
    layout->addWidget(m_rebuild, 2, 0, 1, -1);
    connect(source, &QAction::triggered, this, [&workbench] { emit workbench.sourceRequested(); });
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
        m_rebuildShown.clear();
        return;
    }
    const Kernel& kernel = open->kernel;
    const QString name = qs(singleLine(shortened(kernel.name, longestNameBytes)));
    const QString options = qs(compiledOptionsPhrase(kernel));
    const bool fits = laidOut(name + options, m_name->font()).size().width() <= m_name->width();
    m_name->setText((fits ? name : qs(m_workbench.kernelName())) + options);
    m_name->setToolTip(plainToolTip(name + u'\n' + qs(kernel.file)));
    m_revert->setEnabled(m_workbench.launch() != open->compiled);
    m_revert->setToolTip(plainToolTip(qs(describe(open->compiled))));

    QStringList remarks = qs(remarksOn(kernel, open->run.get()));
    if (const QString remark = codeRemark(*open, m_workbench.device(), m_workbench.launch()); !remark.isEmpty()) {
        remarks.prepend(remark);
    }
    m_remarks->setText(remarks.join(u' '));
    m_remarks->setVisible(!remarks.isEmpty());
    showRebuild(*open);
}

void KernelBar::showRebuild(const OpenKernel& open) {
    const QString news = open.whyOutdated + open.confirmedAt.toString(Qt::ISODateWithMs) +
                         (open.rebuild ? open.rebuild->time.toString(Qt::ISODateWithMs) : QString());
    if (std::exchange(m_rebuildShown, news) == news && m_rebuild->isHidden()) {
        return;
    }
    if (!open.whyOutdated.isEmpty()) {
        m_rebuild->showError(open.whyOutdated);
        return;
    }
    QStringList sentences;
    bool isWorse = false;
    if (const auto& before = open.rebuild; before && before->laterTarget != open.kernel.target) {
        sentences
            << tr("Rebuilt at %1. There is no earlier code for this GPU to compare with.").arg(before->time.toString());
    } else if (before) {
        const KernelChange change = changeOfRebuild(before->kernel, before->compiled, open.kernel, open.compiled,
                                                    m_workbench.device(), m_workbench.launch());
        sentences = rebuildSentences(open, *before, change);
        isWorse = change.losesOccupancy || change.spillsMore;
    }
    if (open.confirmedAt.isValid()) {
        sentences << tr("Read again at %1, with no change.").arg(open.confirmedAt.toString());
    }
    if (isWorse) {
        m_rebuild->showError(sentences.join(u' '));
    } else {
        m_rebuild->showNotice(sentences.join(u' '));
    }
}

} // namespace warpfit::ui
