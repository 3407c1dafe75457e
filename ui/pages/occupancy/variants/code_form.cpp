#include "ui/pages/occupancy/variants/code_form.hpp"

#include "ui/pages/occupancy/variants/live_measurer.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/file_dialog.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/output_view.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/toolkit/command_words.hpp"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace warpfit::ui {

CodeForm::CodeForm(LiveMeasurer& measurer)
    : m_measurer(measurer), m_file(new QLineEdit), m_flags(new QLineEdit), m_banner(new Banner),
      m_compilerOutput(outputView(QStringLiteral("codeCompilerOutput"), tr("Compiler output"))) {
    m_file->setObjectName("codeFile");
    m_file->setPlaceholderText(tr("A .cu file or cubin, timed at each save"));
    m_flags->setObjectName("codeFlags");
    m_flags->setPlaceholderText(tr("Further flags for nvcc"));
    m_banner->setObjectName("codeBanner");
    m_compilerOutput->setFixedHeight(inLines(this, 7));
    auto* browse = new QPushButton(tr("Browse…"));
    auto* run = new QPushButton(tr("Time It"));
    run->setObjectName("codeButton");
    auto* form = new QGridLayout;
    form->setVerticalSpacing(3);
    for (int row = 0; const auto& [box, label, button] :
                      {std::tuple{m_file, tr("Your edit"), browse}, std::tuple{m_flags, tr("Flags"), run}}) {
        form->addWidget(labelFor(box, label), row, 0);
        form->addWidget(box, row, 1);
        form->addWidget(button, row++, 2);
        connect(box, &QLineEdit::returnPressed, this, &CodeForm::start);
    }
    setLayout(inColumn({form, m_banner, m_compilerOutput}, {}, 3));
    m_compilerOutput->hide();

    connect(run, &QPushButton::clicked, this, &CodeForm::start);
    connect(browse, &QPushButton::clicked, this, [this] {
        askForFiles(this, tr("Another Build of the Kernel"), QFileDialog::ExistingFile, m_file->text(),
                    [this](const std::vector<FileSource>& sources) {
                        m_file->setText(qs(sources.at(0).path.string()));
                        start();
                    });
    });
    connect(&measurer, &LiveMeasurer::codeFailed, this, &CodeForm::showFailure);
    for (const auto signal : {&LiveMeasurer::codeMeasured, &LiveMeasurer::startedOver}) {
        connect(&measurer, signal, this, [this] { showFailure({}, {}); });
    }
}

void CodeForm::setFile(const std::filesystem::path& file) {
    m_file->setText(qs(file.string()));
    m_file->setFocus();
    if (m_measurer.isOn()) {
        start();
    }
}

void CodeForm::start() {
    if (m_file->text().trimmed().isEmpty()) {
        showFailure(tr("Choose a .cu file, PTX or a cubin that has this kernel, with the same parameters."), {});
        return;
    }
    try {
        m_measurer.measureCode(toPath(m_file->text().trimmed()), commandWords(m_flags->text().toStdString()));
    } catch (const InputError& error) {
        showFailure(qs(error.what()), {});
    }
}

void CodeForm::showFailure(const QString& message, const QString& compilerOutput) {
    m_banner->showError(message);
    m_compilerOutput->setPlainText(compilerOutput);
    m_compilerOutput->setVisible(!compilerOutput.isEmpty());
}

} // namespace warpfit::ui
