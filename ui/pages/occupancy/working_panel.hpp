#pragma once

#include "ui/widgets/workbench_view.hpp"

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
    QStringList m_lines; ///< One for each block of the document, so that only those that change are laid out again.
};

} // namespace warpfit::ui
