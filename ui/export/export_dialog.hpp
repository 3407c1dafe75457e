#pragma once

#include "ui/export/figure.hpp"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;
class QTimer;

namespace warpfit::ui {

class Exporter;
class PicturePreview;

/// Styles the picture of a page or of one of its charts, shows it, and saves or copies it. Its choices stay.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Exporter& exporter, QWidget* window);

    /// Opens on the one of that name.
    void offer(std::vector<Subject> subjects, const QString& name);
    /// With a picture's own title and caption, unless they are left out.
    [[nodiscard]] FigureStyle chosenStyle() const;
    void restoreChoices();
    void saveChoices() const;

private:
    QLayout* createForm();
    [[nodiscard]] std::unique_ptr<Figure> figure() const;
    void takeSubject();
    void takeSize();
    void takeOwnPixels();
    void showPreview();
    void save();

    Exporter& m_exporter;
    std::vector<Subject> m_subjects;
    QComboBox* m_subject;
    QComboBox* m_size;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QComboBox* m_background;
    QSpinBox* m_textPoints;
    QCheckBox* m_hasTitle;
    QLineEdit* m_title;
    QCheckBox* m_hasCaption;
    QPlainTextEdit* m_caption;
    QComboBox* m_format;
    PicturePreview* m_preview;
    QLabel* m_facts;
    QTimer* m_pause;
    int m_usualTextPoints = 0; ///< For the size that is chosen.
};

} // namespace warpfit::ui
