#pragma once

#include "ui/widgets/workbench_view.hpp"
#include "warpfit/kernel/guidance.hpp"

class QGridLayout;
class QLabel;
class QPushButton;

namespace warpfit::ui {

/// Why a launch cannot run, what was measured, what would fit with a button for each change, and the headroom.
class AdviceView : public WorkbenchView {
    Q_OBJECT

public:
    explicit AdviceView(Workbench& workbench, QWidget* parent = nullptr);

    /// Does nothing if there is no such piece of advice.
    void apply(std::size_t index);
    /// It ends the warning that advice is not timed, but not in a picture.
    [[nodiscard]] static QString howToTime();
    /// What follows from the measured times, as one paragraph.
    [[nodiscard]] QString conclusions() const;

protected:
    void refresh() override;

private:
    struct Row {
        QLabel* label;
        QPushButton* button;
    };

    void addRow();
    void showConclusions();
    [[nodiscard]] QStringList remarks(const std::vector<Note>& notes) const;

    Guidance m_guidance;
    std::vector<Row> m_rows; ///< Kept and hidden when unused, since a drag refreshes them all the time.
    QLabel* m_findings;
    QLabel* m_conclusions;
    QLabel* m_caveat;
    QGridLayout* m_rowLayout;
    QLabel* m_remarks;
};

} // namespace warpfit::ui
