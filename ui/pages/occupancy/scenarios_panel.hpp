#pragma once

#include "ui/widgets/workbench_view.hpp"

#include <optional>

class QLabel;
class QTableView;

namespace warpfit::ui {

class TableModel;

/// The current launch beside the pinned scenarios, with what differs.
class ScenariosPanel : public WorkbenchView {
    Q_OBJECT

public:
    explicit ScenariosPanel(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void refresh() override;

private:
    [[nodiscard]] std::optional<std::size_t> selectedScenario() const;
    QAction* addScenarioAction(const QString& name, const QString& text, const QKeySequence& key,
                               const std::function<void(std::size_t)>& perform);
    void enableActions();
    void askForName(std::size_t index);

    TableModel* m_model;
    QTableView* m_table;
    QLabel* m_hint;
    int m_selectedColumn = 0; ///< Outlives the model's resets.
};

} // namespace warpfit::ui
