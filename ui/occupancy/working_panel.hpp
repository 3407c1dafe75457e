#pragma once

#include "ui/common/workbench_view.hpp"

class QTextBrowser;

namespace warpfit::ui {

/// The model's arithmetic with the user's numbers.
class WorkingPanel : public WorkbenchView {
    Q_OBJECT

public:
    explicit WorkingPanel(Workbench& workbench, QWidget* parent = nullptr);

protected:
    void refresh() override;

private:
    QTextBrowser* m_text;
};

} // namespace warpfit::ui
