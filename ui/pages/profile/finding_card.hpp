#pragma once

#include "warpfit/profile/profile_summary.hpp"

#include <QAbstractButton>

namespace warpfit::ui {

/// One finding: its share, title, evidence and next step. It can be checked if it is about some kernels.
class FindingCard : public QAbstractButton {
    Q_OBJECT

public:
    explicit FindingCard(const Finding& finding, bool isNarrow = false);

    [[nodiscard]] const std::string& code() const { return m_code; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::string m_code;
};

} // namespace warpfit::ui
