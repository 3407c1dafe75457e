#pragma once

#include <QTextBrowser>

namespace warpfit::ui {

/// Shows the pages of docs/, which are compiled into the program.
class ManualWindow : public QTextBrowser {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    QVariant loadResource(int type, const QUrl& name) override;

private:
    void finishPage();
};

} // namespace warpfit::ui
