#include "ui/pages/occupancy/value_box.hpp"

#include "ui/state/open_kernel.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/kernel/triton_terms.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"

#include <QKeyEvent>
#include <QLineEdit>
#include <QScopedValueRollback>

#include <algorithm>
#include <bit>

namespace warpfit::ui {
namespace {

std::int64_t nextMultiple(std::int64_t value, std::int64_t unit, int direction) {
    return direction > 0 ? roundUp(value + 1, unit) : roundUp(value, unit) - unit;
}

/// 0 below 1.
std::int64_t nextPowerOfTwo(std::int64_t value, int direction) {
    const auto magnitude = static_cast<std::uint64_t>(std::max<std::int64_t>(value, 1));
    return static_cast<std::int64_t>(direction > 0 ? std::bit_ceil(magnitude + 1) : std::bit_floor(magnitude - 1));
}

void stepTensorColumns(Launch& launch, int direction) {
    const int columns = launch.tensorColumns.value_or(0);
    const std::int64_t next = nextPowerOfTwo(columns, direction);
    if (direction < 0 && next < fewestTensorColumns) {
        launch.tensorColumns.reset();
    } else if (next <= infoOf(Input::TensorColumns).maximum) {
        launch.tensorColumns = std::max(static_cast<int>(next), fewestTensorColumns);
    }
}

std::int64_t stepSize(Input input, const Launch& launch) {
    switch (input) {
    case Input::Threads:
    case Input::LaunchBound:
    case Input::RequiredThreads: return threadsPerWarp;
    case Input::StaticShared:
    case Input::DynamicShared: return kibibyte;
    case Input::SharedPerThread: return sizeof(float);
    case Input::Carveout: return 5;
    case Input::Grid: return launch.cluster.value_or(1).count();
    default: return 1;
    }
}

/// Where stepping starts for an input that has no value yet.
std::int64_t firstValue(Input input, const Workbench& workbench) {
    switch (input) {
    case Input::Carveout: return 100;
    case Input::Cluster: return 2;
    case Input::LaunchBound:
    case Input::RequiredThreads: return workbench.launch().threads.count();
    case Input::Grid: return std::max<std::int64_t>(1, workbench.analysis().largestCooperativeGrid.value_or(1));
    default: return workbench.device().number("multiprocessors").value_or(1);
    }
}

} // namespace

LaunchField LaunchField::forInput(Input input, const Workbench& workbench) {
    return {[input](const Launch& launch) { return inputValue(launch, input) ? readableInput(launch, input) : ""; },
            [input](Launch& launch, std::string_view text) { parseInput(launch, input, text); },
            [input, &workbench](Launch& launch, int direction) {
                if (input == Input::TensorColumns) {
                    stepTensorColumns(launch, direction);
                    return;
                }
                const InputInfo& info = infoOf(input);
                const auto value = inputValue(launch, input);
                const std::int64_t next = value ? nextMultiple(value->count(), stepSize(input, launch), direction)
                                                : firstValue(input, workbench);
                if (next >= info.minimum && next <= info.maximum) {
                    setInput(launch, input, next);
                } else if (!info.absentLabel.empty()) {
                    setInput(launch, input, std::nullopt);
                }
            }};
}

LaunchField LaunchField::forBlockSize(const Workbench& workbench) {
    const LaunchField threads = forInput(Input::Threads, workbench);
    return {[threads, &workbench](const Launch& launch) {
                return isTritonOnBench(workbench) ? std::to_string(warpsOf(launch)) : threads.text(launch);
            },
            [threads, &workbench](Launch& launch, std::string_view text) {
                if (isTritonOnBench(workbench)) {
                    launch = withTritonWarps(launch, parseCount(text));
                } else {
                    threads.parse(launch, text);
                }
            },
            [threads, &workbench](Launch& launch, int direction) {
                if (!isTritonOnBench(workbench)) {
                    threads.step(launch, direction);
                } else if (const std::int64_t warps = nextPowerOfTwo(warpsOf(launch), direction);
                           isTritonWarpCount(warps)) {
                    launch = withTritonWarps(launch, warps);
                }
            }};
}

LaunchField LaunchField::forSharedMemory() {
    return {[](const Launch& launch) { return formatExactBytes(launch.fixedSharedBytes()); },
            [](Launch& launch, std::string_view text) {
                Launch parsed;
                parseInput(parsed, Input::DynamicShared, text);
                launch.setFixedSharedBytes(parsed.dynamicSharedBytes);
            },
            [](Launch& launch, int direction) {
                const std::int64_t next = nextMultiple(launch.fixedSharedBytes(), kibibyte, direction);
                launch.setFixedSharedBytes(
                    static_cast<int>(std::clamp<std::int64_t>(next, 0, infoOf(Input::DynamicShared).maximum)));
            }};
}

ValueBox::ValueBox(Workbench& workbench, LaunchField field, const QString& name, QWidget* parent)
    : QAbstractSpinBox(parent), m_workbench(workbench), m_field(std::move(field)) {
    setAccessibleName(name);
    setAlignment(Qt::AlignRight);
    connect(lineEdit(), &QLineEdit::textEdited, this, &ValueBox::applyTypedText);
    connect(this, &QAbstractSpinBox::editingFinished, this, &ValueBox::finishTyping);
    connect(&workbench, &Workbench::changed, this, &ValueBox::showValue);
    showValue();
}

QSize ValueBox::sizeHint() const {
    return {inLines(this, 5.6), QAbstractSpinBox::sizeHint().height()};
}

QSize ValueBox::minimumSizeHint() const {
    return {inLines(this, 5), sizeHint().height()};
}

void ValueBox::stepBy(int steps) {
    Launch launch = m_workbench.launch();
    for (int taken = 0; taken < std::abs(steps); ++taken) {
        m_field.step(launch, steps);
    }
    m_workbench.setLaunch(launch);
    showValue();
    selectAll();
}

bool ValueBox::event(QEvent* event) {
    // Undo belongs to the window, where it covers the sliders too.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) {
            return false;
        }
    }
    return QAbstractSpinBox::event(event);
}

void ValueBox::applyTypedText() {
    // Text that is no value leaves the launch as it was before the typing began.
    Launch launch = m_workbench.gestureStart();
    m_error.clear();
    try {
        m_field.parse(launch, text().toStdString());
    } catch (const InputError& error) {
        m_error = qs(error.what());
    }
    const QScopedValueRollback applying(m_applying, true);
    m_workbench.continueGesture(launch);
}

void ValueBox::finishTyping() {
    m_workbench.endGesture();
    if (!m_error.isEmpty()) {
        emit rejected(tr("%1: %2. The value is unchanged.").arg(accessibleName(), m_error));
    }
    showValue();
}

void ValueBox::showValue() {
    if (m_applying) {
        return;
    }
    m_error.clear();
    if (const QString value = qs(m_field.text(m_workbench.launch())); value != text()) {
        lineEdit()->setText(value);
    }
}

} // namespace warpfit::ui
