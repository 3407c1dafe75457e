#include "ui/window/start_page.hpp"

#include "ui/support/theme.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/painting.hpp"
#include "ui/widgets/widgets.hpp"

#include <QAbstractButton>
#include <QKeyEvent>
#include <QLabel>

namespace warpfit::ui {
namespace {

class WayIn : public QAbstractButton {
public:
    WayIn(Icon icon, const QString& title, const QString& explanation) {
        setIcon(iconOf(icon));
        setText(title);
        setAccessibleDescription(explanation);
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setFixedHeight(inLines(this, 12));
        setMaximumWidth(inLines(this, 18));
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const QColor base = palette().color(QPalette::Base);
        paintRounded(painter, rect(), hasFocus() || underMouse() ? accentColor(palette()) : hairline(palette()), 8);
        paintRounded(painter, rect().adjusted(1, 1, -1, -1), base, 7);
        const int margin = inLines(this, 1.2);
        const QRect badge(margin, margin, inLines(this, 3), inLines(this, 3));
        paintRounded(painter, badge, blend(base, accentColor(palette()), 0.2), 8);
        icon().paint(&painter, badge.marginsRemoved(QMargins() + inLines(this, 0.55)));
        painter.setFont(scaledFont(font(), 1.25, true));
        painter.setPen(palette().color(QPalette::Text));
        paintLabel(painter, QPointF(margin, inLines(this, 5.6)), Qt::AlignLeft, text(), width() - margin - 4);
        painter.setFont(font());
        painter.setPen(mutedText(palette()));
        painter.drawText(rect().adjusted(margin, inLines(this, 6.7), -margin, 0), Qt::TextWordWrap,
                         accessibleDescription());
    }

    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
            click();
        } else {
            QAbstractButton::keyPressEvent(event);
        }
    }
};

} // namespace

StartPage::StartPage() {
    setObjectName("start");
    QLabel* logo = plainLabel();
    logo->setPixmap(QIcon(QStringLiteral(":/warpfit.svg")).pixmap(inLines(this, 4)));
    QLabel* title = paragraphLabel(tr("See what your GPU does, and what would be faster"));
    title->setFont(scaledFont(font(), 1.9, true));
    QBoxLayout* ways = inRow({{Space(), 1}}, {}, inLines(this, 1));
    const auto addWay = [&](Icon icon, const QString& text, const QString& explanation, void (StartPage::*signal)()) {
        auto* way = new WayIn(icon, text, explanation);
        connect(way, &QAbstractButton::clicked, this, signal);
        ways->addWidget(way, 100);
    };
    addWay(Icon::Gpu, tr("Explore a GPU"),
           tr("This computer's, or any in the catalog. Then try a launch on it, or compare it with others."),
           &StartPage::gpuWanted);
    addWay(Icon::Open, tr("Open a file"),
           tr("A trace, a program or library, a Triton cache or a build log. Dropping works too."),
           &StartPage::fileWanted);
    addWay(Icon::Profile, tr("See an example"),
           tr("A slow training step, recorded on an H200. Where does its time go? Help has more."),
           &StartPage::exampleWanted);
    ways->addStretch(1);

    QLabel* promise =
        muted(paragraphLabel(tr("Check a machine, a slow step or a kernel's occupancy. No GPU is needed.")));
    QLabel* paste = muted(paragraphLabel(
        tr("Have an error message, or what nvidia-smi prints? Paste it with Ctrl+V. F1 opens the guide.")));
    for (QLabel* label : {logo, title, promise, paste}) {
        label->setAlignment(Qt::AlignHCenter);
    }
    const int gap = inLines(this, 0.8);
    setLayout(inColumn({{Space(), 2}, logo, title, promise, Space{gap}, ways, paste, {Space(), 3}}, styleMargins, gap));
}

} // namespace warpfit::ui
