#include "ui/export/figure.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/widgets.hpp"

#include <QLabel>
#include <QRegularExpression>
#include <QToolButton>
#include <QVBoxLayout>

#include <cmath>

namespace warpfit::ui {
namespace {

// At 96 pixels an inch: a slide of 13⅓ by 7½ inches, and a column of 3½ by at most 9½.
constexpr QSize slidePixels(1280, 720);
constexpr QSize paperColumnPixels(336, 912);
constexpr double slideTextPoints = 14;
// Rather than with smaller text, a column is longer than a page.
constexpr double leastColumnTextPoints = 7;

QSize paperPixels(const FigureStyle& style) {
    switch (style.size) {
    case FigureStyle::Size::Slide: return slidePixels;
    case FigureStyle::Size::Column: return paperColumnPixels;
    case FigureStyle::Size::Own: break;
    }
    return style.ownPixels;
}

} // namespace

int Figure::usualTextPoints(const FigureStyle& style) {
    constexpr int columnTextPoints = 8;
    if (style.size == FigureStyle::Size::Column) {
        return columnTextPoints;
    }
    const QSizeF pixels = paperPixels(style);
    const double likeSlides =
        slideTextPoints * std::sqrt(pixels.width() * pixels.height() / (slidePixels.width() * slidePixels.height()));
    return std::max(columnTextPoints, qRound(likeSlides));
}

std::unique_ptr<Figure> Figure::of(const Subject& subject, const FigureStyle& style) {
    constexpr int mostAttempts = 12;
    double points = style.textPoints.value_or(usualTextPoints(style));
    for (int attempt = 1;; ++attempt) {
        std::unique_ptr<Figure> figure(new Figure(style, points));
        subject.compose(*figure);
        const double excess = figure->layOut();
        if (excess <= 1 || attempt == mostAttempts) {
            return figure;
        }
        // Smaller text also wraps less, so the whole excess would be too much.
        const double smaller = points / std::pow(excess, 0.7);
        points = smaller >= 8 ? std::floor(smaller) : std::min(smaller, 0.93 * points);
        if (style.size == FigureStyle::Size::Column && figure->m_textPoints > leastColumnTextPoints) {
            points = std::max(points, leastColumnTextPoints);
        }
    }
}

Figure::Figure(const FigureStyle& style, double textPoints)
    : m_style(style), m_textPoints(textPoints),

      m_layout(new QVBoxLayout(this)), m_warnings(new QVBoxLayout), m_title(paragraphLabel()),
      m_caption(muted(paragraphLabel())) {
    setAttribute(Qt::WA_DontShowOnScreen);
    QPalette colors = themePalette(style.isDark);
    colors.setColor(QPalette::Window, style.isTransparent ? QColor(Qt::transparent) : colors.color(QPalette::Base));
    setPalette(colors);
    // Hinted letters would be spaced for another size, and SVG needs a real family's name.
    QFont scalable(QFontInfo(font()).family());
    scalable.setPointSizeF(font().pointSizeF());
    scalable.setHintingPreference(QFont::PreferNoHinting);
    setFont(scaledFont(scalable, 1));
    const double scale = textPoints * Paper::pixelsPerInch / (font().pointSizeF() * logicalDpiY());
    constexpr QSizeF largestPixels(20'000, 20'000);
    resize((QSizeF(paperPixels(style)) / scale).boundedTo(largestPixels).toSize().expandedTo({1, 1}));
    const int margin = inLines(this, isNarrow() ? 0.15 : 1);
    m_layout->setContentsMargins(margin, margin * 3 / 4, margin, margin * 3 / 4);
    m_layout->setSpacing(5);
    m_layout->setSizeConstraint(QLayout::SetNoConstraint);
    m_title->setFont(scaledFont(font(), isNarrow() ? 1.15 : 1.4, true));
    m_layout->addWidget(m_title);
    m_layout->addWidget(m_caption);
    m_layout->addLayout(m_warnings);
}

Paper Figure::paper() const {
    switch (m_style.size) {
    case FigureStyle::Size::Slide: return {slidePixels, 1.5};
    case FigureStyle::Size::Column:
        return {QSizeF(size()) * paperColumnPixels.width() / width(), 600 / Paper::pixelsPerInch};
    case FigureStyle::Size::Own: break;
    }
    return {m_style.ownPixels};
}

bool Figure::isNarrow() const {
    return width() < inLines(this, 50) && height() > width();
}

void Figure::hideFoldersOf(const std::vector<FileSource>& sources) {
    for (const FileSource& source : sources) {
        if (source.path.has_parent_path() && source.path.parent_path() != source.path.root_path()) {
            m_folders << qs(source.path.parent_path().string()) + u'/';
        }
    }
    m_folders.removeDuplicates();
    std::ranges::sort(m_folders, std::greater(), &QString::size);
}

QString Figure::withoutAnyFolder(QString text) const {
    for (const QString& folder : m_folders) {
        if (text.contains(folder)) {
            text.remove(QRegularExpression(QStringLiteral(R"((?<![^\s("'=]))") + QRegularExpression::escape(folder)));
        }
    }
    return withoutFolders(text);
}

void Figure::setHeading(const QString& title, const QString& caption) {
    m_ownTitle = withoutAnyFolder(title);
    m_ownCaption = withoutAnyFolder(caption).trimmed();
    for (const auto& [label, text] : {std::pair{m_title, m_style.title.value_or(m_ownTitle)},
                                      std::pair{m_caption, m_style.caption.value_or(m_ownCaption)}}) {
        label->setText(text);
        label->setHidden(text.isEmpty());
        // What the user types is theirs to show.
        label->setProperty("keepsFolders", true);
    }
}

void Figure::addWarning(const QString& text, bool isError) {
    auto* banner = new Banner;
    m_warnings->addWidget(banner);
    if (isError) {
        banner->showError(text);
    } else {
        banner->showNotice(text);
    }
}

void Figure::addText(const QString& text) {
    if (!text.isEmpty()) {
        add(paragraphLabel(text));
    }
}

void Figure::addNote(const QString& text) {
    QLabel* note = muted(paragraphLabel(text));
    note->setFont(scaledFont(font(), 0.9));
    add(note);
}

void Figure::add(QWidget* part) {
    m_layout->addWidget(part);
}

void Figure::addRow(const std::vector<Part>& parts) {
    auto* row = new QBoxLayout(isNarrow() ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    for (const Part& part : parts) {
        if (part.lines.isValid()) {
            part.widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
            part.widget->setMinimumSize((part.lines * inLines(this, 1)).toSize());
        }
        row->addWidget(part.widget, isNarrow() ? 0 : part.share);
    }
    m_layout->addLayout(row, isNarrow() ? static_cast<int>(parts.size()) : 1);
}

void Figure::addTable(const QTableView& shown, const TableChoice& choice) {
    auto* table = new FigureTable(shown, [this](const QString& text) { return withoutAnyFolder(text); }, this);
    table->arrange(choice, width() - (2 * m_layout->contentsMargins().left()));
    m_layout->addWidget(table, isNarrow() ? 0 : 1);
}

void Figure::addExcerpt(const QTableView& shown) {
    addTable(shown, {.isExcerpt = true, .mostRows = 25});
}

double Figure::layOut() {
    m_layout->addStretch();
    for (QLabel* label : findChildren<QLabel*>()) {
        if (!label->property("keepsFolders").toBool()) {
            label->setText(withoutAnyFolder(label->text()));
        }
        if (label->wordWrap()) {
            label->setText(label->text().replace(QStringLiteral(" %"), QStringLiteral("\u00A0%")));
            label->setText(withLongWordsBreakable(label->text(), label->fontMetrics(), width() - inLines(this, 4)));
            label->setMinimumWidth(std::max(label->minimumWidth(), 1));
        }
    }
    for (QWidget* child : findChildren<QWidget*>()) {
        child->setFocusPolicy(Qt::NoFocus);
        if (qobject_cast<QToolButton*>(child) != nullptr) {
            child->hide();
        }
    }
    // Parts take their contents as they are shown, and only then know what they need.
    show();
    settleLayouts();
    const auto leastHeight = [this] {
        return std::max(m_layout->totalMinimumHeightForWidth(width()), m_layout->totalMinimumSize().height());
    };
    if (m_style.size == FigureStyle::Size::Column) {
        const int most = m_textPoints > leastColumnTextPoints ? height() : std::max(height(), leastHeight());
        resize(width(), std::min(most, std::max(m_layout->totalHeightForWidth(width()), leastHeight())));
        settleLayouts();
    }
    const int leastWidth = std::max(m_layout->totalMinimumSize().width(), inLines(this, 20));
    return std::max(1.0 * leastWidth / width(), 1.0 * leastHeight() / height());
}

} // namespace warpfit::ui
