#include "ui/window/manual_window.hpp"

#include "ui/widgets/widgets.hpp"

#include <QAction>

namespace warpfit::ui {
namespace {

constexpr double textWidthLines = 54;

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
    addAction(tr("Back"), QKeySequence::Back, this, &QTextBrowser::backward);
    setSource(QUrl(QStringLiteral("qrc:/docs/guide/README.md")));
}

QVariant ManualWindow::loadResource(int type, const QUrl& name) {
    QVariant resource = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) {
        return resource;
    }
    QImage image =
        QImage::fromData(resource.toByteArray())
            .scaledToWidth(qRound(inLines(this, textWidthLines) * devicePixelRatioF()), Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatioF());
    return image;
}

} // namespace warpfit::ui
