#include "ui/pages/occupancy/choice_row.hpp"

#include "ui/widgets/widgets.hpp"

#include <QGridLayout>
#include <QPushButton>

namespace warpfit::ui {
namespace {

constexpr int buttonsPerLine = 6;

} // namespace

ChoiceRow::ChoiceRow(const QString& objectName, QString noun, QWidget* parent)
    : QWidget(parent), m_noun(std::move(noun)), m_layout(new QGridLayout(this)) {
    setObjectName(objectName);
    m_layout->setContentsMargins({});
    m_layout->setSpacing(4);
    m_layout->setColumnStretch(buttonsPerLine, 1);
}

void ChoiceRow::setChoices(std::vector<std::int64_t> choices) {
    m_choices = std::move(choices);
    for (std::size_t i = m_buttons.size(); i < m_choices.size(); ++i) {
        QPushButton* button = m_buttons.emplace_back(new QPushButton);
        connect(button, &QPushButton::clicked, this, [this, i] { emit chosen(m_choices.at(i)); });
        m_layout->addWidget(button, static_cast<int>(i) / buttonsPerLine, static_cast<int>(i) % buttonsPerLine);
    }
    for (std::size_t i = 0; i < m_buttons.size(); ++i) {
        if (i < m_choices.size()) {
            const QString number = QString::number(m_choices[i]);
            m_buttons[i]->setText(number);
            m_buttons[i]->setFixedWidth(
                std::max(inLines(this, 3.2), fontMetrics().horizontalAdvance(number) + inLines(this, 1)));
            m_buttons[i]->setAccessibleName(tr("Use %1 %2").arg(number, m_noun));
            m_buttons[i]->setToolTip(m_buttons[i]->accessibleName());
        }
        m_buttons[i]->setVisible(i < m_choices.size());
    }
}

} // namespace warpfit::ui
