#pragma once

#include <QWidget>

#include <cstdint>
#include <vector>

class QGridLayout;
class QPushButton;

namespace warpfit::ui {

/// Buttons that each offer a number to apply.
class ChoiceRow : public QWidget {
    Q_OBJECT

public:
    /// `noun` follows the number in each button's accessible name.
    ChoiceRow(const QString& objectName, QString noun, QWidget* parent = nullptr);

    void setChoices(std::vector<std::int64_t> choices);

signals:
    void chosen(std::int64_t value);

private:
    QString m_noun;
    QGridLayout* m_layout;
    std::vector<std::int64_t> m_choices;
    std::vector<QPushButton*> m_buttons;
};

} // namespace warpfit::ui
