#include "ui/pages/occupancy/working_panel.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/layouts.hpp"
#include "warpfit/occupancy/explanation.hpp"

#include <QTextBlock>
#include <QTextBrowser>

namespace warpfit::ui {

WorkingPanel::WorkingPanel(Workbench& workbench, QWidget* parent)
    : WorkbenchView(workbench, parent), m_text(new QTextBrowser) {
    m_text->setObjectName("working");
    m_text->setAccessibleName(tr("The working"));
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_text->document()->setDocumentMargin(8);
    m_text->setUndoRedoEnabled(false);
    setLayout(inColumn({m_text}));
}

void WorkingPanel::refresh() {
    const auto& limits = workbench().analysis().limits;
    QStringList lines;
    if (!limits) {
        lines << qs(whyNotModelled(workbench().device())).toHtmlEscaped();
    }
    for (const auto& section : limits ? explain(*limits, workbench().launch()) : std::vector<ExplanationSection>()) {
        const QColor color = section.limiter ? limiterColor(*section.limiter) : mutedText(palette());
        lines << QStringLiteral("<span style='color:%1'>■</span> <b>%2</b>")
                     .arg(color.name(), qs(section.title).toHtmlEscaped());
        for (const std::string& line : section.lines) {
            lines << qs(line).toHtmlEscaped();
        }
    }
    QTextCursor cursor(m_text->document());
    for (int number = 0; number < lines.size(); ++number) {
        if (number < m_lines.size() && lines[number] == m_lines[number]) {
            continue;
        }
        cursor.beginEditBlock();
        if (number >= m_text->document()->blockCount()) {
            cursor.movePosition(QTextCursor::End);
            cursor.insertBlock();
        }
        cursor.setPosition(m_text->document()->findBlockByNumber(number).position());
        cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        cursor.insertHtml(QStringLiteral("<span>%1</span>").arg(lines[number]));
        QTextBlockFormat format;
        format.setTopMargin(number > 0 && lines[number].startsWith(u'<') ? 7 : 0);
        cursor.setBlockFormat(format);
        cursor.endEditBlock();
    }
    if (const QTextBlock extra = m_text->document()->findBlockByNumber(static_cast<int>(lines.size()));
        extra.isValid()) {
        cursor.setPosition(extra.position() - 1);
        cursor.movePosition(QTextCursor::End, QTextCursor::KeepAnchor);
        cursor.removeSelectedText();
    }
    m_lines = lines;
}

} // namespace warpfit::ui
