#pragma once

#include "warpfit/build/runs_on.hpp"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace warpfit::ui {

class Exporter;

/// The flags that add the missing code, each ready to copy. It hides while there are none.
class RemedyBox : public QWidget {
    Q_OBJECT

public:
    explicit RemedyBox(Exporter& exporter, QWidget* parent = nullptr);

    /// Null for none.
    void setRuns(const RunsOn* runs);

private:
    QLabel* m_sentences;
    QList<QLineEdit*> m_flags;
};

} // namespace warpfit::ui
