#include "ui/window/manual_window.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/widgets.hpp"

#include <QAction>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextTable>
#include <QToolBar>

namespace warpfit::ui {
namespace {

constexpr double textWidthLines = 54;

/// As GitHub makes it, since the pages' links are written for that.
QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation(QStringLiteral("[^\\w -]"));
    return heading.toLower().remove(punctuation).replace(u' ', u'-');
}

} // namespace

ManualWindow::ManualWindow(QWidget* parent) : QTextBrowser(parent) {
    setObjectName("manual");
    setWindowFlag(Qt::Window);
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Warpfit Manual"));
    setAccessibleName(windowTitle());
    resize(inLines(this, textWidthLines + 4), inLines(this, 42));
    document()->setDocumentMargin(inLines(this, 1));
    addAction(tr("Close"), Qt::Key_Escape, this, &QWidget::close);
    auto* bar = new QToolBar(this);
    QAction* back = bar->addAction(tr("‹ Back"), QKeySequence::Back, this, &QTextBrowser::backward);
    back->setEnabled(false);
    bar->addAction(tr("Guide"), this, &QTextBrowser::home);
    bar->addAction(tr("Reference"), this, [this] { setSource(QUrl(QStringLiteral("qrc:/docs/reference/README.md"))); });
    bar->adjustSize();
    setViewportMargins(0, bar->height(), 0, 0);
    connect(this, &QTextBrowser::backwardAvailable, back, &QAction::setEnabled);
    connect(this, &QTextBrowser::sourceChanged, this, [this](const QUrl& url) {
        finishPage();
        scrollToAnchor(url.fragment());
    });
    setSource(QUrl(QStringLiteral("qrc:/docs/guide/README.md")));
}

/// Qt's Markdown gives headings no anchors, and neither code nor tables any room.
void ManualWindow::finishPage() {
    const int gap = inLines(this, 0.6);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 0) {
            format.setTopMargin(2 * gap);
            QTextCharFormat anchor;
            anchor.setAnchor(true);
            anchor.setAnchorNames({anchorOf(block.text())});
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(anchor);
        } else if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setBackground(blend(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.07));
            format.setNonBreakableLines(false);
        }
        cursor.setBlockFormat(format);
    }
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setTopMargin(gap);
            format.setBottomMargin(gap);
            format.setCellPadding(gap / 2.0);
            format.setBorderCollapse(true);
            table->setFormat(format);
        }
    }
}

QVariant ManualWindow::loadResource(int type, const QUrl& name) {
    const QVariant resource = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) {
        // Qt breaks the first cell of a table that comes straight after code.
        return resource.toByteArray().replace("```\n\n|", "```\n\n&nbsp;\n\n|");
    }
    QImage image =
        QImage::fromData(resource.toByteArray())
            .scaledToWidth(qRound(inLines(this, textWidthLines) * devicePixelRatioF()), Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatioF());
    return image;
}

} // namespace warpfit::ui
