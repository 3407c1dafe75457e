#include "ui/pages/occupancy/launch_editor.hpp"

#include "ui/state/open_kernel.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/triton_terms.hpp"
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

#include <bit>

namespace warpfit::ui {
namespace {

constexpr std::array foldedInputs{
    Input::Barriers, Input::Carveout,        Input::StaticShared, Input::SharedPerThread, Input::Cluster,
    Input::Grid,     Input::Multiprocessors, Input::LaunchBound,  Input::RequiredThreads, Input::TensorColumns};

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
    const auto setsWarps = [&workbench, axis] { return axis == Axis::Threads && isTritonOnBench(workbench); };

    const auto showValue = [=, &workbench] {
        const QSignalBlocker blocker(slider);
        if (setsWarps()) {
            slider->setRange(0, largestWarpsExponent);
            slider->setPageStep(1);
            slider->setValue(static_cast<int>(std::bit_width(static_cast<unsigned>(warpsOf(workbench.launch())))) - 1);
        } else {
            slider->setRange(divideRoundingUp(range.first, unit), range.last / unit);
            slider->setPageStep(axis == Axis::Threads ? 4 : 8);
            slider->setValue(divideRoundingUp(axisValue(workbench.launch(), axis), unit));
        }
    };
    QObject::connect(slider, &QSlider::valueChanged, slider, [=, &workbench](int position) {
        const auto moved = [&](const Launch& launch) {
            return setsWarps() ? withTritonWarps(launch, 1 << position) : withAxisValue(launch, axis, position * unit);
        };
        // A click on the groove changes the value before the slider counts as held.
        if (slider->isSliderDown() || QGuiApplication::mouseButtons().testFlag(Qt::LeftButton)) {
            workbench.continueGesture(moved(workbench.gestureStart()));
        } else {
            workbench.setLaunch(moved(workbench.launch()));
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
    m_layout->setVerticalSpacing(3);
    m_layout->setColumnStretch(1, 1);
    m_blockSizeLabel = addSliderRow(Axis::Threads, tr("&Threads"), LaunchField::forBlockSize(workbench), {});
    addSliderRow(Axis::Registers, tr("&Registers"), LaunchField::forInput(Input::Registers, workbench),
                 qs(infoOf(Input::Registers).help));
    addSliderRow(Axis::SharedMemory, tr("&Shared"), LaunchField::forSharedMemory(),
                 tr("Static plus dynamic shared memory per block, in bytes or as 20K or 0x5000"));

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
    connect(&workbench, &Workbench::kernelChanged, this, &LaunchEditor::nameBlockSize);
    summarizeFoldedInputs();
    nameBlockSize();
}

void LaunchEditor::nameBlockSize() {
    const bool isTriton = isTritonOnBench(m_workbench);
    m_blockSizeLabel->setText(isTriton ? QStringLiteral("num_&warps") : tr("&Threads"));
    QWidget* box = m_blockSizeLabel->buddy();
    box->setAccessibleName(m_blockSizeLabel->text().remove(u'&'));
    box->setToolTip(
        plainToolTip(isTriton ? tr("num_warps: warps per program, a power of two. The registers stay as they are here, "
                                   "but a compiler would change them")
                              : tr("Threads per block: a number, or a shape such as 32x8")));
    m_layout->itemAtPosition(static_cast<int>(Axis::Threads), 1)->widget()->setAccessibleName(box->accessibleName());
}

ValueBox* LaunchEditor::addBox(LaunchField field, std::string_view key, QString label, const QString& help) {
    auto* box = new ValueBox(m_workbench, std::move(field), label.remove(u'&'));
    box->setObjectName(qs(key) + QStringLiteral("Box"));
    box->setToolTip(plainToolTip(help));
    connect(box, &ValueBox::rejected, this, &LaunchEditor::rejected);
    return box;
}

QLabel* LaunchEditor::addSliderRow(Axis axis, const QString& label, LaunchField field, const QString& help) {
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
    return name;
}

void LaunchEditor::addMoreInputs() {
    auto* layout = new QGridLayout(m_moreInputs);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(2);
    layout->setHorizontalSpacing(inLines(this, 0.6));
    int column = 0;
    for (const Input input : foldedInputs) {
        const InputInfo& info = infoOf(input);
        ValueBox* box = addBox(LaunchField::forInput(input, m_workbench), info.key, qs(info.label), qs(info.help));
        // "driver's choice" is wider than the box.
        box->findChild<QLineEdit*>()->setPlaceholderText(info.input == Input::Carveout ? tr("automatic")
                                                                                       : qs(info.absentLabel));
        QLabel* name = plainLabel(qs(info.label));
        name->setBuddy(box);
        name->setFont(scaledFont(font(), 0.88));
        name->setMinimumWidth(1);
        box->setMinimumWidth(inLines(this, 3.4));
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
        const bool isInWarps = input == Input::RequiredThreads && isTritonOnBench(m_workbench) &&
                               m_workbench.launch().requiredThreads == m_workbench.launch().threads.count();
        if (input > Input::DynamicShared && !isInWarps) {
            phrases.push_back(inputPhrase(m_workbench.launch(), input));
        }
    }
    const bool open = m_moreAction->isChecked();
    const QString summary = open || phrases.empty() ? tr("Barriers, cluster, grid and more")
                                                    : tr("More: %1").arg(qs(joined(phrases, ", ")));
    m_moreButton->setText((open ? QStringLiteral("▾ ") : QStringLiteral("▸ ")) + summary);
    m_moreButton->setToolTip(plainToolTip(tr("%1 (Ctrl+M)").arg(summary)));
}

} // namespace warpfit::ui
