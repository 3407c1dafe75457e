#pragma once

#include <QWidget>

class QLabel;

namespace warpfit::ui {

/// A message inside the window that stays until it is dismissed or replaced.
class Banner : public QWidget {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    void showError(const QString& text);
    void showNotice(const QString& text);
    /// The first few of them, errors first. With none it hides.
    void showMessages(const QStringList& errors, const QStringList& notices);
    /// Empty while hidden.
    [[nodiscard]] QString text() const;
    /// With the messages that only its tool tip has.
    [[nodiscard]] const QString& wholeText() const { return m_wholeText; }
    [[nodiscard]] bool isError() const { return m_isError; }
    /// For one that is about the user's last key, and not about what the page shows.
    void keepOutOfPictures() { m_isPictured = false; }
    [[nodiscard]] bool isPictured() const { return m_isPictured; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_label;
    QString m_wholeText;
    bool m_isError = false;
    bool m_isPictured = true;
};

} // namespace warpfit::ui
