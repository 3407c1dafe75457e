#pragma once

#include "ui/pages/occupancy/value_box.hpp"
#include "warpfit/occupancy/sweep.hpp"

#include <QWidget>

class QGridLayout;
class QLabel;
class QToolButton;

namespace warpfit::ui {

/// The three sliders, and the button that unfolds the other inputs.
class LaunchEditor : public QWidget {
    Q_OBJECT

public:
    explicit LaunchEditor(Workbench& workbench, QWidget* parent = nullptr);

    /// The row of other inputs. It needs the page's width, so the page places it.
    [[nodiscard]] QWidget* moreInputs() const { return m_moreInputs; }
    [[nodiscard]] QAction* moreAction() const { return m_moreAction; }

signals:
    void rejected(const QString& message);

private:
    /// Returns its label, whose buddy is the box.
    QLabel* addSliderRow(Axis axis, const QString& label, LaunchField field, const QString& help);
    ValueBox* addBox(LaunchField field, std::string_view key, QString label, const QString& help);
    void nameBlockSize();
    void addMoreInputs();
    void summarizeFoldedInputs();

    Workbench& m_workbench;
    QGridLayout* m_layout;
    QWidget* m_moreInputs;
    QAction* m_moreAction;
    QToolButton* m_moreButton;
    QLabel* m_blockSizeLabel = nullptr;
};

} // namespace warpfit::ui
