#pragma once

#include "ui/state/open_workload.hpp"
#include "warpfit/build/kernel_code.hpp"
#include "warpfit/device/measurements.hpp"
#include "warpfit/documents/scenario_file.hpp"
#include "warpfit/kernel/tuning.hpp"
#include "warpfit/workload/kernel_choice.hpp"

#include <QObject>
#include <QTime>

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

class QUndoStack;

namespace warpfit::ui {

class Replays;
class ShownHost;

/// What a build has of one kernel.
struct CodeInBuild {
    QString buildName;
    KernelCode targets;
    std::vector<VariantCode> variants;
    std::map<std::string, std::filesystem::path> files; ///< The file on disk, by Kernel::file.
};

using CodeInBuildPointer = std::shared_ptr<const CodeInBuild>;

/// How things stood before the last rebuild that changed a kernel.
struct Rebuild {
    Kernel kernel;
    Launch compiled;
    Launch launch;
    QTime time;
    CodeInBuildPointer code;
    std::optional<Target> laterTarget; ///< Of the rebuilt code that `kernel` can be compared with.

    bool operator==(const Rebuild&) const = default;
};

/// The kernel that the launch came from.
struct OpenKernel {
    Kernel kernel;
    Launch compiled;
    std::filesystem::path file; ///< The one on disk that holds it, if any.
    KernelRunPointer run;
    std::string shortName;
    std::optional<ComputeCapability> capability; ///< Of the GPU that this code was chosen for.
    CodeInBuildPointer code;                     ///< Null until all the code of its build is read.
    std::optional<Rebuild> rebuild;
    QTime confirmedAt;   ///< Of a later rebuild that left it as it was; else null.
    QString whyOutdated; ///< Empty unless its file no longer holds it, or cannot be read.

    bool operator==(const OpenKernel&) const = default;
};

/// The one store of what is open, selected and set. Every page reads and changes it here, and a change of the device,
/// the launch, the kernel or the pinned scenarios can be undone.
class Workbench : public QObject {
    Q_OBJECT

public:
    explicit Workbench(QObject* parent = nullptr);

    [[nodiscard]] const Device& device() const { return m_state.current.device; }
    [[nodiscard]] const Launch& launch() const { return m_state.current.launch; }
    [[nodiscard]] const std::vector<Scenario>& pinned() const { return m_state.pinned; }
    [[nodiscard]] const ScenarioSet& scenarioSet() const { return m_state; }
    /// The current one, then the pinned ones.
    [[nodiscard]] std::vector<Scenario> scenarios() const;
    [[nodiscard]] const Analysis& analysis() const { return m_analysis; }
    [[nodiscard]] QUndoStack* undoStack() const { return m_undoStack; }

    [[nodiscard]] OpenWorkload& workload() const { return *m_workload; }
    [[nodiscard]] Replays& replays() const { return *m_replays; }
    [[nodiscard]] ShownHost& shownHost() const { return *m_shownHost; }
    /// The kernels are listed for the selected device as it is now, or with `allCode`, for none.
    void viewKernels(LaunchChoice choice, bool allCode);
    /// The same, with the choices of last time.
    void viewKernelsOnDevice() { viewKernels(m_kernelChoice, m_listsAllCode); }
    /// Whose code to unpack of a file that is opened now.
    [[nodiscard]] std::optional<ComputeCapability> wantedCode() const;
    /// Either may be null. With `keepsDevice`, the profile's GPU is not selected.
    void openFileSets(const FileSetPointer& build, const FileSetPointer& profile, bool keepsDevice);
    void showProfileAsRecorded();

    void selectDevice(const Device& device);
    /// The grid of a measured kernel follows its block size, as it did in the variants. So it does in a gesture.
    void setLaunch(const Launch& launch);

    [[nodiscard]] const std::optional<OpenKernel>& kernel() const { return m_kernel; }
    /// Short enough for a heading; empty without a kernel.
    [[nodiscard]] std::string kernelName() const;
    /// `files` are those that it was chosen from, and `listedName` tells it from the others there.
    void openKernel(const ChosenKernel& chosen, const Workload& files, std::string_view listedName = {});
    /// The same, but the page in front stays.
    void takeKernel(const ChosenKernel& chosen, const Workload& files, std::string_view listedName = {});
    /// For a profile that was read again. It is no undo step.
    void setKernelRun(KernelRunPointer run);
    /// From then on, each device gets the code that its driver would pick.
    void setKernelCode(CodeInBuildPointer code);
    /// Throws InputError if the kernel cannot have the chosen block size.
    void openRow(const KernelRows& rows, int rowNumber);
    /// The numbers stay, and the kernel's launch bounds go.
    void closeKernel();
    /// The launch takes the compiler's new figures, and keeps what the user chose. Where Tune has compiled it, it also
    /// gives the launch.
    void followRebuiltKernel(const Kernel& kernel, const std::filesystem::path& file,
                             const std::optional<Launch>& tuned = std::nullopt);
    /// The figures stay until a rebuild brings the kernel back. An empty `reason` says that they hold again.
    void markKernelOutdated(const QString& reason);
    void resetLaunch();

    /// Null unless a kernel was tuned for the selected device's capability, and no other was opened since.
    [[nodiscard]] std::shared_ptr<const Tuning> tuning() const;
    /// It also opens the tuned kernel, which came from `file`, or follows the open one to it.
    void setTuning(const Device& device, std::shared_ptr<const Tuning> tuning, const std::filesystem::path& file = {},
                   bool isRebuild = false);
    void clearTuning();

    /// A drag, or the typing of one number, is a gesture: all its changes make one undo step.
    void continueGesture(const Launch& launch);
    void endGesture();
    [[nodiscard]] bool inGesture() const { return m_gestureStart.has_value(); }
    /// The launch to apply a gesture's value to, so that values passed on the way leave no trace.
    [[nodiscard]] Launch gestureStart() const { return m_gestureStart.value_or(launch()); }

    [[nodiscard]] bool canPin() const { return pinned().size() < mostPinnedScenarios; }
    void pin();
    void unpin(std::size_t index);
    void rename(std::size_t index, const std::string& name);
    void recall(std::size_t index);
    /// The pinned scenarios stay if the set has none.
    void open(const ScenarioSet& set);

    // For changes that the user did not make, which are therefore not undo steps.
    void adoptPinned(const std::vector<Scenario>& pinned);
    void adoptDevice(const Device& device);
    void adoptLaunch(const Launch& launch);

    /// Until the user picks a device, it is GPU 0 if there is one.
    [[nodiscard]] bool deviceWasPicked() const { return m_deviceWasPicked; }
    /// Takes the driver's answer. `deviceIsListed` says that the present device still stands in the tree; if not,
    /// it is matched to `gpus` by UUID, and one that is gone stops being called live.
    void followLiveGpus(const std::vector<Device>& gpus, bool deviceIsListed);

    /// The devices that the user picked to set side by side.
    [[nodiscard]] const std::vector<Device>& chosenDevices() const { return m_chosenDevices; }
    void setChosenDevices(std::vector<Device> devices);
    void addChosenDevice(const Device& device);
    /// It is compared in place of those, until one is chosen. Null for none.
    [[nodiscard]] const FleetPointer& fleet() const { return m_fleet; }
    void setFleet(FleetPointer fleet);

signals:
    void deviceChanged();
    /// After selectDevice(), even if it was the selected one already.
    void deviceSelected();
    void pinnedChanged();
    /// After any change to the device, the launch, the pinned scenarios or what was measured.
    void changed();
    /// kernel() is another, has other figures, or was closed. It comes before changed().
    void kernelChanged();
    /// Asks for OpenKernel::code, which is read of a large build only when it is needed.
    void kernelCodeWanted();
    /// Other code was opened; `file` is empty unless it is one on disk. kernel() stays.
    void codeOpened(const std::filesystem::path& file);
    /// It has no figures until it is compiled.
    void cudaSourceOpened(const std::filesystem::path& file);
    void verificationOpened(const warpfit::VerificationRun& run);
    void pageRequested(const QString& name);
    /// Asks for the source of the open kernel.
    void sourceRequested();
    /// Asks for a program to be run and the variants of a kernel timed, or with no name, of its longest kernels.
    void timingRequested(const QString& kernelName);
    void fleetChanged();
    void gestureEnded();
    void chosenDevicesChanged();
    void tuningChanged();
    /// Asks for the results to be kept with the live GPU.
    void measured(const warpfit::Device& device, const warpfit::Measurements& measurements);

private:
    /// The parts of the state that one step touches.
    struct Change {
        std::optional<Device> device;
        std::optional<Launch> launch;
        std::optional<std::vector<Scenario>> pinned;
        std::optional<std::optional<OpenKernel>> kernel;

        bool operator==(const Change&) const = default;
    };
    class Step;

    void push(const QString& description, Change change, int mergeId = -1);
    void apply(const Change& change);
    /// Whether the open kernel is now other code.
    bool takeCodeForDevice();
    void connectWorkload();

    ScenarioSet m_state;
    Analysis m_analysis;
    std::optional<OpenKernel> m_kernel;
    std::shared_ptr<const Tuning> m_tuning;
    std::optional<ComputeCapability> m_tunedCapability;
    std::vector<Device> m_chosenDevices;
    FleetPointer m_fleet;
    OpenWorkload* m_workload;
    LaunchChoice m_kernelChoice;
    bool m_listsAllCode = false;
    QUndoStack* m_undoStack;
    Replays* m_replays = nullptr;
    ShownHost* m_shownHost;
    std::optional<Launch> m_gestureStart;
    int m_gestureId = 1;
    bool m_deviceWasPicked = false;
};

} // namespace warpfit::ui
