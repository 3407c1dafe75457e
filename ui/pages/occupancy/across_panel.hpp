#pragma once

#include "ui/widgets/workbench_view.hpp"
#include "warpfit/report/across_tables.hpp"

class QComboBox;
class QLabel;

namespace warpfit::ui {

class AcrossView;
class DeviceTreeModel;
class Figure;

/// The current launch, or several variants, on many GPUs. Each GPU takes its own code of the open kernel.
class AcrossPanel : public WorkbenchView {
    Q_OBJECT

public:
    AcrossPanel(Workbench& workbench, const DeviceTreeModel& devices, QWidget* parent = nullptr);

    void compose(Figure& figure) const;

protected:
    void refresh() override;

private:
    enum class Scope : std::uint8_t { Architectures, Common, Chosen };
    enum class Subject : std::uint8_t { Launch, Pinned, TritonVariants };

    /// One that no slider changes.
    struct FixedVariant {
        std::string name;
        LaunchAcross across;
        Row occupancies;
    };

    void createActions();
    [[nodiscard]] Scope scope() const;
    [[nodiscard]] Subject subject() const;
    [[nodiscard]] const std::vector<Device>& shownDevices() const;
    [[nodiscard]] LaunchAcross currentLaunch() const;
    [[nodiscard]] std::size_t variantCount() const;
    [[nodiscard]] bool hasGpusAsRows() const;
    /// Null for a cell that stands for no GPU.
    [[nodiscard]] const Device* deviceAt(const QModelIndex& index) const;

    void offerSubjects();
    void listVariants();
    void showTable();
    [[nodiscard]] Table variantTable() const;
    [[nodiscard]] QString caption() const;
    [[nodiscard]] QString footnote() const;
    [[nodiscard]] QString detailsAt(const QModelIndex& index) const;
    void removeCurrentDevice();

    std::vector<Device> m_architectures; ///< Newest first.
    std::vector<Device> m_commonGpus;
    CodeInBuildPointer m_code; ///< `m_variants` point into it.
    std::vector<FixedVariant> m_variants;
    bool m_isListOutdated = true;
    bool m_wasScopeChosen = false;
    QComboBox* m_scope;
    QComboBox* m_subject;
    AcrossView* m_table;
    QLabel* m_footnote;
    QAction* m_remove = nullptr;
};

} // namespace warpfit::ui
