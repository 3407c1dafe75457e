#pragma once

#include <QWidget>

#include <vector>

namespace warpfit::ui {

/// One square for each SM, with the blocks that it held. One that is not full is paler.
class SmPicture : public QWidget {
    Q_OBJECT

public:
    explicit SmPicture(QWidget* parent = nullptr);

    void setCounts(std::vector<int> blocksBySm);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<int> m_blocksBySm;
};

} // namespace warpfit::ui
