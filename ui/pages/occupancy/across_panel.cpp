#include "ui/pages/occupancy/across_panel.hpp"

#include "ui/devices/device_picker.hpp"
#include "ui/export/figure.hpp"
#include "ui/pages/occupancy/across_view.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/build/runs_on.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/report/results_report.hpp"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QToolButton>

#include <set>

namespace warpfit::ui {
namespace {

// More do not fit side by side in the panel.
constexpr std::size_t mostGpuColumns = 7;

Table transposed(const Table& table) {
    std::vector<Row> rows(table.header.size());
    for (std::size_t column = 0; column < rows.size(); ++column) {
        rows[column].push_back(table.header[column]);
        for (const Row& row : table.rows) {
            rows[column].push_back(row.at(column));
        }
    }
    return {rows.front(), {rows.begin() + 1, rows.end()}};
}

/// "A100" and "RTX 4090" head a narrow column, unless that would give two GPUs one name.
Row columnNames(const std::vector<Device>& devices) {
    Row whole;
    Row models;
    for (const Device& device : devices) {
        const std::string& name = whole.emplace_back(shortName(device.name()));
        models.push_back(
            isMigSlice(device) ? name : name.substr(0, name.find_first_of(" -", name.find_first_of("0123456789"))));
    }
    return std::set(models.begin(), models.end()).size() == models.size() ? models : whole;
}

bool hasCellWith(const Table& table, std::string_view mark) {
    return std::ranges::any_of(table.rows, [mark](const Row& row) {
        return std::any_of(row.begin() + 1, row.end(),
                           [mark](const std::string& cell) { return cell.starts_with(mark) || cell.ends_with(mark); });
    });
}

} // namespace

AcrossPanel::AcrossPanel(Workbench& workbench, const DeviceTreeModel& devices, QWidget* parent)
    : WorkbenchView(workbench, parent), m_architectures(modelledArchitectures()), m_commonGpus(commonGpus()),
      m_scope(new QComboBox), m_subject(new QComboBox),
      m_table(new AcrossView([this](const QModelIndex& index) { return detailsAt(index); })),
      m_footnote(muted(paragraphLabel())) {
    std::ranges::reverse(m_architectures);
    m_scope->setObjectName("acrossScope");
    m_scope->setAccessibleName(tr("GPUs to show"));
    m_scope->addItems({tr("All architectures"), tr("Common GPUs"), tr("Chosen GPUs")});
    m_subject->setObjectName("acrossSubject");
    m_subject->setAccessibleName(tr("Launches to show"));
    m_subject->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_table->setObjectName("acrossTable");
    m_table->setAccessibleName(tr("Occupancy on other GPUs"));
    m_footnote->setObjectName("acrossFootnote");
    m_footnote->setFont(scaledFont(font(), 0.9));
    createActions();
    QLayout* footer = inRow({{m_footnote, 1}, {flatButton(m_table->actions().back()), 0, Qt::AlignTop}});
    setLayout(inColumn({inRow({m_subject, m_scope, {new DevicePicker(workbench, devices), 1}}), {m_table, 1}, footer}));

    const auto listAgain = [this] {
        m_isListOutdated = true;
        refresh();
    };
    // Even while hidden, since a cell's place stands for one of shownDevices().
    connect(m_scope, &QComboBox::currentIndexChanged, this, [this, listAgain] {
        m_wasScopeChosen = true;
        listAgain();
    });
    connect(m_subject, &QComboBox::currentIndexChanged, this, listAgain);
    connect(&workbench, &Workbench::chosenDevicesChanged, this, [this, listAgain] {
        const bool hasChosen = !this->workbench().chosenDevices().empty();
        const QSignalBlocker blocker(m_scope);
        m_wasScopeChosen = hasChosen;
        m_scope->setCurrentIndex(static_cast<int>(hasChosen ? Scope::Chosen : Scope::Architectures));
        listAgain();
    });
    for (const auto signal : {&Workbench::pinnedChanged, &Workbench::kernelChanged}) {
        connect(&workbench, signal, this, [this] { m_isListOutdated = true; });
    }
    connect(m_table, &QTableView::activated, this, [this](const QModelIndex& index) {
        if (const Device* device = deviceAt(index)) {
            this->workbench().selectDevice(Device(*device));
        }
    });
}

void AcrossPanel::createActions() {
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_remove = m_table->addAction(tr("&Remove GPU"), QKeySequence::Delete, this, &AcrossPanel::removeCurrentDevice);
    QAction* copy = m_table->addAction(tr("&Copy Table"), QKeySequence::Copy, this, [this] {
        const auto prose = [this](Medium) {
            return Prose{Paragraph{{caption().toStdString()}}, rowsOf(m_table->table()),
                         Paragraph{{footnote().toStdString()}}};
        };
        QGuiApplication::clipboard()->setText(qs(reportText({prose}, Format::Markdown)));
    });
    copy->setToolTip(tr("Copy the table with all its columns, as Markdown"));
    for (QAction* action : m_table->actions()) {
        action->setShortcutContext(Qt::WidgetShortcut);
    }
}

void AcrossPanel::compose(Figure& figure) const {
    const QString kernel = qs(workbench().kernelName());
    figure.setHeading(kernel.isEmpty() ? tr("Occupancy across GPUs") : tr("Occupancy of %1 across GPUs").arg(kernel),
                      caption());
    figure.addTable(*m_table, {.keepsAllColumns = true,
                               .hasEqualColumns = subject() != Subject::Launch,
                               .takesHiddenColumns = true,
                               .mostRows = 25});
    figure.addText(footnote());
}

AcrossPanel::Scope AcrossPanel::scope() const {
    return static_cast<Scope>(m_scope->currentIndex());
}

AcrossPanel::Subject AcrossPanel::subject() const {
    return static_cast<Subject>(m_subject->currentData().toInt());
}

const std::vector<Device>& AcrossPanel::shownDevices() const {
    if (scope() == Scope::Chosen) {
        return workbench().chosenDevices();
    }
    return scope() == Scope::Common ? m_commonGpus : m_architectures;
}

LaunchAcross AcrossPanel::currentLaunch() const {
    const auto& open = workbench().kernel();
    if (!open) {
        return {workbench().launch()};
    }
    return {.launch = workbench().launch(),
            .kernel = &open->kernel,
            .compiled = open->compiled,
            .capability = open->capability,
            .code = open->code ? &open->code->targets : nullptr,
            .run = open->run.get()};
}

std::size_t AcrossPanel::variantCount() const {
    return m_variants.size() + (subject() == Subject::TritonVariants ? 0 : 1);
}

bool AcrossPanel::hasGpusAsRows() const {
    return subject() == Subject::Launch || shownDevices().size() > std::max(mostGpuColumns, variantCount());
}

const Device* AcrossPanel::deviceAt(const QModelIndex& index) const {
    const int place = hasGpusAsRows() ? index.row() : index.column() - 1;
    return place >= 0 && place < std::ssize(shownDevices()) ? &shownDevices()[place] : nullptr;
}

void AcrossPanel::removeCurrentDevice() {
    if (const Device* device = deviceAt(m_table->currentIndex())) {
        std::vector<Device> devices = shownDevices();
        devices.erase(devices.begin() + (device - shownDevices().data()));
        workbench().setChosenDevices(std::move(devices));
    }
}

void AcrossPanel::refresh() {
    const auto codeNow = [this] {
        const auto& open = workbench().kernel();
        return open ? open->code : nullptr;
    };
    if (std::exchange(m_isListOutdated, false) || m_code != codeNow()) {
        if (isVisible()) {
            emit workbench().kernelCodeWanted();
        }
        m_code = codeNow();
        offerSubjects();
        listVariants();
        m_isListOutdated = !isVisible();
        showTable();
    } else if (subject() != Subject::TritonVariants) {
        showTable();
    }
}

/// Variants that are new come to the front. They go with the few GPUs that fit side by side, unless the user chose.
void AcrossPanel::offerSubjects() {
    const QSignalBlocker subjectBlocker(m_subject);
    const auto offer = [this](Subject each, bool isAvailable, const QString& text) {
        const int place = m_subject->findData(static_cast<int>(each));
        if (isAvailable && place < 0) {
            m_subject->addItem(text, static_cast<int>(each));
            m_subject->setCurrentIndex(m_subject->count() - 1);
        } else if (!isAvailable && place >= 0) {
            m_subject->removeItem(place);
        }
    };
    offer(Subject::Launch, true, tr("This launch"));
    offer(Subject::Pinned, !workbench().pinned().empty(), tr("With pinned"));
    offer(Subject::TritonVariants, m_code && !m_code->variants.empty(), tr("Triton variants"));
    m_subject->setVisible(m_subject->count() > 1);
    if (!m_wasScopeChosen) {
        const QSignalBlocker scopeBlocker(m_scope);
        m_scope->setCurrentIndex(static_cast<int>(subject() == Subject::Launch ? Scope::Architectures : Scope::Common));
    }
    m_remove->setEnabled(scope() == Scope::Chosen);
}

void AcrossPanel::listVariants() {
    m_variants.clear();
    if (subject() == Subject::Pinned) {
        for (const Scenario& scenario : workbench().pinned()) {
            m_variants.push_back({scenario.name, {scenario.launch}});
        }
    } else if (subject() == Subject::TritonVariants) {
        for (const auto& [name, code] : m_code->variants) {
            const Launch compiled = launchOf(code.original());
            m_variants.push_back(
                {name, {.launch = compiled, .kernel = &code.original(), .compiled = compiled, .code = &code}});
        }
    }
    for (FixedVariant& variant : m_variants) {
        variant.occupancies = occupanciesAcross(shownDevices(), variant.across);
    }
}

void AcrossPanel::showTable() {
    if (subject() == Subject::Launch) {
        m_table->setTable(codeAcrossTable(shownDevices(), currentLaunch()), AcrossView::Shape::Figures);
    } else {
        m_table->setTable(hasGpusAsRows() ? transposed(variantTable()) : variantTable(),
                          AcrossView::Shape::Occupancies);
    }
    m_footnote->setText(footnote());
}

Table AcrossPanel::variantTable() const {
    Table table{{tr("Occupancy (%)").toStdString()}};
    if (hasGpusAsRows()) {
        std::ranges::transform(shownDevices(), std::back_inserter(table.header), nameInAcrossTable);
    } else {
        std::ranges::move(columnNames(shownDevices()), std::back_inserter(table.header));
    }
    const auto add = [&table](const std::string& name, Row cells) {
        cells.insert(cells.begin(), name);
        table.rows.push_back(std::move(cells));
    };
    if (subject() == Subject::Pinned) {
        add(tr("This launch").toStdString(), occupanciesAcross(shownDevices(), currentLaunch()));
    }
    for (const FixedVariant& variant : m_variants) {
        add(variant.name, variant.occupancies);
    }
    return table;
}

QString AcrossPanel::caption() const {
    const QString kernel = qs(workbench().kernelName());
    if (subject() == Subject::TritonVariants) {
        return tr("Theoretical occupancy of each variant of %1, as Triton compiled it").arg(kernel);
    }
    QString launch = qs(describe(workbench().launch()));
    if (!kernel.isEmpty()) {
        launch = tr("%1, from each GPU's own code (on %2: %3)")
                     .arg(kernel, qs(shortName(workbench().device().name())), launch);
    }
    return subject() == Subject::Pinned
               ? tr("Theoretical occupancy of the pinned scenarios, and of this launch: %1").arg(launch)
               : tr("Theoretical occupancy of %1").arg(launch);
}

QString AcrossPanel::footnote() const {
    if (shownDevices().empty()) {
        return tr("Add GPUs with the box above, or by right-clicking them in the tree.");
    }
    QStringList sentences;
    if (hasCellWith(m_table->table(), cannotRunMark)) {
        sentences << tr("%1 Cannot launch.").arg(qs(cannotRunMark));
    }
    if (const auto& open = workbench().kernel(); open && hasCellWith(m_table->table(), otherCodeMark)) {
        const Kernel& other = subject() == Subject::TritonVariants ? m_code->targets.original() : open->kernel;
        const QString lack = m_code ? tr("%1 has no machine code for this GPU").arg(m_code->buildName)
                                    : tr("No machine code for this GPU has been read");
        sentences << tr("%1 %2; estimated from the %3 code.")
                         .arg(qs(otherCodeMark), lack, qs(other.target.value_or(Target()).toString()));
    }
    if (const auto& open = workbench().kernel();
        open && subject() != Subject::TritonVariants && workbench().launch().registers != open->compiled.registers) {
        // Without the number, since a new text has the whole window laid out again.
        sentences << tr("Every GPU has the registers that you set, in place of its own code's.");
    }
    if (subject() == Subject::Pinned && workbench().kernel()) {
        sentences << tr("Pinned scenarios keep their own registers on every GPU.");
    }
    return sentences.join(u' ');
}

QString AcrossPanel::detailsAt(const QModelIndex& index) const {
    const Device* device = deviceAt(index);
    if (subject() == Subject::Launch && device != nullptr) {
        return qs(describeOn(*device, currentLaunch())).join(u'\n');
    }
    if (device == nullptr || index.column() == 0) {
        return index.data().toString();
    }
    // The current launch comes first, where it is among them.
    const auto fromEnd = variantCount() - static_cast<std::size_t>(hasGpusAsRows() ? index.column() - 1 : index.row());
    const LaunchAcross across =
        fromEnd > m_variants.size() ? currentLaunch() : m_variants.at(m_variants.size() - fromEnd).across;
    return qs(describeOn(*device, across)).join(u'\n');
}

} // namespace warpfit::ui
