#include "ui/pages/occupancy/variants/variants_panel.hpp"

#include "ui/pages/occupancy/variants/code_form.hpp"
#include "ui/pages/occupancy/variants/live_measurer.hpp"
#include "ui/pages/occupancy/variants/tune_panel.hpp"
#include "ui/pages/occupancy/variants/variant_table.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/task_bar.hpp"
#include "ui/widgets/widgets.hpp"

#include <QAction>
#include <QLabel>

namespace warpfit::ui {

VariantsPanel::VariantsPanel(Workbench& workbench, LiveMeasurer& measurer, QAction* save)
    : WorkbenchView(workbench), m_table(new VariantTable(workbench)), m_code(new CodeForm(measurer)),
      m_tune(new TunePanel(workbench)), m_hint(muted(paragraphLabel())),
      m_showsTune(new QAction(tr("Tune a File"), this)), m_tableButtons(widgetOf(inRow({Space(), m_showsTune, save}))) {
    m_hint->setObjectName("howToMeasure");
    m_hint->setFont(scaledFont(font(), 0.88));
    m_showsTune->setCheckable(true);
    m_showsTune->setToolTip(tr("Recompile a source file at each register cap, and see the spills. It needs no GPU"));
    auto* time = new QAction(tr("Time Variants…"), this);
    time->setToolTip(tr("Run your program once, and time other block sizes and register caps of this kernel"));
    m_howToMeasure = widgetOf(inRow({{m_hint, 1}, {time, Qt::AlignTop}}));
    QLabel* tuneHeading = paragraphLabel(tr("Tune: the spills at each register cap, with no GPU"));
    tuneHeading->setFont(scaledFont(font(), 1, true));
    m_tunePart = widgetOf(inColumn({tuneHeading, {m_tune, 1}}, {0, 4, 0, 0}, 3));
    setLayout(inColumn(
        {{m_table, 1}, m_tableButtons, m_code, new TaskBar(measurer.task()), m_howToMeasure, {m_tunePart, 1}}, {}, 4));

    connect(time, &QAction::triggered, this,
            [&workbench] { emit workbench.timingRequested(qs(workbench.kernelName())); });
    connect(m_showsTune, &QAction::toggled, this, &VariantsPanel::refresh);
    connect(&workbench, &Workbench::kernelChanged, m_showsTune, [this] { m_showsTune->setChecked(false); });
}

void VariantsPanel::setSource(const std::filesystem::path& file) {
    if (workbench().replays().canMeasure()) {
        m_code->setFile(file);
    } else {
        m_showsTune->setChecked(true);
        m_tune->setFile(file);
    }
}

QString VariantsPanel::hintText() const {
    const Replays& replays = workbench().replays();
    if (!replays.shown()) {
        return tr("Only a measurement tells what is faster. Time Variants runs your program once on a GPU, and times "
                  "other block sizes and register caps.");
    }
    return replays.saved()->captureFolder.empty()
               ? tr("Measuring another launch, or an edit, needs the kernel's inputs. Time Variants captures them "
                    "again.")
               : tr("Measuring another launch, or an edit, needs the capture and the model of GPU that it is from.");
}

void VariantsPanel::refresh() {
    const Replays& replays = workbench().replays();
    const bool isMeasured = replays.shown() != nullptr;
    m_table->setVisible(isMeasured);
    m_tableButtons->setVisible(isMeasured);
    m_code->setVisible(replays.canMeasure());
    m_howToMeasure->setVisible(!replays.canMeasure());
    m_hint->setText(hintText());
    m_tunePart->setVisible(!isMeasured || m_showsTune->isChecked());
}

} // namespace warpfit::ui
