#pragma once

#include "warpfit/profile/profile_summary.hpp"

#include <QAbstractButton>

namespace warpfit::ui {

/// One finding: what it could give back, its title, evidence and next step. It can be checked if it is about some
/// kernels.
class FindingCard : public QAbstractButton {
    Q_OBJECT

public:
    explicit FindingCard(const Finding& finding, bool isNarrow = false);

    [[nodiscard]] const std::string& key() const { return m_key; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::string m_key;
};

} // namespace warpfit::ui
