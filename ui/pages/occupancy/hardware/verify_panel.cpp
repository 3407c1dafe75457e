#include "ui/pages/occupancy/hardware/verify_panel.hpp"

#include "ui/pages/occupancy/hardware/sm_picture.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/documents/verification_file.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/report/verification_report.hpp"
#include "warpfit/support/error.hpp"

#include <QHeaderView>
#include <QLabel>
#include <QTableView>
#include <QVBoxLayout>

namespace warpfit::ui {

VerifyPanel::VerifyPanel(Workbench& workbench, const std::filesystem::path& program, QWidget* parent)
    : ProbePanel(workbench, program, QStringLiteral("verify"), tr("Verify &Now"), parent), m_subject(paragraphLabel()),
      m_model(new TableModel(this)),
      m_table(gridView(QStringLiteral("verifyTable"), tr("Predicted, driver and measured"))),
      m_verdict(paragraphLabel()), m_picture(new SmPicture) {
    setHint(tr("Runs a kernel with exactly these resources, and counts its blocks on every SM."));
    m_table->setModel(m_model);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_verdict->setObjectName("verdict");
    m_verdict->setFont(scaledFont(font(), 1, true));
    for (QWidget* part : std::initializer_list<QWidget*>{m_subject, m_table, m_verdict}) {
        body()->addWidget(part);
    }
    body()->addWidget(m_picture, 1);
    m_table->hide();
}

std::vector<std::string> VerifyPanel::arguments() const {
    std::vector<std::string> words{"verify", "--format", "json"};
    for (const Input input : differingInputs(workbench().launch(), {})) {
        words.insert(words.end(), {std::string(infoOf(input).option), inputText(workbench().launch(), input)});
    }
    return words;
}

void VerifyPanel::take(const Device& device, const ProcessResult& result) {
    const VerificationRun run = readVerificationReport(result.output);
    if (run.results.empty()) {
        throw InputError("the run gave no result");
    }
    showRun(device, run);
    if (const Measurements measured = Measurements::of(run.device); !measured.isEmpty()) {
        emit workbench().measured(device, measured);
    }
}

void VerifyPanel::showRun(const Device& device, const VerificationRun& run) {
    const Verification& checked = mostTelling(run);
    // Named, since the inputs can move on while the result stays.
    m_subject->setText(tr("%1: %2").arg(qs(labelledName(device)), qs(describe(checked.launch))));
    m_model->setTable(tallyTable(checked));
    fitHeight(m_table);
    m_table->show();
    m_verdict->setText(qs(verdict(checked)));
    m_picture->setCounts(checked.blocksBySm);
    QStringList notes;
    if (run.results.size() > 1) {
        notes << qs(summaryOf(run));
    }
    for (const auto* list : {&checked.notes, &run.notes}) {
        for (const Note& note : *list) {
            notes << qs(note.message);
        }
    }
    banner()->showMessages({}, notes);
}

} // namespace warpfit::ui
