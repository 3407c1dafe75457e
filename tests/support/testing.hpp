#pragma once

#include "warpfit/kernel/kernel.hpp"
#include "warpfit/occupancy/gpu_limits.hpp"
#include "warpfit/workload/kernel_list.hpp"

#include <QTemporaryDir>
#include <QTest>

#include <filesystem>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

/// For what CI must have: skips visibly, but fails there.
#define REQUIRE_OUTSIDE_CI(available, what)                                                                            \
    if (const bool isAtHand = (available); !isAtHand) {                                                                \
        QVERIFY2(qEnvironmentVariableIsEmpty("CI"), "CI needs " what);                                                 \
        QSKIP("needs " what);                                                                                          \
    }

#define COMPARE_TEXT(actual, expected) QCOMPARE(warpfit::test::asQString(actual), warpfit::test::asQString(expected))

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString wholeText = warpfit::test::asQString(text);                                                      \
        QVERIFY2(wholeText.contains(warpfit::test::asQString(part)), qPrintable(wholeText));                           \
    } while (false)

namespace warpfit::test {

QString asQString(std::string_view text);
inline QString asQString(const char* text) {
    return QString::fromUtf8(text);
}
inline QString asQString(const QString& text) {
    return text;
}

std::filesystem::path dataFile(std::string_view name);
/// A file of the ../shared folder, which may be absent.
std::filesystem::path sharedFile(std::string_view name);
std::string contentsOf(const std::filesystem::path& path);

/// Opens bytes as a paste with the name "text".
OpenedFile openText(std::string bytes);
/// What `kernels` lists for it.
KernelListPointer kernelListOf(OpenedFile file);

/// What ptxas -v prints for one kernel.
std::string logOf(const std::string& name, int registers, int spillBytes = 0, const std::string& target = "sm_90");

using Record = std::map<std::string, std::string>;
/// The rows of CSV text, keyed by their headings.
std::vector<Record> records(std::string_view csv);

/// The message of the warpfit::Error that `action` throws; empty if it throws none.
std::string errorOf(const std::function<void()>& action);

/// Throws if there is none.
const Kernel& kernelNamed(const std::vector<Kernel>& kernels, std::string_view symbol);

GpuLimits limitsFor(std::string_view deviceName);

/// A launch around the device's limits, often on or just past a cliff.
Launch randomLaunch(const GpuLimits& limits, std::mt19937& random);

class Folder {
public:
    [[nodiscard]] std::filesystem::path path(std::string_view name) const;
    [[nodiscard]] std::filesystem::path write(std::string_view name, std::string_view bytes) const;

private:
    QTemporaryDir m_folder;
};

struct Run {
    int status = -1;
    std::string output;
    std::string errors;
};

/// `environment` holds NAME=value entries. The program sees no display.
Run runProgram(const QString& program, const QStringList& arguments, const QStringList& environment = {},
               const QByteArray& input = {});

} // namespace warpfit::test
