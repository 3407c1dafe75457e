#include "warpfit/kernel/cuda_release.hpp"

#include "warpfit/device/architecture.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

struct CudaRelease {
    CudaVersion cuda;
    CudaVersion ptx;
    std::optional<int> driverBranch;
};

// From the release history in NVIDIA's PTX ISA 9.4, and the driver table in the Toolkit's release notes.
// 13.5 is from its own nvcc, which does not name its driver.
// clang-format off
constexpr auto cudaReleases = std::to_array<CudaRelease>({
    // CUDA   PTX     driver
    {{8, 0},  {5, 0}, 367},
    {{9, 0},  {6, 0}, 384},
    {{9, 1},  {6, 1}, 390},
    {{9, 2},  {6, 2}, 396},
    {{10, 0}, {6, 3}, 410},
    {{10, 1}, {6, 4}, 418},
    {{10, 2}, {6, 5}, 440},
    {{11, 0}, {7, 0}, 450},
    {{11, 1}, {7, 1}, 455},
    {{11, 2}, {7, 2}, 460},
    {{11, 3}, {7, 3}, 465},
    {{11, 4}, {7, 4}, 470},
    {{11, 5}, {7, 5}, 495},
    {{11, 6}, {7, 6}, 510},
    {{11, 7}, {7, 7}, 515},
    {{11, 8}, {7, 8}, 520},
    {{12, 0}, {8, 0}, 525},
    {{12, 1}, {8, 1}, 530},
    {{12, 2}, {8, 2}, 535},
    {{12, 3}, {8, 3}, 545},
    {{12, 4}, {8, 4}, 550},
    {{12, 5}, {8, 5}, 555},
    {{12, 6}, {8, 5}, 560},
    {{12, 7}, {8, 6}, 565},
    {{12, 8}, {8, 7}, 570},
    {{12, 9}, {8, 8}, 575},
    {{13, 0}, {9, 0}, 580},
    {{13, 1}, {9, 1}, 590},
    {{13, 2}, {9, 2}, 595},
    {{13, 3}, {9, 3}, 610},
    {{13, 4}, {9, 4}, 615},
    {{13, 5}, {9, 5}, std::nullopt},
});

struct TargetToolkits {
    ComputeCapability capability;
    ToolkitRange toolkits;
};

// 12.7 had a driver but no Toolkit.
constexpr auto targetToolkits = std::to_array<TargetToolkits>({
    // capability  first    last
    {{2, 0},      {{},      CudaVersion{8, 0}}},
    {{2, 1},      {{},      CudaVersion{8, 0}}},
    {{3, 0},      {{},      CudaVersion{10, 2}}},
    {{3, 2},      {{},      CudaVersion{10, 2}}},
    {{3, 5},      {{},      CudaVersion{11, 8}}},
    {{3, 7},      {{},      CudaVersion{11, 8}}},
    {{5, 0},      {{},      CudaVersion{12, 9}}},
    {{5, 2},      {{},      CudaVersion{12, 9}}},
    {{5, 3},      {{},      CudaVersion{12, 9}}},
    {{6, 0},      {{8, 0},  CudaVersion{12, 9}}},
    {{6, 1},      {{8, 0},  CudaVersion{12, 9}}},
    {{6, 2},      {{8, 0},  CudaVersion{12, 9}}},
    {{7, 0},      {{9, 0},  CudaVersion{12, 9}}},
    {{7, 2},      {{9, 1},  CudaVersion{12, 9}}},
    {{7, 5},      {{10, 0}, {}}},
    {{8, 0},      {{11, 0}, {}}},
    {{8, 6},      {{11, 1}, {}}},
    {{8, 7},      {{11, 4}, {}}},
    {{8, 8},      {{13, 0}, {}}},
    {{8, 9},      {{11, 8}, {}}},
    {{9, 0},      {{11, 8}, {}}},
    {{10, 0},     {{12, 8}, {}}},
    {{10, 1},     {{12, 8}, CudaVersion{12, 9}}},
    {{10, 3},     {{12, 9}, {}}},
    {{10, 7},     {{13, 4}, {}}},
    {{11, 0},     {{13, 0}, {}}},
    {{12, 0},     {{12, 8}, {}}},
    {{12, 1},     {{12, 9}, {}}},
});
// clang-format on

constexpr CudaVersion firstWithExactTargets{12, 0};
constexpr CudaVersion firstWithFamilyTargets{12, 9};
constexpr CudaVersion firstWithMinorCompatibility{11, 0};
constexpr int leastDriverBranch = 100; ///< Smaller numbers are CUDA versions.
constexpr int driverBranchWidth = 5;   ///< Windows drivers count on within a branch: 576.02 is of 575.

std::optional<CudaLevel> releaseOfDriverBranch(int branch) {
    std::optional<CudaLevel> level;
    int reached = 0;
    for (const CudaRelease& release : cudaReleases) {
        if (release.driverBranch && *release.driverBranch <= branch) {
            level = CudaLevel{release.cuda};
            reached = *release.driverBranch;
        } else if (level && !release.driverBranch) {
            level->mayBeLater = branch >= reached + driverBranchWidth;
        } else {
            break;
        }
    }
    return level;
}

std::optional<Driver> driverNamed(std::string_view text) {
    const std::string lower = lowerCase(text);
    std::string_view number = trimmed(lower);
    for (const std::string_view word : {"cuda", "r"}) {
        number = trimmed(number.substr(number.starts_with(word) ? word.size() : 0));
    }
    const auto version = CudaVersion::parse(number);
    if (!version || *version < cudaReleases.front().cuda) {
        return std::nullopt;
    }
    if (version->major < leastDriverBranch) {
        return Driver{"for CUDA " + version->toString(), {*version}};
    }
    const auto level = releaseOfDriverBranch(version->major);
    return level ? std::optional(Driver{std::string(number), *level}) : std::nullopt;
}

} // namespace

std::optional<CudaVersion> CudaVersion::parse(std::string_view text) {
    constexpr std::int64_t largestPart = 999;
    std::vector<int> numbers;
    for (const std::string_view part : split(text, ".")) {
        const auto number = toInteger(part);
        if (!number || *number < 0 || *number > largestPart) {
            return std::nullopt;
        }
        numbers.push_back(static_cast<int>(*number));
    }
    if (numbers.empty()) {
        return std::nullopt;
    }
    return CudaVersion{numbers[0], numbers.size() > 1 ? numbers[1] : 0};
}

std::string CudaVersion::toString() const {
    return fmt::format("{}.{}", major, minor);
}

Driver Driver::parse(std::string_view text) {
    if (auto driver = driverNamed(text)) {
        return *std::move(driver);
    }
    throw InputError(fmt::format("{} is neither a driver's version, such as 550.54.14, nor a CUDA version from {} on",
                                 inQuotes(text), cudaReleases.front().cuda.toString()));
}

std::optional<Driver> Driver::of(const Device& device) {
    // The catalog keeps the driver that a board was recorded with, which is nobody's now.
    const auto isOwn = [&device](std::string_view key) {
        const auto& entry = device.get(key);
        return device.source() != DeviceSource::Catalog && entry && entry->origin == Origin::Reported;
    };
    const auto name = isOwn("driver_version") ? device.text("driver_version") : std::nullopt;
    // It counts first: a Jetson's driver has other numbers, and a compatibility package raises it.
    if (const auto cuda = device.number("driver_cuda_version"); cuda && *cuda > 0 && isOwn("driver_cuda_version")) {
        const CudaVersion version{static_cast<int>(*cuda / 1000), static_cast<int>(*cuda % 1000 / 10)};
        return Driver{name.value_or("for CUDA " + version.toString()), {version}};
    }
    return name ? driverNamed(*name) : std::nullopt;
}

std::optional<int> driverBranchFor(CudaVersion cuda) {
    const auto* found = std::ranges::lower_bound(cudaReleases, cuda, {}, &CudaRelease::cuda);
    return found != cudaReleases.end() ? found->driverBranch : std::nullopt;
}

std::optional<CudaVersion> lastDriverFor(ComputeCapability gpu) {
    // From NVIDIA's matrix of Toolkits, drivers and architectures: 390 for Fermi, 470 for Kepler, 580 up to Volta.
    const Architecture* row = findArchitecture(gpu);
    if (gpu >= ComputeCapability{7, 5} || (row != nullptr && row->isJetson)) {
        return std::nullopt;
    }
    if (gpu.major <= 2) {
        return CudaVersion{9, 1};
    }
    return gpu.major == 3 ? CudaVersion{11, 4} : CudaVersion{13, 0};
}

CudaLevel releaseOfPtx(CudaVersion isa) {
    const auto* found = std::ranges::lower_bound(cudaReleases, isa, {}, &CudaRelease::ptx);
    const CudaVersion newest = cudaReleases.back().cuda;
    return found != cudaReleases.end() ? CudaLevel{found->cuda} : CudaLevel{{newest.major, newest.minor + 1}, true};
}

CudaVersion releaseThatLoads(CudaVersion toolkit) {
    return toolkit >= firstWithMinorCompatibility ? CudaVersion{toolkit.major, 0} : toolkit;
}

ToolkitRange ToolkitRange::sharedWith(const ToolkitRange& other) const {
    return {std::max(first, other.first), last && other.last ? std::min(last, other.last) : std::max(last, other.last)};
}

ToolkitRange toolkitsFor(const Target& target) {
    const auto* row = std::ranges::find(targetToolkits, target.capability, &TargetToolkits::capability);
    const ToolkitRange plain = row != targetToolkits.end() ? row->toolkits : ToolkitRange{};
    if (target.variant == Target::Variant::Plain) {
        return plain;
    }
    return plain.sharedWith(
        {target.variant == Target::Variant::Exact ? firstWithExactTargets : firstWithFamilyTargets});
}

} // namespace warpfit
