#include "ui/pages/occupancy/source/source_delegate.hpp"

#include "ui/support/theme.hpp"

#include <QPainter>
#include <QRegularExpression>

#include <algorithm>

namespace warpfit::ui {
namespace {

constexpr int sourceCellMargin = 5;

/// Its first group is a comment, and its second a keyword. Strings match too, to hide what is in them.
const QRegularExpression& sourceTokens(bool isPython) {
    static const QRegularExpression cuda(QStringLiteral(
        R"re("[^"]*"|(//.*|/\*.*?(?:\*/|$)|^\s*\*(?:[\s/].*)?$)|(^\s*#\s*\w+|\b(?:__(?:global|device|host|shared|)re"
        R"re(constant|restrict|forceinline|noinline|launch_bounds)__|auto|bool|break|case|char|class|const|constexpr|)re"
        R"re(continue|do|double|else|extern|float|for|if|inline|int|long|namespace|return|short|static|struct|switch|)re"
        R"re(template|typename|unsigned|using|void|volatile|while)\b))re"));
    static const QRegularExpression python(QStringLiteral(
        R"re("[^"]*"|'[^']*'|(#.*)|(^\s*@[\w.]+|\b(?:and|as|class|def|elif|else|for|from|if|import|in|)re"
        R"re(not|or|return|while|with)\b))re"));
    return isPython ? python : cuda;
}

QColor sourceRowColor(const QStyleOptionViewItem& option, const QModelIndex& index) {
    const QColor base = option.palette.color(QPalette::Active, QPalette::Base);
    if (option.state.testFlag(QStyle::State_Selected)) {
        const bool hasFocus = option.widget != nullptr && option.widget->hasFocus();
        return blend(base, option.palette.color(QPalette::Active, QPalette::Highlight), hasFocus ? 0.28 : 0.16);
    }
    if (index.data(SourceModel::IsPeakRole).toBool()) {
        return blend(base, limiterColor(Limiter::Registers), 0.16);
    }
    return index.column() == SourceModel::TextColumn ? base : option.palette.color(QPalette::AlternateBase);
}

} // namespace

void SourceDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    painter->save();
    painter->setClipRect(option.rect);
    painter->fillRect(option.rect, sourceRowColor(option, index));
    painter->setFont(option.font);
    const QRect inner = option.rect.adjusted(sourceCellMargin, 0, -sourceCellMargin, 0);
    painter->setPen(index.column() == SourceModel::SpillsColumn ? errorColor(option.palette)
                                                                : mutedText(option.palette));
    switch (index.column()) {
    case SourceModel::LiveColumn: paintBar(*painter, option, index); break;
    case SourceModel::TextColumn: paintCode(*painter, option, index); break;
    case SourceModel::NumberColumn:
        painter->drawText(inner, Qt::AlignRight | Qt::AlignVCenter, index.data().toString());
        if (index.data(SourceModel::HasCalleesRole).toBool()) {
            painter->setPen(option.palette.color(QPalette::Link));
            painter->drawText(inner, Qt::AlignVCenter, QStringLiteral("↳"));
        }
        break;
    default: painter->drawText(inner, Qt::AlignVCenter, index.data().toString());
    }
    painter->restore();
}

void SourceDelegate::paintBar(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const int live = index.data().toInt();
    const int numberWidth = option.fontMetrics.horizontalAdvance(QStringLiteral("▲000"));
    const QRect inner = option.rect.adjusted(sourceCellMargin, 0, -sourceCellMargin, 0);
    const QRect track = inner.adjusted(numberWidth + sourceCellMargin, 3, 0, -3);
    const auto widthOf = [&](int registers) {
        return track.width() * std::min(registers, m_model.registers()) / std::max(1, m_model.registers());
    };
    const int cliff = m_model.cliff().value_or(m_model.registers());
    const QColor text = option.palette.color(QPalette::Active, QPalette::Text);
    if (live > 0) {
        const QColor color = limiterColor(Limiter::Registers);
        const int within = widthOf(std::min(live, cliff));
        painter.fillRect(track.x(), track.y(), within, track.height(), color);
        if (live > cliff) {
            painter.fillRect(track.x() + within, track.y(), std::max(2, widthOf(live) - within), track.height(),
                             errorColor(option.palette));
        }
        const bool isPeak = index.data(SourceModel::IsPeakRole).toBool();
        QFont font = option.font;
        font.setBold(isPeak);
        painter.setFont(font);
        painter.setPen(live > cliff ? errorColor(option.palette) : text);
        painter.drawText(QRect(inner.topLeft(), QSize(numberWidth, inner.height())), Qt::AlignRight | Qt::AlignVCenter,
                         (isPeak ? QStringLiteral("▲") : QString()) + QString::number(live));
    }
    if (m_model.cliff()) {
        painter.setPen(QPen(text, 1, Qt::DotLine));
        const int x = track.x() + widthOf(cliff);
        painter.drawLine(x, option.rect.top(), x, option.rect.bottom());
    }
}

void SourceDelegate::paintCode(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QString code =
        option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, option.rect.width() - sourceCellMargin);
    // Lines of other kernels, and those that made no code, step back.
    const double fading = index.data(SourceModel::HasCodeRole).toBool() ? 0 : 0.3;
    const QFontMetricsF metrics(option.font);
    QPointF at(option.rect.left() + sourceCellMargin,
               option.rect.top() + ((option.rect.height() - metrics.height()) / 2) + metrics.ascent());
    qsizetype drawn = 0;
    const auto drawUpTo = [&](qsizetype end, const QColor& color) {
        const QString piece = code.mid(drawn, end - drawn);
        painter.setPen(blend(color, option.palette.color(QPalette::Base), fading));
        painter.drawText(at, piece);
        at.rx() += metrics.horizontalAdvance(piece);
        drawn = end;
    };
    const QColor plain = option.palette.color(QPalette::Active, QPalette::Text);
    for (const QRegularExpressionMatch& token : sourceTokens(m_model.file().ends_with(".py")).globalMatch(code)) {
        if (token.lastCapturedIndex() > 0) {
            drawUpTo(token.capturedStart(), plain);
            drawUpTo(token.capturedEnd(),
                     token.lastCapturedIndex() == 1 ? mutedText(option.palette) : option.palette.color(QPalette::Link));
        }
    }
    drawUpTo(code.size(), plain);
}

} // namespace warpfit::ui
