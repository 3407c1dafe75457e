#pragma once

#include "ui/state/workbench.hpp"
#include "warpfit/occupancy/launch_input.hpp"

#include <QAbstractSpinBox>

#include <functional>

namespace warpfit::ui {

/// How a box reads, writes and steps its part of the launch.
struct LaunchField {
    std::function<std::string(const Launch&)> text;
    /// Throws InputError.
    std::function<void(Launch&, std::string_view)> parse;
    std::function<void(Launch&, int direction)> step;

    static LaunchField forInput(Input input, const Workbench& workbench);
    /// Threads, or num_warps while a Triton kernel is open.
    static LaunchField forBlockSize(const Workbench& workbench);
    /// Static and dynamic shared memory as one figure.
    static LaunchField forSharedMemory();
};

/// A spin box that takes what the command line takes, such as 32x8 or 20K, and applies it while it is typed.
class ValueBox : public QAbstractSpinBox {
    Q_OBJECT

public:
    ValueBox(Workbench& workbench, LaunchField field, const QString& name, QWidget* parent = nullptr);

    void stepBy(int steps) override;
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void rejected(const QString& message);

protected:
    [[nodiscard]] StepEnabled stepEnabled() const override { return StepUpEnabled | StepDownEnabled; }
    bool event(QEvent* event) override;

private:
    void applyTypedText();
    void finishTyping();
    void showValue();

    Workbench& m_workbench;
    LaunchField m_field;
    bool m_applying = false;
    QString m_error; ///< Why the text being typed is no value.
};

} // namespace warpfit::ui
