#include "tests/support/testing.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/support/csv.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/files.hpp"
#include "warpfit/support/numbers.hpp"

#include <QProcess>

namespace warpfit::test {

QString asQString(std::string_view text) {
    return QString::fromUtf8(QByteArrayView(text));
}

std::filesystem::path dataFile(std::string_view name) {
    return std::filesystem::path(SOURCE_DIR) / "tests" / "data" / name;
}

std::filesystem::path sharedFile(std::string_view name) {
    return std::filesystem::path(SOURCE_DIR) / ".." / "shared" / name;
}

std::string contentsOf(const std::filesystem::path& path) {
    return readFile(path, gibibyte);
}

OpenedFile openText(std::string bytes) {
    return openFile(FileSource{"text", Bytes(std::move(bytes))});
}

KernelListPointer kernelListOf(OpenedFile file) {
    return listKernels(workloadOf(std::move(file)));
}

std::string logOf(const std::string& name, int registers, int spillBytes, const std::string& target) {
    return QString("ptxas info    : Compiling entry function '%1' for '%4'\n"
                   "ptxas info    : Function properties for %1\n"
                   "    %3 bytes stack frame, %3 bytes spill stores, %3 bytes spill loads\n"
                   "ptxas info    : Used %2 registers, used 1 barriers\n")
        .arg(asQString(name), QString::number(registers), QString::number(spillBytes), asQString(target))
        .toStdString();
}

std::vector<Record> records(std::string_view csv) {
    const auto rows = parseCsv(csv);
    std::vector<Record> result;
    for (std::size_t row = 1; row < rows.size(); ++row) {
        Record& record = result.emplace_back();
        for (std::size_t column = 0; column < rows[row].cells.size(); ++column) {
            record[rows.front().cells.at(column)] = rows[row].cells[column];
        }
    }
    return result;
}

std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

const Kernel& kernelNamed(const std::vector<Kernel>& kernels, std::string_view symbol) {
    return kernels.at(std::ranges::find(kernels, symbol, &Kernel::symbol) - kernels.begin());
}

GpuLimits limitsFor(std::string_view deviceName) {
    return limitsOf(catalogDevice(deviceName)).value();
}

Launch randomLaunch(const GpuLimits& limits, std::mt19937& random) {
    const auto between = [&random](int least, int most) { return std::uniform_int_distribution(least, most)(random); };
    const auto oneIn = [&between](int count) { return between(1, count) == 1; };
    Launch launch;
    launch.threads = oneIn(2) ? between(1, 1100) : (32 * between(1, 32)) + between(-1, 1);
    launch.registers = oneIn(2) ? between(0, 72) : std::min(between(0, 32) * 8 + between(0, 1), 257);
    int shared = oneIn(3) ? between(0, 4096) : between(0, limits.maxSharedPerBlockBytes + 2048);
    if (oneIn(2)) {
        const auto& sizes = limits.carveoutSizesKib;
        const int pool =
            sizes.empty() ? limits.sharedPerSmBytes : 1024 * sizes[between(0, static_cast<int>(sizes.size()) - 1)];
        const int unit = limits.sharedAllocationUnitBytes;
        shared = (pool / between(1, 33) / unit * unit) - limits.sharedReservedPerBlockBytes + between(-1, 1);
    }
    shared = oneIn(8) ? 0 : std::max(shared, 0);
    launch.staticSharedBytes = oneIn(2) ? between(0, std::min(shared, 49152)) : 0;
    launch.dynamicSharedBytes = shared - launch.staticSharedBytes;
    launch.barriers = oneIn(2) ? 1 : between(0, 16);
    if (oneIn(3)) {
        launch.carveoutPercent = between(0, 100);
    }
    return launch;
}

std::filesystem::path Folder::path(std::string_view name) const {
    return std::filesystem::path(m_folder.path().toStdString()) / name;
}

std::filesystem::path Folder::write(std::string_view name, std::string_view bytes) const {
    std::filesystem::create_directories(path(name).parent_path());
    writeFile(path(name), bytes);
    return path(name);
}

Run runProgram(const QString& program, const QStringList& arguments, const QStringList& environment,
               const QByteArray& input) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "CUDA_VISIBLE_DEVICES"}) {
        variables.remove(name);
    }
    for (const QString& entry : environment) {
        variables.insert(entry.section('=', 0, 0), entry.section('=', 1));
    }
    QProcess process;
    process.setProcessEnvironment(variables);
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    const bool exited = process.waitForFinished(600'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

} // namespace warpfit::test
