#pragma once

#include <QWidget>

#include <vector>

namespace warpfit::ui {

/// Labelled bars, each filled to some share: the groups of SMs.
class FillPicture : public QWidget {
    Q_OBJECT

public:
    struct Bar {
        QString label;
        double fill = 0;
        double width = 1; ///< Relative to the other bars.
    };

    FillPicture(const QString& objectName, QWidget* parent = nullptr);

    /// With no bars it hides.
    void setBars(std::vector<Bar> bars);
    [[nodiscard]] const std::vector<Bar>& bars() const { return m_bars; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Bar> m_bars;
};

} // namespace warpfit::ui
