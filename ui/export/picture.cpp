#include "ui/export/picture.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/text.hpp"

#include <QBuffer>
#include <QCoreApplication>
#include <QLabel>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>
#include <QWidget>

namespace warpfit::ui {
namespace {

constexpr double pointsPerInch = 72;

/// Layouts catch up through posted events, each of which can post the next.
void settleLayouts() {
    for (int round = 0; round < 4; ++round) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
}

void paint(QWidget& widget, QPaintDevice& device) {
    std::vector<std::pair<QLabel*, QString>> wholeTexts;
    for (QLabel* label : widget.findChildren<QLabel*>()) {
        if (const QString text = withoutFolders(label->text()); text != label->text()) {
            wholeTexts.emplace_back(label, label->text());
            label->setText(text);
        }
    }
    QPainter painter(&device);
    widget.render(&painter);
    for (const auto& [label, text] : wholeTexts) {
        label->setText(text);
    }
}

/// QSvgGenerator escapes markup, but passes on the characters that XML 1.0 forbids even when escaped.
std::string withoutForbiddenCharacters(const QByteArray& xml) {
    // Decoding leaves no lone surrogate.
    QString text = QString::fromUtf8(xml);
    std::ranges::replace_if(
        text, [](QChar c) { return (c < u' ' && c != u'\t' && c != u'\n' && c != u'\r') || c.unicode() >= 0xFFFE; },
        QChar(QChar::ReplacementCharacter));
    return text.toStdString();
}

} // namespace

QString withoutFolders(QString text) {
    static const QRegularExpression folders(
        QStringLiteral(R"((?<![^\s("'=])(?:/|[A-Za-z]:[/\\])(?:[^\s/\\*](?:[^/\\\n:,;]*[^\s/\\:,;(])?[/\\])+)"));
    return text.remove(folders);
}

PictureFormat pictureFormatOf(const std::filesystem::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    if (extension == ".png") {
        return PictureFormat::Png;
    }
    if (extension == ".svg" || extension == ".pdf") {
        return extension == ".svg" ? PictureFormat::Svg : PictureFormat::Pdf;
    }
    throw InputError(displayName(path) + " must end in .png, .svg or .pdf");
}

QImage renderImage(QWidget& widget, int scale) {
    settleLayouts();
    QImage image(widget.size() * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    paint(widget, image);
    return image;
}

std::string renderPicture(QWidget& widget, PictureFormat format) {
    settleLayouts();
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    // At the screen's resolution, so that text keeps the size it was laid out for.
    const int dotsPerInch = widget.logicalDpiY();
    if (format == PictureFormat::Svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(dotsPerInch);
        svg.setSize(widget.size());
        svg.setViewBox(widget.rect());
        svg.setTitle(QStringLiteral("Warpfit"));
        paint(widget, svg);
        return withoutForbiddenCharacters(buffer.data());
    }
    if (format == PictureFormat::Pdf) {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(dotsPerInch);
        pdf.setPageSize(QPageSize(QSizeF(widget.size()) * pointsPerInch / dotsPerInch, QPageSize::Point, {},
                                  QPageSize::ExactMatch));
        pdf.setPageMargins({});
        pdf.setCreator(QStringLiteral("Warpfit"));
        paint(widget, pdf);
    } else {
        renderImage(widget, format == PictureFormat::DoublePng ? 2 : 1).save(&buffer, "PNG");
    }
    return buffer.data().toStdString();
}

} // namespace warpfit::ui
