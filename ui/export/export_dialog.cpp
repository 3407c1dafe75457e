#include "ui/export/export_dialog.hpp"

#include "ui/export/exporter.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/support/numbers.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QTimer>

namespace warpfit::ui {

/// Shows a picture as large as it fits, on a chequered ground where it is transparent.
class PicturePreview : public QWidget {
public:
    void setPicture(QImage picture, bool isDark) {
        m_picture = std::move(picture);
        m_ground = themePalette(isDark);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        constexpr int squarePixels = 12;
        QRect place(QPoint(), m_picture.size().scaled(size() - QSize(2, 2), Qt::KeepAspectRatio));
        place.moveCenter(rect().center());
        QPainter painter(this);
        painter.fillRect(place.adjusted(-1, -1, 1, 1), mutedText(palette()));
        painter.fillRect(place, m_ground.base());
        for (int row = 0; row * squarePixels < place.height(); ++row) {
            for (int x = row % 2 * squarePixels; x < place.width(); x += 2 * squarePixels) {
                const QRect square(x, row * squarePixels, squarePixels, squarePixels);
                painter.fillRect(square.translated(place.topLeft()) & place, hairline(m_ground));
            }
        }
        painter.drawImage(place, m_picture.scaled(place.size() * devicePixelRatio(), Qt::IgnoreAspectRatio,
                                                  Qt::SmoothTransformation));
    }

private:
    QImage m_picture;
    QPalette m_ground;
};

namespace {

enum Background : std::uint8_t { Light, Dark, ClearForLight, ClearForDark };

QComboBox* choiceBox(const char* name, const QStringList& choices) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(choices);
    return box;
}

QSpinBox* numberBox(const char* name, int least, int most, const QString& unit) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(least, most);
    box->setSuffix(unit);
    return box;
}

QSpinBox* sideBox(const char* name, const QString& spokenName, int pixels) {
    QSpinBox* box = numberBox(name, 100, FigureStyle::largestSidePixels, ExportDialog::tr(" px"));
    box->setAccessibleName(spokenName);
    box->setValue(pixels);
    box->setEnabled(false);
    return box;
}

} // namespace

ExportDialog::ExportDialog(Exporter& exporter, QWidget* window)
    : QDialog(window), m_exporter(exporter), m_subject(choiceBox("pictureSubject", {})),
      m_size(choiceBox("pictureSize", {tr("Slide, 16:9"), tr("Paper column, 3.5 in"), tr("Own size")})),
      m_width(sideBox("pictureWidth", tr("Width"), FigureStyle().ownPixels.width())),
      m_height(sideBox("pictureHeight", tr("Height"), FigureStyle().ownPixels.height())),
      m_background(choiceBox("pictureBackground",
                             {tr("Light"), tr("Dark"), tr("Transparent, dark text"), tr("Transparent, light text")})),
      m_textPoints(numberBox("pictureTextSize", FigureStyle::leastTextPoints, FigureStyle::mostTextPoints, tr(" pt"))),
      m_hasTitle(new QCheckBox(tr("&Title"))), m_title(new QLineEdit), m_hasCaption(new QCheckBox(tr("C&aption"))),
      m_caption(new QPlainTextEdit),
      m_format(choiceBox("pictureFormat", {QStringLiteral("PNG"), QStringLiteral("SVG"), QStringLiteral("PDF")})),
      m_preview(new PicturePreview), m_facts(muted(paragraphLabel())), m_pause(new QTimer(this)) {
    setObjectName("exportDialog");
    setWindowTitle(tr("Export Picture"));
    m_preview->setAccessibleName(tr("Preview"));
    m_preview->setMinimumSize(inLines(this, 16), inLines(this, 12));
    m_facts->setObjectName("pictureFacts");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* copy = buttons->addButton(tr("&Copy to Clipboard"), QDialogButtonBox::ActionRole);
    QPushButton* saveButton = buttons->addButton(tr("&Save…"), QDialogButtonBox::AcceptRole);
    QWidget* form = widgetOf(createForm());
    form->setFixedWidth(inLines(this, 21));
    setLayout(inColumn({{inRow({form, {m_preview, 1}}, {}, 12), 1}, inRow({{m_facts, 1}, buttons})}, styleMargins));
    resize(QSize(inLines(this, 78), inLines(this, 38)).boundedTo(window->size()));
    saveButton->setDefault(true);
    takeSize();

    // Typing is not held up by a picture for each letter.
    m_pause->setSingleShot(true);
    m_pause->setInterval(120);
    connect(m_pause, &QTimer::timeout, this, &ExportDialog::showPreview);
    const auto changed = [this] { m_pause->start(); };
    connect(m_subject, &QComboBox::activated, this, &ExportDialog::takeSubject);
    connect(m_size, &QComboBox::currentIndexChanged, this, &ExportDialog::takeSize);
    for (const QSpinBox* box : {m_width, m_height}) {
        connect(box, &QSpinBox::valueChanged, this, &ExportDialog::takeOwnPixels);
    }
    for (const QComboBox* box : {m_size, m_background, m_format}) {
        connect(box, &QComboBox::currentIndexChanged, this, changed);
    }
    for (const QSpinBox* box : {m_width, m_height, m_textPoints}) {
        connect(box, &QSpinBox::valueChanged, this, changed);
    }
    for (const auto& [box, text] : {std::pair<QCheckBox*, QWidget*>{m_hasTitle, m_title}, {m_hasCaption, m_caption}}) {
        box->setChecked(true);
        connect(box, &QCheckBox::toggled, text, &QWidget::setEnabled);
        connect(box, &QCheckBox::toggled, this, changed);
    }
    connect(m_title, &QLineEdit::textEdited, this, changed);
    connect(m_caption, &QPlainTextEdit::textChanged, this, changed);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(copy, &QPushButton::clicked, this, [this] {
        m_exporter.copyFigure(*figure());
        accept();
    });
}

QLayout* ExportDialog::createForm() {
    m_hasTitle->setObjectName("pictureHasTitle");
    m_hasCaption->setObjectName("pictureHasCaption");
    m_title->setObjectName("pictureTitle");
    m_title->setAccessibleName(tr("Title"));
    m_caption->setObjectName("pictureCaption");
    m_caption->setAccessibleName(tr("Caption"));
    m_caption->setTabChangesFocus(true);
    m_subject->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* form = new QFormLayout;
    form->setContentsMargins({});
    form->addRow(labelFor(m_subject, tr("&Picture of")), m_subject);
    form->addRow(labelFor(m_size, tr("Si&ze")), m_size);
    form->addRow(QString(), inRow({{m_width, 1}, plainLabel(QStringLiteral("×")), {m_height, 1}}));
    form->addRow(labelFor(m_background, tr("&Background")), m_background);
    form->addRow(labelFor(m_textPoints, tr("Te&xt size")), m_textPoints);
    form->addRow(labelFor(m_format, tr("&Format")), m_format);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_hasTitle, m_title, m_hasCaption, m_caption}) {
        form->addRow(widget);
    }
    return form;
}

void ExportDialog::offer(std::vector<Subject> subjects, const QString& name) {
    m_subjects = std::move(subjects);
    std::erase_if(m_subjects, std::not_fn(&Subject::isOffered));
    m_subject->clear();
    for (const Subject& subject : m_subjects) {
        m_subject->addItem(subject.label, subject.name);
    }
    m_subject->setCurrentIndex(std::max(0, m_subject->findData(name)));
    takeSubject();
    m_subject->setFocus();
    open();
}

FigureStyle ExportDialog::chosenStyle() const {
    const int background = m_background->currentIndex();
    FigureStyle style{.size = static_cast<FigureStyle::Size>(m_size->currentIndex()),
                      .ownPixels = {m_width->value(), m_height->value()},
                      .isDark = background == Dark || background == ClearForDark,
                      .isTransparent = background >= ClearForLight,
                      .textPoints = m_textPoints->value()};
    if (!m_hasTitle->isChecked()) {
        style.title = QString();
    }
    if (!m_hasCaption->isChecked()) {
        style.caption = QString();
    }
    return style;
}

std::unique_ptr<Figure> ExportDialog::figure() const {
    // Untouched, they follow a kernel that is rebuilt meanwhile.
    FigureStyle typed = chosenStyle();
    if (!typed.title && m_title->isModified()) {
        typed.title = m_title->text();
    }
    if (!typed.caption && m_caption->document()->isModified()) {
        typed.caption = m_caption->toPlainText();
    }
    return Figure::of(m_subjects.at(m_subject->currentIndex()), typed);
}

// A title that was typed for one picture would be wrong on another.
void ExportDialog::takeSubject() {
    m_title->setModified(false);
    m_caption->document()->setModified(false);
    showPreview();
}

void ExportDialog::takeSize() {
    const FigureStyle chosen = chosenStyle();
    m_width->setEnabled(chosen.size == FigureStyle::Size::Own);
    m_height->setEnabled(chosen.size == FigureStyle::Size::Own);
    m_usualTextPoints = Figure::usualTextPoints(chosen);
    m_textPoints->setValue(m_usualTextPoints);
}

// The text follows, unless the user has set it.
void ExportDialog::takeOwnPixels() {
    if (std::exchange(m_usualTextPoints, Figure::usualTextPoints(chosenStyle())) == m_textPoints->value()) {
        m_textPoints->setValue(m_usualTextPoints);
    }
}

void ExportDialog::showPreview() {
    if (m_subjects.empty()) {
        return;
    }
    const auto shown = figure();
    if (!m_title->isModified() && m_title->text() != shown->ownTitle()) {
        m_title->setText(shown->ownTitle());
        m_title->setCursorPosition(0);
    }
    if (!m_caption->document()->isModified() && m_caption->toPlainText() != shown->ownCaption()) {
        m_caption->setPlainText(shown->ownCaption());
    }
    m_pause->stop();
    constexpr double previewSidePixels = 1920;
    const Paper paper = shown->paper();
    const double longerSide = std::max(paper.size.width(), paper.size.height());
    m_preview->setPicture(renderImage(*shown, {paper.size, previewSidePixels / longerSide}), chosenStyle().isDark);
    const QSizeF inches = paper.size / Paper::pixelsPerInch;
    QString facts =
        m_format->currentIndex() == 0
            ? tr("%1 × %2 pixels.").arg(paper.pixels().width()).arg(paper.pixels().height())
            : tr("%1 × %2 inches.").arg(qs(formatDecimal(inches.width(), 2)), qs(formatDecimal(inches.height(), 2)));
    if (shown->textPoints() < m_textPoints->value()) {
        facts += tr(" The text is %1 pt, so that everything fits.").arg(qs(formatDecimal(shown->textPoints(), 1)));
    }
    m_facts->setText(facts);
}

void ExportDialog::save() {
    accept();
    const Subject& subject = m_subjects.at(m_subject->currentIndex());
    QList<Exporter::FileType> types;
    for (const PictureFormat format : {PictureFormat::Png, PictureFormat::Svg, PictureFormat::Pdf}) {
        const QString name = m_format->itemText(static_cast<int>(types.size()));
        types.append({name, name.toLower(), [this, format] {
                          const auto made = figure();
                          return renderPicture(*made, format, made->paper());
                      }});
    }
    types.move(m_format->currentIndex(), 0);
    connect(m_exporter.save(tr("Save Picture"), subject.name, types), &QDialog::rejected, this, &QDialog::open);
}

void ExportDialog::restoreChoices() {
    const QSettings settings;
    for (QComboBox* box : {m_size, m_background, m_format}) {
        box->setCurrentIndex(std::clamp(settings.value(box->objectName()).toInt(), 0, box->count() - 1));
    }
    for (QSpinBox* box : {m_width, m_height, m_textPoints}) {
        box->setValue(settings.value(box->objectName(), box->value()).toInt());
    }
    for (QCheckBox* box : {m_hasTitle, m_hasCaption}) {
        box->setChecked(settings.value(box->objectName(), true).toBool());
    }
}

void ExportDialog::saveChoices() const {
    QSettings settings;
    for (const QComboBox* box : {m_size, m_background, m_format}) {
        settings.setValue(box->objectName(), box->currentIndex());
    }
    for (const QSpinBox* box : {m_width, m_height, m_textPoints}) {
        settings.setValue(box->objectName(), box->value());
    }
    for (const QCheckBox* box : {m_hasTitle, m_hasCaption}) {
        settings.setValue(box->objectName(), box->isChecked());
    }
}

} // namespace warpfit::ui
