#pragma once

#include "ui/widgets/workbench_view.hpp"

class QLabel;

namespace warpfit::ui {

class CodeForm;
class LiveMeasurer;
class TunePanel;
class VariantTable;

/// The open kernel's measured variants. Without any, it says how to get them, and recompiles the kernel for its spills.
class VariantsPanel : public WorkbenchView {
    Q_OBJECT

public:
    /// `save` exports the measured variants.
    VariantsPanel(Workbench& workbench, LiveMeasurer& measurer, QAction* save);

    /// It is to be timed if the open kernel can be measured, and else to be tuned.
    void setSource(const std::filesystem::path& file);
    [[nodiscard]] VariantTable& table() const { return *m_table; }

protected:
    void refresh() override;

private:
    [[nodiscard]] QString hintText() const;

    VariantTable* m_table;
    CodeForm* m_code;
    TunePanel* m_tune;
    QLabel* m_hint;
    QAction* m_showsTune;
    QWidget* m_tableButtons;
    QWidget* m_howToMeasure;
    QWidget* m_tunePart;
};

} // namespace warpfit::ui
