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

constexpr double metersPerInch = 0.0254;

/// `area` is the whole device, in its pixels.
void paint(QWidget& widget, QPaintDevice& device, QSizeF area) {
    std::vector<std::pair<QLabel*, QString>> wholeTexts;
    for (QLabel* label : widget.findChildren<QLabel*>()) {
        if (const QString text = withoutFolders(label->text());
            text != label->text() && !label->property("keepsFolders").toBool()) {
            wholeTexts.emplace_back(label, label->text());
            label->setText(text);
        }
    }
    QPainter painter(&device);
    if (const QColor ground = widget.palette().color(QPalette::Window); ground.alpha() > 0) {
        painter.fillRect(QRectF(QPointF(), area), ground);
    }
    const double scale = std::min(area.width() / widget.width(), area.height() / widget.height());
    painter.scale(scale, scale);
    widget.render(&painter, {}, {}, QWidget::DrawChildren);
    for (const auto& [label, text] : wholeTexts) {
        label->setText(text);
    }
}

/// QSvgGenerator escapes markup, but passes on the characters that XML 1.0 forbids even when escaped.
std::string withoutForbiddenCharacters(QString text) {
    std::ranges::replace_if(
        text, [](QChar c) { return (c < u' ' && c != u'\t' && c != u'\n' && c != u'\r') || c.unicode() >= 0xFFFE; },
        QChar(QChar::ReplacementCharacter));
    return text.toStdString();
}

/// Where the font is missing, a viewer would take one with serifs, also for code.
QString withFallbackFonts(QString svg) {
    static const QRegularExpression code(QStringLiteral(R"re((<[^<>]*\bfont-family="[^"]*Mono[^"]*)")re"));
    static const QRegularExpression words(QStringLiteral(R"re((<[^<>]*\bfont-family="(?![^"]*Mono)[^"]+)")re"));
    return svg.replace(code, QStringLiteral(R"(\1, monospace")")).replace(words, QStringLiteral(R"(\1, sans-serif")"));
}

} // namespace

void settleLayouts() {
    for (int round = 0; round < 4; ++round) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
}

QString withoutFolders(QString text) {
    static const QRegularExpression folders(
        QStringLiteral(R"((?<![^\s("'=])(?:/|[A-Za-z]:[/\\])(?:[^\s/\\*](?:[^/\\\n:,;]*[^\s/\\:,;(])?[/\\])+)"));
    // A path that is not absolute is told from "GB/s" by the file's suffix.
    static const QRegularExpression relativeFolders(
        QStringLiteral(R"((?<![^\s("'=])(?:[\w.~+@-]+/)+(?=[\w.+@-]*\w\.[A-Za-z]))"));
    return text.remove(folders).remove(relativeFolders);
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

QImage renderImage(QWidget& widget, const Paper& paper) {
    settleLayouts();
    QImage image(paper.pixels(), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    paint(widget, image, image.size());
    // Only now, or it would change the size of the text. With it, the picture is placed at its paper's size.
    const int dotsPerMeter = qRound(paper.pngDensity * Paper::pixelsPerInch / metersPerInch);
    image.setDotsPerMeterX(dotsPerMeter);
    image.setDotsPerMeterY(dotsPerMeter);
    if (widget.palette().color(QPalette::Window).alpha() > 0) {
        image.convertTo(QImage::Format_RGB32);
    }
    return image;
}

std::string renderPicture(QWidget& widget, PictureFormat format) {
    return renderPicture(widget, format, {widget.size()});
}

std::string renderPicture(QWidget& widget, PictureFormat format, const Paper& paper) {
    settleLayouts();
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    // At the screen's resolution, so that text keeps the size it was laid out for.
    const int dotsPerInch = widget.logicalDpiY();
    const QSizeF inches = paper.size / Paper::pixelsPerInch;
    if (format == PictureFormat::Svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(dotsPerInch);
        svg.setSize((inches * dotsPerInch).toSize());
        svg.setViewBox(QRect(QPoint(), svg.size()));
        svg.setTitle(QStringLiteral("Warpfit"));
        paint(widget, svg, svg.size());
        // Decoding leaves no lone surrogate.
        return withoutForbiddenCharacters(withFallbackFonts(QString::fromUtf8(buffer.data())));
    }
    if (format == PictureFormat::Pdf) {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(dotsPerInch);
        pdf.setPageSize(QPageSize(inches * pointsPerInch, QPageSize::Point, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        pdf.setCreator(QStringLiteral("Warpfit"));
        paint(widget, pdf, inches * dotsPerInch);
    } else {
        renderImage(widget, paper).save(&buffer, "PNG");
    }
    return buffer.data().toStdString();
}

} // namespace warpfit::ui
