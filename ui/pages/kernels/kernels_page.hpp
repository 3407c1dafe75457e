#pragma once

#include "ui/pages/page.hpp"

class QLabel;
class QStackedLayout;

namespace warpfit::ui {

class Banner;
class KernelTable;
class LaunchRow;
class RunsOnPanel;

/// The kernels of the opened files, on the selected device.
class KernelsPage : public Page {
    Q_OBJECT

public:
    explicit KernelsPage(const PageContext& context);

    [[nodiscard]] QList<QAction*> menuActions(Menu menu) const override;
    [[nodiscard]] std::vector<FileSource> sources() const override;
    [[nodiscard]] QAction* closeAction() const override { return m_close; }
    void head(Figure& figure) override;
    void compose(Figure& figure) override;

protected:
    void refresh() override;

private:
    [[nodiscard]] QList<QAction*> fileActions() const { return {m_compare, m_compareFolder, m_reload, m_close}; }
    [[nodiscard]] OpenWorkload& workload() const { return workbench().workload(); }

    void createActions(Exporter& exporter);
    QWidget* createContents();
    void openRow(const KernelRows& rows, int rowNumber, bool showsSource);
    void showRows(RowsCause cause);
    [[nodiscard]] QString titleOf(const KernelRows& rows) const;
    void showContents();
    void showMessages(const KernelRows& rows);

    QStackedLayout* m_stack;
    QLabel* m_title;
    LaunchRow* m_launchRow;
    Banner* m_banner;
    KernelTable* m_table;
    RunsOnPanel* m_runsOn;
    QAction* m_showProfile;
    QWidget* m_notJudged;
    QAction* m_compare;
    QAction* m_compareFolder;
    QAction* m_stopComparing;
    QAction* m_reload;
    QAction* m_close;
    QAction* m_exportKernels;
    QAction* m_exportChanges;
};

} // namespace warpfit::ui
