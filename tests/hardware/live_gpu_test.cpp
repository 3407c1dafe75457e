#include "tests/support/programs.hpp"
#include "tests/support/window_driver.hpp"
#include "ui/export/picture.hpp"
#include "ui/pages/properties/property_model.hpp"
#include "warpfit/device/api_names.hpp"
#include "warpfit/gpu/shared_library.hpp"
#include "warpfit/support/files.hpp"
#include <QAbstractItemView>

#include <cuda.h>
#include <cuda_runtime_api.h>

using namespace warpfit;
using namespace warpfit::test;

namespace {

template <typename Field>
QString fieldText(const Field& field) {
    if constexpr (std::is_array_v<Field>) {
        QStringList parts;
        for (const int part : field) {
            parts << QString::number(part);
        }
        return parts.join(' ');
    } else {
        return QString::number(field);
    }
}

} // namespace

/// Needs a real GPU. With WARPFIT_SCREENSHOTS set to a folder, it leaves a picture of each page there.
class LiveGpuTest : public QObject {
    Q_OBJECT

    SharedLibrary m_driver{"libcuda.so.1"};
    LiveGpus m_gpus = enumerateGpus();

private slots:
    void initTestCase() {
        if (m_gpus.devices.empty()) {
            QSKIP(m_gpus.problem.value().message.c_str());
        }
    }

    void theGridShowsTheDriversValues() {
        const decltype(&cuDeviceGetAttribute) getAttribute = m_driver.find("cuDeviceGetAttribute");
        WindowDriver user({.usesSettings = false});
        QCOMPARE(user.workbench().device(), m_gpus.devices.front());
        const QAbstractItemModel* grid = user.find<QAbstractItemView>("propertyGrid")->model();
        int compared = 0;
        for (int id = 1; id <= 147; ++id) {
            if (int value = 0; getAttribute(&value, static_cast<CUdevice_attribute>(id), 0) == CUDA_SUCCESS) {
                const QModelIndex row =
                    grid->match(grid->index(0, 0), ui::PropertyModel::KeyRole, asQString(findAttribute(id)->key), 1,
                                Qt::MatchExactly | Qt::MatchRecursive)
                        .value(0);
                QCOMPARE(row.data(ui::PropertyModel::RawRole).toString(), QString::number(value));
                QCOMPARE(row.siblingAtColumn(ui::PropertyModel::OriginColumn).data().toString(), "reported");
                ++compared;
            }
        }
        qInfo("%d attributes of %s equal the driver's", compared, m_gpus.devices.front().name().c_str());
        QVERIFY(compared > 100);

        const std::filesystem::path folder = qgetenv("WARPFIT_SCREENSHOTS").toStdString();
        for (int page = 1; page <= 2 && !folder.empty(); ++page) {
            user.press(QString("Ctrl+%1").arg(page));
            writeFile(folder / ("page" + std::to_string(page) + ".png"),
                      ui::renderPicture(user.window(), ui::PictureFormat::Png));
        }
    }

    void theHostIsWellAndReadsAsNvidiaSmiDoes() {
        const Health health = judgeHost(inspectGpus().host());
        const Run printed = runProgram("sh", {"-c", "nvidia-smi -q; nvidia-smi nvlink -s; nvidia-smi topo -m"});
        const Host pasted = openFile(FileSource{"smi", Bytes(printed.output)}).hosts.at(0);
        QCOMPARE(pasted.boards.size(), health.host.boards.size());
        // First, so that a failure tells a false alarm from a GPU that is really unwell.
        QCOMPARE(judgeHost(pasted).verdict(), health.verdict());
        QVERIFY2(health.problems.empty(), health.problems.empty() ? "" : health.problems.front().message().c_str());
        QVERIFY(health.isComplete());
        const std::set changing{Fact::UtilizationPercent, Fact::SmClockKhz, Fact::TemperatureCelsius,
                                Fact::PowerMilliwatts};
        int compared = 0;
        for (const Board& board : health.host.boards) {
            for (const auto& [fact, value] : board.facts) {
                const Board& other = *pasted.board(board.ordinal);
                const std::string key(infoOf(fact).key);
                if (changing.contains(fact) || !other.facts.contains(fact)) {
                    qInfo("%s: %s, and nvidia-smi %s", key.c_str(), board.text(fact).value_or("none").c_str(),
                          other.text(fact).value_or("none").c_str());
                } else {
                    COMPARE_TEXT(key + '=' + board.text(fact).value_or("none"),
                                 asQString(key + '=' + other.text(fact).value_or("none")));
                    ++compared;
                }
            }
        }
        qInfo("%d facts equal nvidia-smi's", compared);
        QVERIFY(compared > 10);
    }

    void lookingCreatesNoContext() {
        const decltype(&cuDevicePrimaryCtxGetState) getState = m_driver.find("cuDevicePrimaryCtxGetState");
        unsigned flags = 0;
        int active = 1;
        QCOMPARE(getState(0, &flags, &active), CUDA_SUCCESS);
        QCOMPARE(active, 0);
    }

    void devicePropNamesGiveTheRuntimesValues() {
        cudaDeviceProp runtime{};
        QCOMPARE(cudaGetDeviceProperties(&runtime, 0), cudaSuccess);
        COMPARE_TEXT(m_gpus.devices.front().name(), static_cast<const char*>(runtime.name));
#define FIELD(name) {#name, fieldText(runtime.name)}
        // clang-format off
        const std::map<std::string, QString> fields{
            FIELD(totalGlobalMem), FIELD(sharedMemPerBlock), FIELD(regsPerBlock), FIELD(warpSize), FIELD(memPitch),
            FIELD(maxThreadsPerBlock), FIELD(maxThreadsDim), FIELD(maxGridSize), FIELD(totalConstMem), FIELD(major),
            FIELD(minor), FIELD(textureAlignment), FIELD(texturePitchAlignment), FIELD(multiProcessorCount),
            FIELD(integrated), FIELD(canMapHostMemory), FIELD(maxTexture1D), FIELD(maxTexture1DMipmap),
            FIELD(maxTexture2D), FIELD(maxTexture2DMipmap), FIELD(maxTexture2DLinear), FIELD(maxTexture2DGather),
            FIELD(maxTexture3D), FIELD(maxTexture3DAlt), FIELD(maxTextureCubemap), FIELD(maxTexture1DLayered),
            FIELD(maxTexture2DLayered), FIELD(maxTextureCubemapLayered), FIELD(maxSurface1D), FIELD(maxSurface2D),
            FIELD(maxSurface3D), FIELD(maxSurface1DLayered), FIELD(maxSurface2DLayered), FIELD(maxSurfaceCubemap),
            FIELD(maxSurfaceCubemapLayered), FIELD(surfaceAlignment), FIELD(concurrentKernels), FIELD(ECCEnabled),
            FIELD(pciBusID), FIELD(pciDeviceID), FIELD(pciDomainID), FIELD(tccDriver), FIELD(asyncEngineCount),
            FIELD(unifiedAddressing), FIELD(memoryBusWidth), FIELD(l2CacheSize), FIELD(persistingL2CacheMaxSize),
            FIELD(maxThreadsPerMultiProcessor), FIELD(streamPrioritiesSupported), FIELD(globalL1CacheSupported),
            FIELD(localL1CacheSupported), FIELD(sharedMemPerMultiprocessor), FIELD(regsPerMultiprocessor),
            FIELD(managedMemory), FIELD(isMultiGpuBoard), FIELD(multiGpuBoardGroupID),
            FIELD(hostNativeAtomicSupported), FIELD(pageableMemoryAccess), FIELD(concurrentManagedAccess),
            FIELD(computePreemptionSupported), FIELD(canUseHostPointerForRegisteredMem), FIELD(cooperativeLaunch),
            FIELD(sharedMemPerBlockOptin), FIELD(pageableMemoryAccessUsesHostPageTables),
            FIELD(directManagedMemAccessFromHost), FIELD(maxBlocksPerMultiProcessor),
            FIELD(accessPolicyMaxWindowSize), FIELD(reservedSharedMemPerBlock), FIELD(hostRegisterSupported),
            FIELD(sparseCudaArraySupported), FIELD(hostRegisterReadOnlySupported),
            FIELD(timelineSemaphoreInteropSupported), FIELD(memoryPoolsSupported), FIELD(gpuDirectRDMASupported),
            FIELD(gpuDirectRDMAFlushWritesOptions), FIELD(gpuDirectRDMAWritesOrdering),
            FIELD(memoryPoolSupportedHandleTypes), FIELD(deferredMappingCudaArraySupported), FIELD(ipcEventSupported),
            FIELD(clusterLaunch), FIELD(unifiedFunctionPointers), FIELD(deviceNumaConfig), FIELD(deviceNumaId),
            FIELD(mpsEnabled), FIELD(hostNumaId), FIELD(gpuPciDeviceID), FIELD(gpuPciSubsystemID),
            FIELD(hostNumaMultinodeIpcSupported)};
        // clang-format on
#undef FIELD
        for (const auto& [name, value] : fields) {
            COMPARE_TEXT(name + '=' + rawText(m_gpus.devices.front(), findField(name)).value(),
                         asQString(name) + '=' + value);
        }
    }
};

QTEST_MAIN(LiveGpuTest)
#include "live_gpu_test.moc"
