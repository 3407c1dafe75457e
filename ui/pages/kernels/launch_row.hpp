#pragma once

#include "warpfit/kernel/kernel_fit.hpp"

#include <QWidget>

class QCheckBox;
class QSpinBox;

namespace warpfit::ui {

/// What a binary does not say of its kernels' launches, and whether to show its code for other devices.
class LaunchRow : public QWidget {
    Q_OBJECT

public:
    explicit LaunchRow(QWidget* parent = nullptr);

    /// Takes the block size and dynamic shared memory of the command line.
    void takeLaunch(const Launch& launch, const std::vector<Input>& given);
    [[nodiscard]] LaunchChoice choice() const;
    /// What it assumes, as a sentence.
    [[nodiscard]] QString assumptionText() const;
    [[nodiscard]] bool showsAllCode() const;

signals:
    void changed();

private:
    QSpinBox* m_threads;
    QCheckBox* m_threadsForAll;
    QSpinBox* m_dynamicShared;
    QCheckBox* m_allCode;
};

} // namespace warpfit::ui
