// Everything that the released headers declare, by its released name, type and order. Lines are only ever added here.
// The one header for CUDA sources has hardware/runtime_header_test.cu.
#include "warpfit/device/api_names.hpp"
#include "warpfit/device/architecture.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/comparison.hpp"
#include "warpfit/device/compute_capability.hpp"
#include "warpfit/device/device.hpp"
#include "warpfit/device/device_text.hpp"
#include "warpfit/device/gpu_problem.hpp"
#include "warpfit/device/host.hpp"
#include "warpfit/device/measurements.hpp"
#include "warpfit/device/property.hpp"
#include "warpfit/device/reading.hpp"
#include "warpfit/formats/batch.hpp"
#include "warpfit/formats/comparison_report.hpp"
#include "warpfit/formats/device_name.hpp"
#include "warpfit/formats/device_report.hpp"
#include "warpfit/formats/kernel_report.hpp"
#include "warpfit/formats/measurement_report.hpp"
#include "warpfit/formats/occupancy_report.hpp"
#include "warpfit/formats/open_file.hpp"
#include "warpfit/formats/results_report.hpp"
#include "warpfit/formats/scenario_file.hpp"
#include "warpfit/formats/snapshot.hpp"
#include "warpfit/formats/table.hpp"
#include "warpfit/formats/tuning_report.hpp"
#include "warpfit/formats/verification_report.hpp"
#include "warpfit/gpu/enumerate.hpp"
#include "warpfit/gpu/measure.hpp"
#include "warpfit/gpu/monitor.hpp"
#include "warpfit/gpu/probe_options.hpp"
#include "warpfit/gpu/verify.hpp"
#include "warpfit/kernel/build_diff.hpp"
#include "warpfit/kernel/kernel.hpp"
#include "warpfit/kernel/kernel_fit.hpp"
#include "warpfit/kernel/target.hpp"
#include "warpfit/kernel/tuning.hpp"
#include "warpfit/occupancy/advice.hpp"
#include "warpfit/occupancy/analysis.hpp"
#include "warpfit/occupancy/budget.hpp"
#include "warpfit/occupancy/clusters.hpp"
#include "warpfit/occupancy/explanation.hpp"
#include "warpfit/occupancy/gpu_limits.hpp"
#include "warpfit/occupancy/launch.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/occupancy/limiter.hpp"
#include "warpfit/occupancy/notes.hpp"
#include "warpfit/occupancy/occupancy.hpp"
#include "warpfit/occupancy/resource_use.hpp"
#include "warpfit/occupancy/sweep.hpp"
#include "warpfit/occupancy/verification.hpp"
#include "warpfit/occupancy/waves.hpp"
#include "warpfit/support/bytes.hpp"
#include "warpfit/support/csv.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/toolkit/compilers.hpp"
#include "warpfit/toolkit/ncu.hpp"
#include "warpfit/toolkit/tune.hpp"

#include "tests/released/keeps.hpp"

using namespace warpfit;
using namespace warpfit::test;

class ReleasedApiTest : public QObject {
    Q_OBJECT

private slots:
    void deviceHeaders() {
        // device/api_names.hpp
        keepsInOrder<ApiField, std::string, std::vector<const Property*>>(&ApiField::name, &ApiField::components);
        keeps<std::span<const std::string>()>(apis);
        keeps<std::span<const ApiField>(std::string_view)>(apiFields);
        keeps<ApiField(std::string_view)>(findField);
        keeps<std::vector<std::string>(const Property&)>(apiNamesOf);
        keeps<std::optional<std::string>(const Device&, const ApiField&)>(rawText);
        // device/architecture.hpp
        keeps(&threadsPerWarp);
        keeps(&maxBarriersPerBlock);
        keepsInOrder<Architecture, ComputeCapability, std::optional<ComputeCapability>, std::string_view,
                     std::string_view, int, int, int, int, int, int, int, int, int, int, int, bool, int, int, int, int,
                     std::optional<int>, std::optional<int>, bool, bool, int, std::span<const int>, std::optional<int>,
                     std::optional<int>, std::optional<int>, std::optional<int>, std::optional<int>, std::optional<int>,
                     bool, bool, bool, bool>(
            &Architecture::capability, &Architecture::formerCapability, &Architecture::family, &Architecture::sources,
            &Architecture::maxThreadsPerSm, &Architecture::maxBlocksPerSm, &Architecture::maxThreadsPerBlock,
            &Architecture::maxBlockDimZ, &Architecture::maxGridDimX, &Architecture::maxGridDimY,
            &Architecture::maxGridDimZ, &Architecture::registersPerSm, &Architecture::maxRegistersPerBlock,
            &Architecture::maxRegistersPerThread, &Architecture::registerAllocationUnit,
            &Architecture::allocatesRegistersPerWarp, &Architecture::partitionsPerSm,
            &Architecture::registerCheckPartitions, &Architecture::sharedPerSmBytes, &Architecture::sharedPerBlockBytes,
            &Architecture::sharedPerBlockOptInBytes, &Architecture::sharedReservedPerBlockBytes,
            &Architecture::cubinsCountReservedShared, &Architecture::linkerPrintsReservedShared,
            &Architecture::sharedAllocationUnitBytes, &Architecture::carveoutSizesKib, &Architecture::barriersPerSm,
            &Architecture::maxPortableClusterBlocks, &Architecture::maxNonPortableClusterBlocks,
            &Architecture::maxClusteredBlocksPerSm, &Architecture::fp32LanesPerSm,
            &Architecture::memoryTransfersPerClock, &Architecture::hasShuffle, &Architecture::hasLdg,
            &Architecture::canLaunchCooperatively, &Architecture::occupancyMeasured);
        keeps<std::span<const Architecture>()>(architectures);
        keeps<const Architecture*(ComputeCapability)>(findArchitecture);
        // device/catalog.hpp
        keeps<std::string(std::string)>(shortName);
        keeps<std::span<const Device>()>(catalogGpus);
        keeps<std::span<const Device>()>(catalogArchitectures);
        keeps<const Device*(std::string_view)>(findInCatalog);
        keeps<const Device&(std::string_view)>(catalogDevice);
        // device/comparison.hpp
        keepsInOrder<DeviceGroup, Device, std::vector<DeviceGroup::Member>, std::optional<int>>(
            &DeviceGroup::device, &DeviceGroup::members, &DeviceGroup::gpusPerHost);
        keepsInOrder<DeviceGroup::Member, std::string, Device, std::size_t>(
            &DeviceGroup::Member::host, &DeviceGroup::Member::device, &DeviceGroup::Member::hostPosition);
        keeps<std::string() const, DeviceGroup::Member>(&DeviceGroup::Member::label);
        keeps<std::string() const, DeviceGroup>(&DeviceGroup::label);
        keeps<std::vector<DeviceGroup>(std::span<const Host>)>(groupByConfiguration);
        keeps<std::vector<DeviceGroup>(std::span<const Device>)>(ungrouped);
        keepsInOrder<ComparisonRow, std::string, std::string, std::string_view, PropertyGroup,
                     std::vector<std::optional<Value>>, std::vector<std::string>, std::vector<std::optional<double>>,
                     bool, bool>(&ComparisonRow::key, &ComparisonRow::label, &ComparisonRow::meaning,
                                 &ComparisonRow::group, &ComparisonRow::values, &ComparisonRow::texts,
                                 &ComparisonRow::ratios, &ComparisonRow::differs, &ComparisonRow::isPartlyUnknown);
        keeps<std::vector<ComparisonRow>(std::span<const DeviceGroup>)>(compareDevices);
        keeps<std::string(const DeviceGroup&, const DeviceGroup&)>(describeDifference);
        // device/compute_capability.hpp
        keepsInOrder<ComputeCapability, int, int>(&ComputeCapability::major, &ComputeCapability::minor);
        keeps<std::optional<ComputeCapability>(std::string_view)>(&ComputeCapability::parse);
        keeps<std::string() const, ComputeCapability>(&ComputeCapability::toString);
        keeps<std::string() const, ComputeCapability>(&ComputeCapability::targetName);
        keeps<bool(int, int) const, ComputeCapability>(&ComputeCapability::atLeast);
        keeps<bool(std::string_view) const, ComputeCapability>(&ComputeCapability::atLeast);
        static_assert(std::totally_ordered<ComputeCapability>);
        // device/device.hpp
        {
            using enum Origin;
            static_assert(countsFromZero({Reported, Architecture, Derived, Measured}));
        }
        {
            using enum DeviceSource;
            static_assert(countsFromZero({Live, Catalog, Architecture, File}));
        }
        keepsInOrder<PropertyValue, Value, Origin>(&PropertyValue::value, &PropertyValue::origin);
        static_assert(std::equality_comparable<PropertyValue>);
        keepsInOrder<PropertyEntry, Property, const PropertyValue*>(&PropertyEntry::property, &PropertyEntry::value);
        static_assert(std::is_constructible_v<Device, DeviceSource, std::optional<int>>);
        keeps<DeviceSource() const, Device>(&Device::source);
        keeps<std::optional<int>() const, Device>(&Device::ordinal);
        keeps<Device() const, Device>(&Device::asSaved);
        keeps<void(const Property&, Value, Origin), Device>(&Device::set);
        keeps<void(std::string_view, Value, Origin), Device>(&Device::set);
        keeps<void(const std::string&, Value), Device>(&Device::setUnknown);
        keeps<void(std::string_view), Device>(&Device::remove);
        keeps<void(), Device>(&Device::complete);
        keeps<const std::optional<PropertyValue>&(const Property&) const, Device>(&Device::get);
        keeps<const std::optional<PropertyValue>&(std::string_view) const, Device>(&Device::get);
        keeps<std::optional<std::int64_t>(std::string_view) const, Device>(&Device::number);
        keeps<std::optional<std::string>(std::string_view) const, Device>(&Device::text);
        keeps<std::vector<PropertyEntry>() const, Device>(&Device::entries);
        keeps<std::string() const, Device>(&Device::name);
        keeps<std::optional<ComputeCapability>() const, Device>(&Device::capability);
        keeps<const Architecture*() const, Device>(&Device::architecture);
        keeps<bool(int, int) const, Device>(&Device::hasCapability);
        keeps<bool(std::string_view) const, Device>(&Device::hasCapability);
        static_assert(std::equality_comparable<Device>);
        keeps<std::string_view(Origin)>(originKey);
        keeps<std::string_view(DeviceSource)>(sourceKey);
        // device/device_text.hpp
        keeps<std::string(const Device&)>(keyFigures);
        keeps<std::string(const Device&)>(placeLabel);
        keeps<std::string(const Device&)>(sourceLabel);
        keeps<std::string(const Device&)>(labelledName);
        keeps<std::string(const Device&)>(oneLineText);
        keeps<std::string(const Device&)>(multiLineText);
        // device/gpu_problem.hpp
        {
            using enum GpuProblemCause;
            static_assert(countsFromZero({BuiltWithoutToolkit, NoLibrary, StubLibrary, NoDevice, HiddenDevices,
                                          VersionMismatch, DriverTooOld, NoPermission, SystemNotReady, DriverError}));
        }
        keepsInOrder<GpuProblem, GpuProblemCause, std::string, std::string>(&GpuProblem::cause, &GpuProblem::message,
                                                                            &GpuProblem::remedy);
        keeps<std::string() const, GpuProblem>(&GpuProblem::text);
        static_assert(std::equality_comparable<GpuProblem>);
        keeps<GpuProblem(GpuProblemCause, std::string_view)>(gpuProblem);
        keeps<GpuProblemCause(int)>(causeOfError);
        // device/host.hpp
        keepsInOrder<PeerAccess, int, int, bool>(&PeerAccess::from, &PeerAccess::to, &PeerAccess::isPossible);
        static_assert(std::equality_comparable<PeerAccess>);
        keepsInOrder<Host, std::optional<std::string>, std::optional<std::string>, std::vector<Device>,
                     std::vector<PeerAccess>, std::string>(&Host::name, &Host::takenAt, &Host::devices, &Host::peers,
                                                           &Host::file);
        keeps<std::string() const, Host>(&Host::label);
        keeps<const Device*(const Device&) const, Host>(&Host::parentOf);
        keeps<Host() const, Host>(&Host::anonymous);
        static_assert(std::equality_comparable<Host>);
        {
            using enum Visibility;
            static_assert(countsFromZero({Visible, Hidden, SplitIntoSlices, Unavailable}));
        }
        keeps<Visibility(const Device&)>(visibilityOf);
        keeps<bool(const Device&)>(isMigSlice);
        // device/measurements.hpp
        keeps(&bytesInFlightChoices);
        keepsInOrder<Measurements, std::map<std::string, std::int64_t>, std::vector<int>,
                     std::map<int, std::map<int, double>>, std::vector<std::string>>(
            &Measurements::figures, &Measurements::smGroups, &Measurements::bandwidthByWarps, &Measurements::notes);
        keeps<Measurements(const Device&)>(&Measurements::of);
        keeps<void(Device&) const, Measurements>(&Measurements::applyTo);
        keeps<bool() const, Measurements>(&Measurements::isEmpty);
        keepsInOrder<MeasuredRate, const Property*, std::int64_t, std::optional<std::int64_t>>(
            &MeasuredRate::property, &MeasuredRate::value, &MeasuredRate::peak);
        keeps<std::vector<MeasuredRate>(const Device&)>(measuredRates);
        keeps<std::vector<std::string>(const Measurements&, int)>(wouldMoreWarpsHelp);
        keeps<double(const std::map<int, double>&, int)>(bandwidthAt);
        // device/property.hpp
        static_assert(std::is_same_v<Value, std::variant<std::int64_t, std::string>>);
        {
            using enum PropertyGroup;
            static_assert(countsFromZero({Identity, Compute, Multiprocessor, LaunchLimits, SharedMemory, Memory,
                                          Execution, HostMemory, Allocation, Interop, System, Management, Measured,
                                          Textures, Surfaces, Unknown}));
        }
        {
            using enum Unit;
            static_assert(countsFromZero({Text, Count, Identifier, Flag, Bytes, Bits, Kilohertz, BytesPerSecond, Flops,
                                          Milliwatts, Ratio, CudaVersion, Hexadecimal, Choice, BitMask}));
        }
        keepsInOrder<Property, std::string_view, int, PropertyGroup, Unit, std::string_view, std::string_view,
                     std::string_view, std::string_view>(&Property::key, &Property::attributeId, &Property::group,
                                                         &Property::unit, &Property::label, &Property::meaning,
                                                         &Property::apiNames, &Property::choices);
        keeps<std::span<const Property>()>(properties);
        keeps<const Property*(std::string_view)>(findProperty);
        keeps<const Property&(std::string_view)>(propertyWithKey);
        keeps<const Property*(int)>(findAttribute);
        keeps<std::string(std::int64_t)>(unknownAttributeKey);
        keeps<const Property*(std::string_view)>(findSavedProperty);
        keeps<std::size_t(const Property&)>(indexOf);
        keeps<std::string_view(PropertyGroup)>(groupName);
        keeps<std::string(const Value&)>(rawText);
        keeps<std::string(const Property&, const Value&)>(readableText);
        // device/reading.hpp
        {
            using enum Sensor;
            static_assert(countsFromZero({GpuUtilization, MemoryUtilization, MemoryUsed, MemoryTotal, SmClock,
                                          MemoryClock, Power, PowerLimit, Temperature}));
        }
        keeps(&sensorCount);
        keepsInOrder<SensorInfo, std::string_view, std::string_view, std::string_view>(
            &SensorInfo::key, &SensorInfo::label, &SensorInfo::unit);
        keeps<const SensorInfo&(Sensor)>(infoOf);
        {
            using enum Absence;
            static_assert(countsFromZero({Unsupported, NoPermission, Failed, GpuLost}));
        }
        keeps<std::string_view(Absence)>(absenceText);
        keepsInOrder<GpuProcess, unsigned int, std::string, std::string_view, std::optional<std::int64_t>>(
            &GpuProcess::id, &GpuProcess::name, &GpuProcess::kind, &GpuProcess::memoryBytes);
        keepsInOrder<Reading, std::chrono::system_clock::time_point, std::array<Sensed<double>, sensorCount>,
                     Sensed<std::uint64_t>, Sensed<std::vector<GpuProcess>>>(
            &Reading::time, &Reading::sensors, &Reading::throttleMask, &Reading::processes);
        keeps<const Sensed<double>&(Sensor) const, Reading>(&Reading::operator[]);
        keeps<bool() const, Reading>(&Reading::isGpuLost);
        keeps<std::vector<std::string>(std::uint64_t)>(throttleReasons);
        keeps<std::string(std::chrono::system_clock::time_point)>(timeText);
    }

    void formatsHeaders() {
        // formats/batch.hpp
        keepsInOrder<Batch, CsvTable, std::vector<Launch>, std::vector<std::string>>(&Batch::table, &Batch::launches,
                                                                                     &Batch::warnings);
        keeps<Batch(std::string_view, const Launch&)>(readBatch);
        keeps<Batch(const std::filesystem::path&, const Launch&)>(openBatch);
        // formats/comparison_report.hpp
        keeps<std::string(std::span<const DeviceGroup>, bool, Format)>(comparisonReport);
        keeps<std::string(const ComparisonRow&, std::size_t)>(comparisonCell);
        keeps<std::string(std::span<const ComparisonRow>)>(comparisonSummary);
        keeps<Table(const Host&)>(hostTable);
        // formats/device_name.hpp
        keeps<std::optional<int>(std::string_view)>(liveOrdinal);
        keeps<Device(std::string_view)>(storedDevice);
        keeps<std::string(const Device&)>(commandLineName);
        // formats/device_report.hpp
        keeps<std::string(std::span<const Device>, Format)>(deviceListReport);
        keeps<std::string(const Device&, Format)>(propertiesReport);
        keeps<std::string(const Device&, std::string_view, Format)>(apiReport);
        keeps<std::string(const Device&, const ApiField&, Format)>(fieldReport);
        keeps<std::string(const Device&, std::string_view, Format)>(requirementReport);
        keeps<std::optional<std::string>(const Device&, std::string_view, Format)>(unknownValueReport);
        // formats/kernel_report.hpp
        keeps<void(std::ostream&, const BuildView&, const Device*, Format)>(writeKernelReport);
        keeps<std::string(const BuildView&, const BuildView&, std::span<const KernelChange>, const Device*, Format)>(
            diffReport);
        keeps<std::string(std::optional<double>)>(percentOrDash);
        keeps<std::string(const KernelFit&)>(occupancyText);
        keeps<std::string(const Kernel&)>(sharedText);
        keeps<std::string(const KernelFit&)>(threadsText);
        keeps<std::string(const KernelChange&)>(changeText);
        // formats/measurement_report.hpp
        keeps<std::string(const Device&, const std::vector<std::string>&, Format)>(measurementReport);
        keeps<Table(const Device&)>(ratesTable);
        // formats/occupancy_report.hpp
        keepsInOrder<OccupancyReportOptions, std::optional<int>, bool>(&OccupancyReportOptions::targetBlocksPerSm,
                                                                       &OccupancyReportOptions::explain);
        keeps<std::string(const Device&, const Launch&, Format, const OccupancyReportOptions&)>(occupancyReport);
        keeps<std::string(const Device&, const Launch&)>(occupancyCommand);
        // formats/open_file.hpp
        keepsInOrder<FileSource, std::filesystem::path, std::optional<Bytes>>(&FileSource::path, &FileSource::contents);
        keepsInOrder<OpenOptions, std::optional<ComputeCapability>, std::function<void(double)>, std::stop_token,
                     std::function<std::string(const std::filesystem::path&, std::stop_token)>,
                     std::function<void(std::string_view)>>(&OpenOptions::device, &OpenOptions::onProgress,
                                                            &OpenOptions::stop, &OpenOptions::importNsightReport,
                                                            &OpenOptions::onPtx);
        keepsInOrder<OpenedFile, FileSource, std::vector<Device>, std::vector<Host>, std::optional<ScenarioSet>, bool,
                     std::vector<Kernel>, std::vector<std::string>, std::vector<std::string>>(
            &OpenedFile::source, &OpenedFile::devices, &OpenedFile::hosts, &OpenedFile::scenarios,
            &OpenedFile::holdsCode, &OpenedFile::kernels, &OpenedFile::warnings, &OpenedFile::errors);
        keeps<OpenedFile(const FileSource&, const OpenOptions&)>(openFile);
        keeps<OpenedFile(const std::filesystem::path&, const OpenOptions&)>(openFile);
        keeps<std::string(const std::filesystem::path&)>(nsightExportCommand);
        // formats/results_report.hpp
        keeps<std::string(std::span<const Device>, const Launch&, Format)>(acrossReport);
        keeps<Table(std::span<const Device>, const Launch&)>(acrossTable);
        keeps<std::vector<Device>()>(modelledArchitectures);
        keeps<void(std::ostream&, const Device&, const Batch&, Format)>(writeBatchReport);
        keeps<Table(std::span<const Scenario>)>(scenarioDifferences);
        keeps<std::string(const Analysis&)>(limitText);
        // formats/scenario_file.hpp
        keeps(&mostPinnedScenarios);
        keepsInOrder<ScenarioSet, Scenario, std::vector<Scenario>>(&ScenarioSet::current, &ScenarioSet::pinned);
        static_assert(std::equality_comparable<ScenarioSet>);
        keeps<std::string(const ScenarioSet&)>(writeScenarioFile);
        keeps<ScenarioSet(std::string_view)>(readScenarioFile);
        // formats/snapshot.hpp
        keeps<std::string(const Host&)>(writeSnapshot);
        keeps<bool(std::string_view)>(isSnapshot);
        keeps<Host(std::string_view)>(readSnapshot);
        // formats/table.hpp
        {
            using enum Format;
            static_assert(countsFromZero({Text, Json, Csv, Markdown}));
        }
        keeps<Format(std::string_view)>(parseFormat);
        keepsInOrder<Table, std::vector<std::string>, std::vector<std::vector<std::string>>>(&Table::header,
                                                                                             &Table::rows);
        keeps<std::string(const Table&, Format)>(formatTable);
        keeps<std::string(std::string_view)>(escapeMarkdown);
        keeps<std::string(std::optional<std::int64_t>, std::string_view)>(numberCell);
        // formats/tuning_report.hpp
        keeps<std::string(const Device&, const Tuning&, Format)>(tuningReport);
        keeps<Table(const Tuning&)>(tuningTable);
        // formats/verification_report.hpp
        keeps<std::string(const VerificationRun&, Format)>(verificationReport);
        keeps<VerificationRun(std::string_view)>(readVerificationReport);
        keeps<Table(const Verification&)>(tallyTable);
        keeps<std::string(const Verification&)>(verdict);
    }

    void gpuHeaders() {
        // gpu/enumerate.hpp
        keepsInOrder<DriverLocation, std::string, std::string, std::vector<std::filesystem::path>,
                     std::chrono::milliseconds>(&DriverLocation::library, &DriverLocation::nvmlLibrary,
                                                &DriverLocation::deviceFiles, &DriverLocation::nvmlPatience);
        keepsInOrder<LiveGpus, std::vector<Device>, std::optional<GpuProblem>, std::vector<Device>,
                     std::vector<PeerAccess>, std::optional<std::string>>(
            &LiveGpus::devices, &LiveGpus::problem, &LiveGpus::otherDevices, &LiveGpus::peers, &LiveGpus::nvmlProblem);
        keeps<const Device&(int) const, LiveGpus>(&LiveGpus::withOrdinal);
        keeps<Host() const, LiveGpus>(&LiveGpus::host);
        keeps<LiveGpus(const DriverLocation&)>(enumerateGpus);
        // gpu/measure.hpp
        keeps<Measurements(const Device&, const ProbeOptions&)>(measureGpu);
        // gpu/monitor.hpp
        static_assert(std::is_constructible_v<GpuMonitor, const Device&, const DriverLocation&>);
        keeps<Reading() const, GpuMonitor>(&GpuMonitor::read);
        // gpu/probe_options.hpp
        keepsInOrder<ProbeOptions, DriverLocation, std::stop_token>(&ProbeOptions::location, &ProbeOptions::stop);
        // gpu/verify.hpp
        keeps<VerificationRun(const Device&, std::span<const Launch>, const ProbeOptions&)>(verifyLaunches);
    }

    void kernelHeaders() {
        // kernel/build_diff.hpp
        keepsInOrder<BuildView, std::span<const Kernel>, std::span<const KernelFit>>(&BuildView::kernels,
                                                                                     &BuildView::fits);
        keepsInOrder<KernelChange, std::optional<std::size_t>, std::optional<std::size_t>, std::vector<std::string>,
                     bool, bool>(&KernelChange::before, &KernelChange::after, &KernelChange::differences,
                                 &KernelChange::losesOccupancy, &KernelChange::spillsMore);
        keeps<std::vector<KernelChange>(const BuildView&, const BuildView&, bool)>(diffBuilds);
        // kernel/kernel.hpp
        keepsInOrder<Kernel, std::string, std::string, std::string, std::optional<Target>, int, int, std::optional<int>,
                     std::optional<int>, std::optional<int>, int, std::optional<int>, std::optional<Extent>,
                     std::optional<Extent>, bool, std::optional<Extent>, std::optional<int>, std::optional<Extent>,
                     std::optional<double>, std::optional<double>, bool, bool>(
            &Kernel::symbol, &Kernel::name, &Kernel::file, &Kernel::target, &Kernel::registers,
            &Kernel::staticSharedBytes, &Kernel::barriers, &Kernel::stackBytes, &Kernel::spillStoreBytes,
            &Kernel::calleeSpillStoreBytes, &Kernel::launchBoundThreads, &Kernel::requiredThreads, &Kernel::cluster,
            &Kernel::usesTensorMemory, &Kernel::threads, &Kernel::dynamicSharedBytes, &Kernel::grid,
            &Kernel::profilerOccupancy, &Kernel::achievedOccupancy, &Kernel::sharedIsRounded,
            &Kernel::barriersAreInferred);
        keeps<std::optional<int>() const, Kernel>(&Kernel::allSpillBytes);
        keeps<bool() const, Kernel>(&Kernel::maySpill);
        static_assert(std::equality_comparable<Kernel>);
        keeps<std::string(const std::string&)>(demangled);
        keeps<void(ComputeCapability, std::vector<Kernel>&)>(keepCodeFor);
        keeps<void(const Kernel&)>(validate);
        // kernel/kernel_fit.hpp
        keepsInOrder<LaunchChoice, Launch, std::vector<Input>>(&LaunchChoice::launch, &LaunchChoice::overrides);
        static_assert(std::equality_comparable<LaunchChoice>);
        {
            using enum ThreadsSource;
            static_assert(countsFromZero({Recorded, LaunchBound, User}));
        }
        keeps<std::string_view(ThreadsSource)>(threadsSourceKey);
        keeps<Launch(const Kernel&, const LaunchChoice&)>(launchOf);
        keepsInOrder<KernelFit, int, ThreadsSource, std::optional<Occupancy>, bool>(
            &KernelFit::threads, &KernelFit::threadsSource, &KernelFit::occupancy, &KernelFit::isJustPastCliff);
        keeps<bool() const, KernelFit>(&KernelFit::cannotLaunch);
        keeps<std::optional<double>() const, KernelFit>(&KernelFit::fraction);
        keeps<std::vector<KernelFit>(std::span<const Kernel>, const Device*, const LaunchChoice&)>(fitKernels);
        keeps<std::vector<std::string>(const Kernel&)>(remarksOn);
        // kernel/target.hpp
        keepsInOrder<Target, ComputeCapability, Target::Variant>(&Target::capability, &Target::variant);
        {
            using enum Target::Variant;
            static_assert(countsFromZero({Plain, Family, Exact}));
        }
        keeps<std::optional<Target>(std::string_view)>(&Target::parse);
        keeps<Target(int, Target::Variant)>(&Target::fromNumber);
        keeps<std::string() const, Target>(&Target::toString);
        keeps<bool(ComputeCapability) const, Target>(&Target::runsOn);
        keeps<bool(ComputeCapability) const, Target>(&Target::compilesFor);
        static_assert(std::totally_ordered<Target>);
        keeps<int(int, const Target&)>(withoutReservedShared);
        // kernel/tuning.hpp
        keepsInOrder<TuningStep, std::optional<int>, Kernel, Occupancy>(&TuningStep::registerCap, &TuningStep::kernel,
                                                                        &TuningStep::occupancy);
        keeps<int() const, TuningStep>(&TuningStep::spillBytes);
        keepsInOrder<Tuning, TuningStep, Launch, std::vector<TuningStep>, std::vector<std::string>>(
            &Tuning::asWritten, &Tuning::launch, &Tuning::steps, &Tuning::notes);
        keeps<const TuningStep*() const, Tuning>(&Tuning::best);
        keeps<std::vector<std::string>(const TuningStep&) const, Tuning>(&Tuning::attributesFor);
        keeps<std::string() const, Tuning>(&Tuning::conclusion);
        keeps<std::vector<int>(const GpuLimits&, const Launch&)>(registerCaps);
    }

    void occupancyHeaders() {
        // occupancy/advice.hpp
        keeps(&spillWarning);
        keepsInOrder<Advice, Launch, std::vector<Input>, Occupancy, bool>(&Advice::launch, &Advice::changed,
                                                                          &Advice::occupancy, &Advice::maySpill);
        keeps<std::vector<Advice>(const GpuLimits&, const Launch&)>(adviceFor);
        keeps<std::string(const Advice&)>(describeChange);
        keeps<std::string(const Advice&)>(describe);
        // occupancy/analysis.hpp
        keepsInOrder<Analysis, Launch, std::optional<GpuLimits>, std::optional<Occupancy>, std::optional<ClusterFit>,
                     std::optional<Waves>, std::optional<std::int64_t>, std::vector<Note>>(
            &Analysis::launch, &Analysis::limits, &Analysis::occupancy, &Analysis::clusters, &Analysis::waves,
            &Analysis::largestCooperativeGrid, &Analysis::notes);
        keeps<std::optional<bool>() const, Analysis>(&Analysis::canRun);
        keeps<Analysis(const Device&, const Launch&)>(analyze);
        keeps<std::string(const Analysis&)>(headline);
        keeps<std::string(const Occupancy&)>(describeResidency);
        keepsInOrder<Scenario, std::string, Device, Launch>(&Scenario::name, &Scenario::device, &Scenario::launch);
        static_assert(std::equality_comparable<Scenario>);
        // occupancy/budget.hpp
        keepsInOrder<Budget, int, std::string, std::optional<double>, std::optional<int>, std::optional<int>,
                     std::optional<int>, std::optional<int>, std::optional<std::string>>(
            &Budget::blocksPerSm, &Budget::obstacle, &Budget::occupancy, &Budget::registers, &Budget::sharedBytes,
            &Budget::dynamicSharedBytes, &Budget::barriers, &Budget::launchBounds);
        keeps<Budget(const GpuLimits&, const Launch&, int)>(budgetFor);
        keeps<std::vector<std::string>(const Budget&)>(describe);
        keepsInOrder<Headroom, int, int>(&Headroom::registers, &Headroom::dynamicSharedBytes);
        keeps<std::optional<Headroom>(const GpuLimits&, const Launch&)>(headroomOf);
        keeps<std::string(const Headroom&, const Launch&)>(describe);
        keepsInOrder<BestBlockSizes, std::vector<int>, double>(&BestBlockSizes::threads, &BestBlockSizes::occupancy);
        keeps<BestBlockSizes(const GpuLimits&, const Launch&)>(bestBlockSizes);
        keeps<std::string(const BestBlockSizes&)>(describe);
        // occupancy/clusters.hpp
        keepsInOrder<SmGroupUse, int, int, int, double>(&SmGroupUse::multiprocessors, &SmGroupUse::clusters,
                                                        &SmGroupUse::idleMultiprocessors, &SmGroupUse::fill);
        keepsInOrder<ClusterFit, int, int, int, std::optional<int>, double, bool, std::vector<SmGroupUse>>(
            &ClusterFit::activeClusters, &ClusterFit::activeBlocks, &ClusterFit::multiprocessors,
            &ClusterFit::idleMultiprocessors, &ClusterFit::gpuOccupancy, &ClusterFit::isUpperBound,
            &ClusterFit::groups);
        keeps<std::optional<ClusterFit>(const GpuLimits&, const Launch&)>(clusterFit);
        keeps<std::string(const ClusterFit&)>(describe);
        // occupancy/explanation.hpp
        keepsInOrder<ExplanationSection, std::string, std::optional<Limiter>, std::vector<std::string>>(
            &ExplanationSection::title, &ExplanationSection::limiter, &ExplanationSection::lines);
        keeps<std::vector<ExplanationSection>(const GpuLimits&, const Launch&)>(explain);
        // occupancy/gpu_limits.hpp
        keepsInOrder<GpuLimits, ComputeCapability, int, int, int, Extent, Extent, int, int, int, int, int, int, int,
                     int, int, int, int, std::span<const int>, int, int, int, bool, int, std::optional<int>,
                     std::vector<int>, bool>(
            &GpuLimits::capability, &GpuLimits::maxWarpsPerSm, &GpuLimits::maxBlocksPerSm,
            &GpuLimits::maxThreadsPerBlock, &GpuLimits::maxBlockDims, &GpuLimits::maxGridDims,
            &GpuLimits::registersPerSm, &GpuLimits::maxRegistersPerBlock, &GpuLimits::maxRegistersPerThread,
            &GpuLimits::registerAllocationUnit, &GpuLimits::partitionsPerSm, &GpuLimits::registerCheckPartitions,
            &GpuLimits::sharedPerSmBytes, &GpuLimits::sharedWithoutOptInBytes, &GpuLimits::maxSharedPerBlockBytes,
            &GpuLimits::sharedReservedPerBlockBytes, &GpuLimits::sharedAllocationUnitBytes,
            &GpuLimits::carveoutSizesKib, &GpuLimits::barriersPerSm, &GpuLimits::maxPortableClusterBlocks,
            &GpuLimits::maxClusterBlocks, &GpuLimits::maxClusterBlocksKnown, &GpuLimits::maxClusteredBlocksPerSm,
            &GpuLimits::multiprocessors, &GpuLimits::smGroups, &GpuLimits::measured);
        keeps<std::optional<int>(const Launch&) const, GpuLimits>(&GpuLimits::multiprocessorsFor);
        keeps<std::span<const int>(const Launch&) const, GpuLimits>(&GpuLimits::smGroupsFor);
        keeps<std::optional<GpuLimits>(const Device&)>(limitsOf);
        keeps<std::string(const Device&)>(whyNotModelled);
        // occupancy/launch.hpp
        keepsInOrder<Extent, std::int64_t, std::int64_t, std::int64_t>(&Extent::x, &Extent::y, &Extent::z);
        static_assert(std::is_constructible_v<Extent, std::int64_t, std::int64_t, std::int64_t>);
        keeps<Extent(std::string_view)>(&Extent::parse);
        keeps<std::int64_t() const, Extent>(&Extent::count);
        keeps<bool() const, Extent>(&Extent::isFlat);
        keeps<std::string() const, Extent>(&Extent::toString);
        static_assert(std::equality_comparable<Extent>);
        keepsInOrder<Launch, Extent, int, int, int, int, int, std::optional<int>, std::optional<Extent>,
                     std::optional<Extent>, std::optional<int>, std::optional<int>, std::optional<int>>(
            &Launch::threads, &Launch::registers, &Launch::staticSharedBytes, &Launch::dynamicSharedBytes,
            &Launch::sharedPerThreadBytes, &Launch::barriers, &Launch::carveoutPercent, &Launch::cluster, &Launch::grid,
            &Launch::multiprocessors, &Launch::launchBoundThreads, &Launch::requiredThreads);
        keeps<int() const, Launch>(&Launch::fixedSharedBytes);
        keeps<void(int), Launch>(&Launch::setFixedSharedBytes);
        keeps<std::int64_t() const, Launch>(&Launch::sharedBytes);
        static_assert(std::equality_comparable<Launch>);
        // occupancy/launch_input.hpp
        {
            using enum Input;
            static_assert(countsFromZero({Threads, Registers, StaticShared, DynamicShared, SharedPerThread, Barriers,
                                          Carveout, Cluster, Grid, Multiprocessors, LaunchBound, RequiredThreads}));
        }
        {
            using enum InputKind;
            static_assert(countsFromZero({Count, Bytes, Percent, Shape}));
        }
        keepsInOrder<InputInfo, Input, InputKind, std::string_view, std::string_view, std::string_view,
                     std::string_view, std::int64_t, std::int64_t, std::string_view>(
            &InputInfo::input, &InputInfo::kind, &InputInfo::key, &InputInfo::option, &InputInfo::label,
            &InputInfo::help, &InputInfo::minimum, &InputInfo::maximum, &InputInfo::absentLabel);
        keeps<std::span<const InputInfo>()>(launchInputs);
        keeps<const InputInfo&(Input)>(infoOf);
        keeps<std::optional<Extent>(const Launch&, Input)>(inputValue);
        keeps<void(Launch&, Input, std::optional<Extent>)>(setInput);
        keeps<void(Launch&, Input, std::string_view)>(parseInput);
        keeps<std::string(const Launch&, Input)>(inputText);
        keeps<std::string(const Launch&, Input)>(readableInput);
        keeps<std::string(const Launch&, Input)>(inputPhrase);
        keeps<std::vector<Input>(const Launch&, const Launch&)>(differingInputs);
        keeps<std::string(const Launch&)>(describe);
        keeps<void(const Launch&)>(validate);
        // occupancy/limiter.hpp
        {
            using enum Limiter;
            static_assert(countsFromZero({Warps, Blocks, Registers, SharedMemory, Barriers, Cluster}));
        }
        keeps(&allLimiters);
        keeps<void(Limiter), LimiterSet>(&LimiterSet::add);
        keeps<void(LimiterSet), LimiterSet>(&LimiterSet::add);
        keeps<bool(Limiter) const, LimiterSet>(&LimiterSet::has);
        keeps<std::vector<Limiter>() const, LimiterSet>(&LimiterSet::list);
        keeps<Limiter() const, LimiterSet>(&LimiterSet::first);
        static_assert(std::equality_comparable<LimiterSet>);
        keeps<std::string_view(Limiter)>(limiterKey);
        keeps<std::vector<std::string>(LimiterSet)>(limiterKeys);
        keeps<std::string_view(Limiter)>(limiterName);
        keeps<std::string(LimiterSet)>(limiterNames);
        // occupancy/notes.hpp
        keepsInOrder<Note, std::string, std::string, bool>(&Note::code, &Note::message, &Note::preventsLaunch);
        static_assert(std::equality_comparable<Note>);
        keeps<std::vector<Note>(const GpuLimits&, const Launch&)>(notesFor);
        // occupancy/occupancy.hpp
        keepsInOrder<Occupancy, int, int, int, std::array<int, allLimiters.size()>, int, std::int64_t, int>(
            &Occupancy::blocksPerSm, &Occupancy::warpsPerBlock, &Occupancy::maxWarpsPerSm, &Occupancy::blockLimits,
            &Occupancy::registersPerWarp, &Occupancy::sharedPerBlockBytes, &Occupancy::carveoutBytes);
        keeps(&Occupancy::unlimited);
        keeps<int() const, Occupancy>(&Occupancy::warpsPerSm);
        keeps<double() const, Occupancy>(&Occupancy::fraction);
        keeps<std::optional<int>(Limiter) const, Occupancy>(&Occupancy::blockLimit);
        keeps<LimiterSet() const, Occupancy>(&Occupancy::limiters);
        keeps<Occupancy(const GpuLimits&, const Launch&)>(evaluate);
        keeps<std::optional<int>(const GpuLimits&, int)>(warpsThatRegistersAllow);
        keeps<std::optional<int>(const Device&, int)>(residentWarpsPerSm);
        keeps<std::vector<int>(const GpuLimits&, const Launch&)>(candidateBlockSizes);
        keeps<std::int64_t(const GpuLimits&, const Occupancy&)>(checkedRegistersPerBlock);
        keeps<int(const GpuLimits&, std::int64_t)>(carveoutHolding);
        keeps<int(const GpuLimits&, const Launch&)>(preferredCarveoutBytes);
        keeps<int(const GpuLimits&, const Launch&)>(largestCluster);
        // occupancy/resource_use.hpp
        keepsInOrder<ResourceUse, Limiter, std::string_view, std::int64_t, std::int64_t, std::int64_t, std::int64_t>(
            &ResourceUse::limiter, &ResourceUse::label, &ResourceUse::capacity, &ResourceUse::used,
            &ResourceUse::reserved, &ResourceUse::lostToRounding);
        keeps<std::int64_t() const, ResourceUse>(&ResourceUse::free);
        keeps<std::string(std::int64_t) const, ResourceUse>(&ResourceUse::amountText);
        keeps<std::vector<ResourceUse>(const GpuLimits&, const Launch&)>(resourceUse);
        keeps<std::string(const ResourceUse&)>(describe);
        // occupancy/sweep.hpp
        {
            using enum Axis;
            static_assert(countsFromZero({Threads, Registers, SharedMemory, Barriers}));
        }
        keepsInOrder<AxisRange, int, int, int>(&AxisRange::first, &AxisRange::last, &AxisRange::unit);
        static_assert(std::equality_comparable<AxisRange>);
        keeps<std::string_view(Axis)>(axisKey);
        keeps<AxisRange(const GpuLimits&, Axis)>(axisRange);
        keeps<AxisRange(Axis)>(widestAxisRange);
        keeps<int(const Launch&, Axis)>(axisValue);
        keeps<Launch(Launch, Axis, int)>(withAxisValue);
        keepsInOrder<Step, int, int, int, int, double, LimiterSet>(
            &Step::first, &Step::last, &Step::blocksPerSm, &Step::warpsPerSm, &Step::occupancy, &Step::limiters);
        static_assert(std::equality_comparable<Step>);
        keeps<std::vector<Step>(const GpuLimits&, const Launch&, Axis)>(sweep);
        keepsInOrder<OccupancyMap, int, std::vector<OccupancyMap::Cell>>(&OccupancyMap::columns, &OccupancyMap::cells);
        keepsInOrder<OccupancyMap::Cell, int, int, int, int, int, double, LimiterSet>(
            &OccupancyMap::Cell::threads, &OccupancyMap::Cell::firstRegisters, &OccupancyMap::Cell::lastRegisters,
            &OccupancyMap::Cell::blocksPerSm, &OccupancyMap::Cell::warpsPerSm, &OccupancyMap::Cell::occupancy,
            &OccupancyMap::Cell::limiters);
        static_assert(std::equality_comparable<OccupancyMap::Cell>);
        static_assert(std::equality_comparable<OccupancyMap>);
        keeps<OccupancyMap(const GpuLimits&, const Launch&)>(occupancyMap);
        // occupancy/verification.hpp
        keepsInOrder<Tally, std::optional<int>, std::optional<int>, int>(&Tally::predicted, &Tally::driver,
                                                                         &Tally::measured);
        static_assert(std::equality_comparable<Tally>);
        keepsInOrder<Verification, Launch, Tally, std::optional<Tally>, std::vector<int>, std::vector<Note>>(
            &Verification::launch, &Verification::blocksPerSm, &Verification::clusters, &Verification::blocksBySm,
            &Verification::notes);
        keeps<bool() const, Verification>(&Verification::agrees);
        keepsInOrder<VerificationRun, Device, std::vector<Verification>, std::vector<Note>, double>(
            &VerificationRun::device, &VerificationRun::results, &VerificationRun::notes, &VerificationRun::seconds);
        keeps<std::vector<Launch>(const GpuLimits&, int, std::uint32_t)>(randomLaunches);
        // occupancy/waves.hpp
        keepsInOrder<Waves, std::int64_t, std::int64_t>(&Waves::gridBlocks, &Waves::blocksPerWave);
        keeps<double() const, Waves>(&Waves::exact);
        keeps<std::int64_t() const, Waves>(&Waves::count);
        keeps<std::int64_t() const, Waves>(&Waves::lastWaveBlocks);
        keeps<double() const, Waves>(&Waves::lastWaveFill);
        keeps<std::optional<std::int64_t>() const, Waves>(&Waves::wholeGridBelow);
        keeps<std::int64_t() const, Waves>(&Waves::wholeGridAbove);
        keeps<std::optional<std::int64_t>(const GpuLimits&, const Launch&)>(residentBlocks);
        keeps<std::optional<Waves>(const GpuLimits&, const Launch&)>(wavesOf);
        keeps<std::string(const Waves&)>(describe);
        keeps<std::optional<std::string>(const GpuLimits&, const Launch&)>(gridProblem);
        keeps<std::optional<Extent>(const GpuLimits&, const Launch&)>(nearestValidGrid);
    }

    void supportHeaders() {
        // support/bytes.hpp
        static_assert(std::is_constructible_v<Bytes, std::string>);
        keeps<Bytes(const std::filesystem::path&, std::int64_t)>(&Bytes::open);
        keeps<std::uint64_t() const, Bytes>(&Bytes::size);
        keeps<bool() const, Bytes>(&Bytes::isInMemory);
        keeps<int() const, Bytes>(&Bytes::descriptor);
        keeps<Bytes(std::uint64_t, std::uint64_t) const, Bytes>(&Bytes::slice);
        keeps<std::string_view(std::string&) const, Bytes>(&Bytes::view);
        keeps<std::string(std::uint64_t, std::uint64_t) const, Bytes>(&Bytes::peek);
        keeps<std::uint64_t(std::string_view, std::size_t, std::size_t)>(integerAt);
        // support/csv.hpp
        keepsInOrder<CsvRow, int, std::vector<std::string>>(&CsvRow::line, &CsvRow::cells);
        keepsInOrder<CsvTable, CsvRow, std::vector<CsvRow>>(&CsvTable::header, &CsvTable::rows);
        keeps<std::vector<CsvRow>(std::string_view, char)>(parseCsv);
        keeps<CsvTable(std::string_view, const std::function<bool(std::string_view)>&)>(findCsvTable);
        keeps<std::string(std::span<const std::string>)>(formatCsvRow);
        // support/error.hpp
        static_assert(std::is_base_of_v<std::runtime_error, Error>);
        static_assert(std::is_base_of_v<Error, InputError>);
        static_assert(std::is_base_of_v<Error, UnavailableError>);
        static_assert(std::is_base_of_v<std::runtime_error, Cancelled>);
        static_assert(std::is_constructible_v<Cancelled>);
    }

    void toolkitHeaders() {
        // toolkit/compilers.hpp
        static_assert(std::is_base_of_v<InputError, CompilerError>);
        static_assert(std::is_constructible_v<CompilerError, const std::string&, const std::string&>);
        keeps<const char*() const, CompilerError>(&CompilerError::output);
        static_assert(std::is_constructible_v<Compilers, std::vector<std::string>, std::stop_token>);
        keeps<std::string(const std::filesystem::path&, const Target&) const, Compilers>(&Compilers::compileToPtx);
        keeps<void(std::string_view) const, Compilers>(&Compilers::setPtx);
        keeps<Kernel(const std::string&, const Target&, std::optional<int>) const, Compilers>(&Compilers::assemble);
        // toolkit/ncu.hpp
        keeps<std::string(const std::filesystem::path&, const std::stop_token&)>(importNsightReport);
        // toolkit/tune.hpp
        keepsInOrder<TuneRequest, std::filesystem::path, std::string, Device, LaunchChoice, std::vector<std::string>,
                     bool, bool, Target::Variant>(&TuneRequest::file, &TuneRequest::kernelName, &TuneRequest::device,
                                                  &TuneRequest::choice, &TuneRequest::nvccFlags,
                                                  &TuneRequest::dropsOwnBounds, &TuneRequest::prefersChosenThreads,
                                                  &TuneRequest::variant);
        keeps<bool(const std::filesystem::path&)>(isCudaSource);
        keeps<Tuning(const TuneRequest&, const std::stop_token&, const std::function<void(double)>&)>(tuneKernel);
    }
};

QTEST_GUILESS_MAIN(ReleasedApiTest)
#include "released_api_test.moc"
