#pragma once

#include "warpfit/profile/profile_summary.hpp"

#include <QScrollArea>

class QVBoxLayout;

namespace warpfit::ui {

class FindingCard;

/// A profile's findings, of which one can be chosen. It asks for the height of a few.
class FindingList : public QScrollArea {
    Q_OBJECT

public:
    explicit FindingList(QWidget* parent = nullptr);

    /// The choice stays if the summary still has that finding.
    void setSummary(const ProfileSummary& summary);
    /// By its findingKey(); empty for none.
    void choose(const std::string& key);
    [[nodiscard]] const std::string& chosen() const { return m_chosen; }

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void choiceChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QVBoxLayout* m_layout;
    std::vector<FindingCard*> m_cards;
    std::string m_chosen;
};

} // namespace warpfit::ui
