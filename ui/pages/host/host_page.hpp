#pragma once

#include "ui/pages/page.hpp"

class QLabel;
class QStackedWidget;
class QTableView;

namespace warpfit::ui {

class Banner;
class HostView;
class TableModel;

/// Whether a machine is well and how it is wired, or a row for each of many; and what a pasted error of CUDA means.
class HostPage : public Page {
    Q_OBJECT

public:
    explicit HostPage(const PageContext& context);

    [[nodiscard]] QList<QAction*> menuActions(Menu menu) const override;
    [[nodiscard]] QString ownHeader() const override;
    [[nodiscard]] std::vector<Subject> subjects() override;
    void head(Figure& figure) override;
    void compose(Figure& figure) override;

protected:
    void refresh() override;

private:
    void createContents();
    [[nodiscard]] std::vector<ErrorExplanation> explanations() const;
    [[nodiscard]] QString verdict() const;
    [[nodiscard]] QString about() const;
    void showErrors();
    void selectGpu(int gpu);
    void saveForSupport();

    Exporter& m_exporter;
    QList<QAction*> m_openActions;
    QAction* m_send;
    QAction* m_allNodes;
    QAction* m_dismissErrors;
    HostView* m_view = nullptr;
    QWidget* m_errors = nullptr;
    QWidget* m_header = nullptr;
    QWidget* m_backButton = nullptr;
    QLabel* m_verdict = nullptr;
    QLabel* m_about = nullptr;
    Banner* m_unread = nullptr;
    QStackedWidget* m_stack = nullptr;
    TableModel* m_nodeModel;
    QTableView* m_nodes = nullptr;
    FleetPointer m_listedFleet;
};

} // namespace warpfit::ui
