#include "ui/widgets/banner.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"

#include <QAction>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace warpfit::ui {

Banner::Banner(QWidget* parent) : QWidget(parent), m_label(paragraphLabel()) {
    auto* dismiss = new QAction(tr("Dismiss"), this);
    connect(dismiss, &QAction::triggered, this, &QWidget::hide);
    m_label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_label->setWordWrap(true);
    setLayout(inRow({{m_label, 1}, {flatButton(dismiss), 0, Qt::AlignTop}}, {12, 4, 4, 4}));
    hide();
}

void Banner::showError(const QString& text) {
    showNotice(text);
    m_isError = true;
}

void Banner::showNotice(const QString& text) {
    m_isError = false;
    m_wholeText = text;
    m_label->setText(text);
    m_label->setToolTip({});
    setAccessibleName(text);
    setVisible(!text.isEmpty());
    update();
}

void Banner::showMessages(const QStringList& errors, const QStringList& notices) {
    constexpr int mostLines = 4;
    const QStringList all = errors + notices;
    QStringList shown = all.mid(0, mostLines);
    if (all.size() > mostLines) {
        shown.back() = tr("…and %1 more. Point here to see them.").arg(all.size() - mostLines + 1);
    }
    showNotice(shown.join(u'\n'));
    m_label->setToolTip(all.size() > mostLines ? plainToolTip(all.mid(0, 30).join(u'\n')) : QString());
    constexpr int mostPicturedLines = 8;
    m_wholeText = all.mid(0, mostPicturedLines).join(u'\n');
    if (all.size() > mostPicturedLines) {
        m_wholeText += tr("\n…and %1 more.").arg(all.size() - mostPicturedLines);
    }
    m_isError = !errors.isEmpty();
}

QString Banner::text() const {
    return isHidden() ? QString() : m_label->text();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    const QColor accent = m_isError ? errorColor(palette()) : palette().color(QPalette::Active, QPalette::Highlight);
    QPainter painter(this);
    painter.fillRect(rect(), blend(palette().color(QPalette::Base), accent, 0.14));
    painter.fillRect(0, 0, 4, height(), accent);
}

} // namespace warpfit::ui
