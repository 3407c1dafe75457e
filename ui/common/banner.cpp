#include "ui/common/banner.hpp"

#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"

#include <QAction>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace warpfit::ui {

Banner::Banner(QWidget* parent) : QWidget(parent), m_label(paragraphLabel()) {
    auto* dismiss = new QAction(tr("Dismiss"), this);
    connect(dismiss, &QAction::triggered, this, &QWidget::hide);
    m_label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_label->setWordWrap(true);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 4, 4, 4);
    layout->addWidget(m_label, 1);
    layout->addWidget(flatButton(dismiss), 0, Qt::AlignTop);
    hide();
}

void Banner::showError(const QString& text) {
    showNotice(text);
    m_isError = true;
}

void Banner::showNotice(const QString& text) {
    m_isError = false;
    m_label->setText(text);
    setAccessibleName(text);
    setVisible(!text.isEmpty());
    update();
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
