#include "ui/occupancy/launch_editor.hpp"

#include "ui/common/qt_text.hpp"
#include "ui/common/widgets.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QGridLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QProxyStyle>
#include <QSlider>
#include <QToolButton>

namespace warpfit::ui {
namespace {

constexpr std::array foldedInputs{Input::Barriers,        Input::Carveout,    Input::StaticShared,
                                  Input::SharedPerThread, Input::Cluster,     Input::Grid,
                                  Input::Multiprocessors, Input::LaunchBound, Input::RequiredThreads};

/// A click on a slider's groove moves the handle there.
class JumpingSliderStyle : public QProxyStyle {
public:
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        return hint == SH_Slider_AbsoluteSetButtons ? int{Qt::LeftButton}
                                                    : QProxyStyle::styleHint(hint, option, widget, data);
    }
};

int sliderUnit(Axis axis) {
    if (axis == Axis::SharedMemory) {
        return kibibyte;
    }
    return axis == Axis::Threads ? threadsPerWarp : 1;
}

QSlider* createSlider(Workbench& workbench, Axis axis) {
    auto* slider = new QSlider(Qt::Horizontal);
    auto* style = new JumpingSliderStyle;
    style->setParent(slider);
    slider->setStyle(style);
    // One range for all devices, so that no handle moves when the device changes.
    const AxisRange range = widestAxisRange(axis);
    const int unit = sliderUnit(axis);
    slider->setRange(divideRoundingUp(range.first, unit), range.last / unit);
    slider->setPageStep(axis == Axis::Threads ? 4 : 8);

    const auto showValue = [slider, &workbench, axis, unit] {
        const QSignalBlocker blocker(slider);
        slider->setValue(divideRoundingUp(axisValue(workbench.launch(), axis), unit));
    };
    QObject::connect(slider, &QSlider::valueChanged, slider, [slider, &workbench, axis, unit](int position) {
        // A click on the groove changes the value before the slider counts as held.
        if (slider->isSliderDown() || QGuiApplication::mouseButtons().testFlag(Qt::LeftButton)) {
            workbench.continueGesture(withAxisValue(workbench.gestureStart(), axis, position * unit));
        } else {
            workbench.setLaunch(withAxisValue(workbench.launch(), axis, position * unit));
        }
    });
    QObject::connect(slider, &QSlider::sliderReleased, &workbench, &Workbench::endGesture);
    QObject::connect(&workbench, &Workbench::changed, slider, showValue);
    showValue();
    return slider;
}

} // namespace

LaunchEditor::LaunchEditor(Workbench& workbench, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_layout(new QGridLayout(this)), m_moreInputs(new QWidget(this)),
      m_moreAction(new QAction(tr("&More Inputs"), this)), m_moreButton(new QToolButton) {
    m_layout->setContentsMargins({});
    m_layout->setColumnStretch(1, 1);
    addSliderRow(Axis::Threads, tr("&Threads"), LaunchField::forInput(Input::Threads, workbench),
                 tr("Threads per block: a number, or a shape such as 32x8"));
    addSliderRow(Axis::Registers, tr("&Registers"), LaunchField::forInput(Input::Registers, workbench),
                 qs(infoOf(Input::Registers).help));
    addSliderRow(Axis::SharedMemory, tr("&Shared"), LaunchField::forSharedMemory(),
                 tr("Static plus dynamic shared memory per block, in bytes or as 20K"));

    m_moreAction->setObjectName("moreInputs");
    m_moreAction->setCheckable(true);
    m_moreAction->setShortcut(tr("Ctrl+M"));
    m_moreButton->setObjectName("moreInputsButton");
    m_moreButton->setAutoRaise(true);
    m_moreButton->setToolButtonStyle(Qt::ToolButtonTextOnly);
    m_moreButton->setFocusPolicy(Qt::TabFocus);
    m_moreButton->setMinimumWidth(1);
    m_layout->addWidget(m_moreButton, m_layout->rowCount(), 0, 1, 3, Qt::AlignLeft);
    addMoreInputs();

    connect(m_moreButton, &QToolButton::clicked, m_moreAction, &QAction::toggle);
    connect(m_moreAction, &QAction::toggled, m_moreInputs, &QWidget::setVisible);
    connect(m_moreAction, &QAction::toggled, this, &LaunchEditor::summarizeFoldedInputs);
    connect(&workbench, &Workbench::changed, this, &LaunchEditor::summarizeFoldedInputs);
    summarizeFoldedInputs();
}

ValueBox* LaunchEditor::addBox(LaunchField field, std::string_view key, QString label, const QString& help) {
    auto* box = new ValueBox(m_workbench, std::move(field), label.remove(u'&'));
    box->setObjectName(qs(key) + QStringLiteral("Box"));
    box->setToolTip(plainToolTip(help));
    connect(box, &ValueBox::rejected, this, &LaunchEditor::rejected);
    return box;
}

void LaunchEditor::addSliderRow(Axis axis, const QString& label, LaunchField field, const QString& help) {
    ValueBox* box = addBox(std::move(field), axisKey(axis), label, help);
    QSlider* slider = createSlider(m_workbench, axis);
    slider->setObjectName(qs(axisKey(axis)) + QStringLiteral("Slider"));
    slider->setAccessibleName(box->accessibleName());
    QLabel* name = plainLabel(label);
    name->setBuddy(box);
    const int row = static_cast<int>(axis);
    m_layout->addWidget(name, row, 0);
    m_layout->addWidget(slider, row, 1);
    m_layout->addWidget(box, row, 2);
}

void LaunchEditor::addMoreInputs() {
    auto* layout = new QGridLayout(m_moreInputs);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(2);
    int column = 0;
    for (const Input input : foldedInputs) {
        const InputInfo& info = infoOf(input);
        ValueBox* box = addBox(LaunchField::forInput(input, m_workbench), info.key, qs(info.label), qs(info.help));
        box->findChild<QLineEdit*>()->setPlaceholderText(qs(info.absentLabel));
        QLabel* name = plainLabel(qs(info.label));
        name->setBuddy(box);
        layout->addWidget(name, 0, column);
        layout->addWidget(box, 1, column);
        layout->setColumnStretch(column++, 1);
    }
    m_moreInputs->hide();
}

void LaunchEditor::summarizeFoldedInputs() {
    // An input that shapes the result is never out of sight. Static bytes are in the slider's total.
    std::vector<std::string> phrases;
    for (const Input input : differingInputs(m_workbench.launch(), {})) {
        if (input > Input::DynamicShared) {
            phrases.push_back(inputPhrase(m_workbench.launch(), input));
        }
    }
    const bool open = m_moreAction->isChecked();
    const QString summary =
        open || phrases.empty() ? tr("Barriers, carve-out, cluster, grid") : qs(capitalized(joined(phrases, ", ")));
    m_moreButton->setText((open ? QStringLiteral("▾ ") : QStringLiteral("▸ ")) + summary);
    m_moreButton->setToolTip(plainToolTip(tr("%1 (Ctrl+M)").arg(summary)));
}

} // namespace warpfit::ui
