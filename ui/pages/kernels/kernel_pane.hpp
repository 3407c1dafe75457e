#pragma once

#include "ui/state/kernel_rows.hpp"

#include <QWidget>

class QLabel;

namespace warpfit::ui {

class SmFillView;

/// The current kernel of the table: its full name, what to know of it, and how it fills an SM.
class KernelPane : public QWidget {
    Q_OBJECT

public:
    explicit KernelPane(const QList<QAction*>& actions);

    void showKernel(const KernelRows& rows, int number);
    void showHint(const QString& hint);

private:
    QLabel* m_text;
    QLabel* m_fullName;
    SmFillView* m_sm;
};

} // namespace warpfit::ui
