#include "ui/occupancy/working_panel.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "warpfit/occupancy/explanation.hpp"

#include <QScrollBar>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace warpfit::ui {

WorkingPanel::WorkingPanel(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_text(new QTextBrowser) {
    m_text->setObjectName("working");
    m_text->setAccessibleName(tr("The working"));
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_text->document()->setDocumentMargin(8);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_text);
}

void WorkingPanel::refresh() {
    const auto& limits = workbench().analysis().limits;
    if (!limits) {
        m_text->setPlainText(qs(whyNotModelled(workbench().device())));
        return;
    }
    QString html;
    for (const ExplanationSection& section : explain(*limits, workbench().launch())) {
        const QColor color = section.limiter ? limiterColor(*section.limiter) : mutedText(palette());
        html += QStringLiteral("<p style='margin:0 0 7px 0'><span style='color:%1'>■</span> <b>%2</b>")
                    .arg(color.name(), qs(section.title).toHtmlEscaped());
        for (const std::string& line : section.lines) {
            html += QStringLiteral("<br>") + qs(line).toHtmlEscaped();
        }
        html += QStringLiteral("</p>");
    }
    const int scrolled = m_text->verticalScrollBar()->value();
    m_text->setHtml(html);
    m_text->verticalScrollBar()->setValue(scrolled);
}

} // namespace warpfit::ui
