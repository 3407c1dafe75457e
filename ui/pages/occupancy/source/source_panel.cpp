#include "ui/pages/occupancy/source/source_panel.hpp"

#include "ui/export/figure.hpp"
#include "ui/pages/occupancy/source/source_view.hpp"
#include "ui/support/file_watch.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/window_terms.hpp"
#include "ui/widgets/file_dialog.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/task_bar.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/lines_text.hpp"
#include "warpfit/support/text.hpp"
#include "warpfit/toolkit/tune.hpp"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <QTableView>

namespace warpfit::ui {
namespace {

QString whatToOpenForSource() {
    return SourcePanel::tr("Open a kernel from Kernels or Profile, or tune a .cu file, to see where its registers go.");
}

void showSentences(QLabel* label, std::vector<std::string> sentences) {
    std::erase(sentences, "");
    // It wraps inside a path, and not inside a percentage.
    label->setText(inWindowTerms(replaced(replaced(joined(sentences, "\n"), "/", "/\u200B"), " %", "\u00A0%")));
    label->setVisible(!sentences.empty());
}

} // namespace

SourcePanel::SourcePanel(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_task(new Task(this)),
      m_watch(new FileWatch(this, [this] { return isVisible() && !m_task->isRunning(); })), m_view(new SourceView),
      m_functionModel(new TableModel(this)), m_functions(gridView(QStringLiteral("sourceFunctions"), tr("Functions"))),
      m_compilerOutput(new QPlainTextEdit), m_message(muted(paragraphLabel())), m_middle(new QStackedWidget),
      m_headline(paragraphLabel()), m_facts(paragraphLabel()), m_cliff(paragraphLabel()), m_missing(paragraphLabel()),
      m_command(new QLineEdit), m_copy(new QPushButton(tr("Copy Command"))),
      m_locate(new QPushButton(tr("Locate Source…"))), m_retry(new QPushButton(tr("Try Again"))),
      m_notes(muted(paragraphLabel())) {
    m_functions->setModel(m_functionModel);
    m_functions->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_functions->horizontalHeader()->setStretchLastSection(true);
    m_compilerOutput->setObjectName("sourceCompilerOutput");
    m_compilerOutput->setAccessibleName(tr("Compiler output"));
    m_compilerOutput->setReadOnly(true);
    m_compilerOutput->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_message->setObjectName("sourceMessage");
    m_message->setAlignment(Qt::AlignCenter);
    m_message->setAccessibleName(tr("State of the source view"));
    m_message->setMargin(inLines(this, 2));
    for (QWidget* page : std::initializer_list<QWidget*>{m_message, m_view, m_functions, m_compilerOutput}) {
        m_middle->addWidget(page);
    }
    QLayout* columns = inRow({{m_middle, 1}, createSummary()}, {}, inLines(this, 0.8));
    setLayout(inColumn({new TaskBar(*m_task), {columns, 1}}));
    // The focus waits on the message for what takes its place.
    m_message->setFocusPolicy(Qt::TabFocus);
    setFocusProxy(m_message);
    connect(m_middle, &QStackedWidget::currentChanged, this, [this] { setFocusProxy(m_middle->currentWidget()); });

    connect(m_watch, &FileWatch::changed, this, &SourcePanel::load);
    connect(m_view, &SourceView::fileChanged, this, &SourcePanel::showWhatIsMissing);
    connect(m_task, &Task::failed, this, [this](const QString& message) { showMessage(message); });
    connect(m_task, &Task::cancelled, this, [this] {
        m_watch->watch({});
        showMessage(tr("Cancelled."));
    });
    showMessage(whatToOpenForSource());
}

QWidget* SourcePanel::createSummary() {
    m_headline->setFont(scaledFont(font(), 1.1, true));
    m_missing->setFont(scaledFont(font(), 1, true));
    m_command->setReadOnly(true);
    m_command->setAccessibleName(tr("Command to run"));
    m_command->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(0, 4, 4, 0);
    for (const auto& [widget, name] : {std::pair<QWidget*, const char*>{m_headline, "sourceHeadline"},
                                       {m_facts, "sourceFacts"},
                                       {m_cliff, "sourceCliff"},
                                       {m_missing, "sourceMissing"},
                                       {m_command, "sourceCommand"},
                                       {m_copy, "copySourceCommand"},
                                       {m_locate, "locateSource"},
                                       {m_retry, "retrySource"},
                                       {m_notes, "sourceNotes"}}) {
        widget->setObjectName(name);
        layout->addWidget(widget);
    }
    layout->addStretch();
    connect(m_copy, &QPushButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(m_command->text()); });
    connect(m_retry, &QPushButton::clicked, this, &SourcePanel::load);
    connect(m_locate, &QPushButton::clicked, this, [this] {
        askForFiles(this, tr("Where %1 Is Now").arg(qs(singleLine(m_view->file()))), QFileDialog::ExistingFile, {},
                    [this](const std::vector<FileSource>& sources) {
                        m_sourceFolders.insert(m_sourceFolders.begin(), sources.at(0).path.parent_path());
                        refresh();
                    });
    });
    QWidget* summary = scrolling(content);
    summary->setAccessibleName(tr("Summary of the source"));
    summary->setFixedWidth(inLines(this, 17));
    return summary;
}

void SourcePanel::compose(Figure& figure) const {
    QLabel* headline = paragraphLabel(m_headline->text());
    headline->setFont(m_headline->font());
    figure.add(headline);
    for (const QLabel* label : {m_facts, m_cliff, m_missing}) {
        figure.addText(label->text());
    }
    if (m_middle->currentWidget() == m_view) {
        m_view->compose(figure);
    } else {
        figure.addTable(*m_functions);
    }
    figure.addText(m_notes->text());
}

std::optional<LinesRequest> SourcePanel::currentRequest() const {
    const auto& open = workbench().kernel();
    if (!open) {
        return std::nullopt;
    }
    LinesRequest request{open->file, open->kernel.symbol, open->kernel.target, open->kernel};
    request.sourceFolders = m_sourceFolders;
    if (const auto tuning = workbench().tuning(); tuning && tuning->file == open->file) {
        request.nvccFlags = tuning->nvccFlags;
    }
    return request;
}

void SourcePanel::refresh() {
    const std::optional<LinesRequest> request = currentRequest();
    if (request == m_request) {
        showCliff();
        return;
    }
    // A rebuilt kernel stays in view while it is read again, and another one does not.
    const bool isSame =
        request && m_request && request->file == m_request->file && request->kernelName == m_request->kernelName;
    m_request = request;
    if (!isSame) {
        m_task->cancel();
        m_watch->watch({});
        showMessage(request ? tr("Reading its code…") : whatToOpenForSource());
        m_retry->hide();
    }
    load();
}

void SourcePanel::load() {
    if (!m_request) {
        return;
    }
    if (m_request->file.empty()) {
        showMessage(tr("No open file has the code of this kernel. Open its binary or Triton cache beside the profile, "
                       "or tick Keep the kernels' code in Record a Program."));
        m_retry->hide();
        return;
    }
    const QString title = isCudaSource(m_request->file) ? tr("Compiling") : tr("Reading the code");
    m_task->start(title,
                  [this, request = *m_request, stamps = m_watch->stamps()](const Task::Control& control) mutable {
                      stamps = FileWatch::renewed(stamps, control.stop);
                      FileWatch::addFile(stamps, request.file, control.stop);
                      Continuation show;
                      try {
                          const auto shown = makeFreedInBackground<ShownLines>(kernelLines(request, control.stop));
                          for (const auto& [file, source] : shown->lines.sources) {
                              if (!source.path.empty() && !isLibrarySource(file)) {
                                  FileWatch::addFile(stamps, source.path, control.stop);
                              }
                          }
                          for (const std::filesystem::path& file : shown->lines.compiledFiles) {
                              FileWatch::addFile(stamps, file, control.stop);
                          }
                          show = [this, shown] { showLines(shown, m_shown != nullptr); };
                      } catch (const CompilerError& error) {
                          show = [this, error] { showMessage(qs(error.what()), qs(error.output())); };
                      } catch (const Error& error) {
                          show = [this, message = inWindowTerms(error.what())] { showMessage(message); };
                      }
                      return Continuation([this, show, stamps] {
                          m_watch->watch(stamps);
                          show();
                      });
                  });
}

void SourcePanel::showMessage(const QString& text, const QString& compilerOutput) {
    showLines(nullptr, false);
    m_message->setText(text);
    m_compilerOutput->setPlainText(text + QStringLiteral("\n\n") + compilerOutput);
    m_middle->setCurrentWidget(compilerOutput.isEmpty() ? static_cast<QWidget*>(m_message) : m_compilerOutput);
    m_retry->setVisible(m_request.has_value());
}

void SourcePanel::showLines(ShownLinesPointer shown, bool keepsPlace) {
    const bool awaitsFocus = window()->focusWidget() == m_message;
    m_shown = std::move(shown);
    const KernelLines none;
    const KernelLines& lines = m_shown ? m_shown->lines : none;
    showSentences(m_headline, {m_shown ? describePeak(lines) : ""});
    showSentences(m_facts, {singleLine(describePeakPlace(lines)), describeSpills(lines)});
    showSentences(m_notes, notesOn(lines));
    m_functionModel->setTable(functionTable(lines));
    fitColumns(m_functions);
    if (lines.sites.empty()) {
        m_message->setText(tr("Its code could not be listed."));
        m_middle->setCurrentWidget(m_message);
    } else {
        m_middle->setCurrentWidget(m_shown->files.empty() ? static_cast<QWidget*>(m_functions) : m_view);
    }
    if (awaitsFocus) {
        setFocus();
    }
    // At its final size, so that the line that it goes to comes to the middle.
    m_view->resize(m_middle->size());
    m_view->setLines(m_shown, keepsPlace);
    showCliff();
    showWhatIsMissing();
}

void SourcePanel::showCliff() {
    std::optional<RegisterFit> fit;
    if (m_shown) {
        // The page's registers may be a what-if, and these lines are the compiled ones.
        Launch launch = workbench().launch();
        launch.registers = m_shown->lines.kernel.registers;
        fit = registerFit(workbench().device(), launch);
    }
    showSentences(m_cliff, {fit ? describeCliff(m_shown->lines, m_shown->figures, *fit) : ""});
    m_view->setCliff(fit ? fit->cliffRegisters() : std::nullopt);
}

void SourcePanel::showWhatIsMissing() {
    LinesGap gap;
    std::string warning;
    bool isSourceMissing = false;
    if (m_shown && !m_shown->lines.gaps.empty()) {
        gap = m_shown->lines.gaps.front();
    }
    if (m_shown && m_shown->lines.sources.contains(m_view->file())) {
        const SourceText& source = m_shown->lines.sources.at(m_view->file());
        warning = sourceWarning(m_view->file(), source);
        isSourceMissing = source.state == SourceText::State::Missing;
    }
    showSentences(m_missing, {warning, gap.message});
    m_command->setText(qs(gap.command));
    m_command->setCursorPosition(0);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_command, m_copy, m_retry}) {
        widget->setVisible(!gap.command.empty());
    }
    m_locate->setVisible(isSourceMissing);
}

} // namespace warpfit::ui
