#pragma once

#include "ui/widgets/workbench_view.hpp"

namespace warpfit::ui {

class AdviceView;
class SmFillView;

/// The answer over the inputs, the SM filling, and what to change.
class AnswerRow : public WorkbenchView {
    Q_OBJECT

public:
    /// It takes `inputs`.
    AnswerRow(Workbench& workbench, QWidget* inputs);

    [[nodiscard]] AdviceView* advice() const { return m_advice; }
    [[nodiscard]] SmFillView& sm() const { return *m_sm; }
    /// All of it, as one paragraph.
    [[nodiscard]] QString adviceText() const;
    /// It takes a share of that height, and more where the advice needs it.
    void setPageHeight(int pixels);

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitAdvice();

    SmFillView* m_sm;
    AdviceView* m_advice;
    QWidget* m_adviceArea;
    int m_pageHeightPixels = 0;
    /// It only grows while one kernel is tried, so that the charts keep still.
    int m_neededPixels = 0;
};

} // namespace warpfit::ui
