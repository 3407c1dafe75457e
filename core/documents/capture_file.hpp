#pragma once

#include "warpfit/occupancy/launch.hpp"

#include <array>
#include <filesystem>
#include <map>
#include <vector>

// One captured launch, or graph, in a folder of its own. Only the same version of Warpfit need read it.
namespace warpfit {

/// What a variant may change of a launch.
struct LaunchSizes {
    std::array<std::uint32_t, 3> grid{};
    std::array<std::uint32_t, 3> threads{};
    int dynamicSharedBytes = 0;
    int carveoutPercent = -1; ///< Negative for none.

    static void fields(auto& self, auto visit) {
        visit("grid", self.grid);
        visit("threads", self.threads);
        visit("dynamic_shared_bytes", self.dynamicSharedBytes);
        visit("carveout_percent", self.carveoutPercent);
    }

    auto operator<=>(const LaunchSizes&) const = default;
};

inline Extent extentOf(const std::array<std::uint32_t, 3>& sizes) {
    return {sizes[0], sizes[1], sizes[2]};
}

/// A kernel's launch or, without a symbol, a graph's copy or fill.
struct CapturedStep {
    std::string symbol;
    std::string cubin; ///< Its file's name.
    LaunchSizes sizes;
    std::array<std::uint32_t, 3> cluster{};
    std::uint32_t clusterPolicy = 0;
    bool isCooperative = false;
    std::vector<std::uint32_t> parameterOffsets;
    std::vector<std::uint64_t> parameterWords;
    std::uint32_t parameterBytes = 0;

    bool isFill = false;
    std::uint64_t to = 0;
    std::uint64_t from = 0; ///< Or the value to fill with.
    std::uint64_t elements = 0;
    std::uint32_t elementBytes = 0;

    static void fields(auto& self, auto visit) {
        visit("symbol", self.symbol);
        visit("cubin", self.cubin);
        visit("sizes", self.sizes);
        visit("cluster", self.cluster);
        visit("cluster_policy", self.clusterPolicy);
        visit("is_cooperative", self.isCooperative);
        visit("parameter_offsets", self.parameterOffsets);
        visit("parameter_words", self.parameterWords);
        visit("parameter_bytes", self.parameterBytes);
        visit("is_fill", self.isFill);
        visit("to", self.to);
        visit("from", self.from);
        visit("elements", self.elements);
        visit("element_bytes", self.elementBytes);
    }
};

/// Memory at an address, or a variable of a module.
struct CapturedRegion {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    std::uint64_t offset = 0; ///< In the image, which is all regions one after the other.
    std::string cubin;
    std::string variable;

    static void fields(auto& self, auto visit) {
        visit("address", self.address);
        visit("bytes", self.bytes);
        visit("offset", self.offset);
        visit("cubin", self.cubin);
        visit("variable", self.variable);
    }
};

/// An address that the work was given, or found in memory.
struct CapturedPointer {
    std::uint64_t address = 0;
    std::uint64_t end = 0; ///< Of its allocation.
    int step = -1;         ///< Negative for one in memory.
    int parameter = -1;
    bool leadsToPointers = false;

    static void fields(auto& self, auto visit) {
        visit("address", self.address);
        visit("end", self.end);
        visit("step", self.step);
        visit("parameter", self.parameter);
        visit("leads_to_pointers", self.leadsToPointers);
    }
};

struct CapturedMemory {
    std::vector<CapturedRegion> regions; ///< Memory by address, and then variables.
    std::vector<CapturedPointer> pointers;
    std::uint64_t imageBytes = 0;
    bool pointsToHost = false; ///< That memory is left out.
    bool isManaged = false;
    bool isCut = false; ///< Of allocations that were too large, it has what follows each pointer.

    static void fields(auto& self, auto visit) {
        visit("regions", self.regions);
        visit("pointers", self.pointers);
        visit("image_bytes", self.imageBytes);
        visit("points_to_host", self.pointsToHost);
        visit("is_managed", self.isManaged);
        visit("is_cut", self.isCut);
    }
};

/// Offset and size.
using ImageRange = std::pair<std::uint64_t, std::uint64_t>;

struct CapturedWork {
    std::string snapshot;            ///< Of its GPU alone.
    std::vector<CapturedStep> steps; ///< In an order in which they can run.
    CapturedMemory memory;
    std::vector<ImageRange> changes;                 ///< What the file `after` has, at the same offsets.
    std::map<std::string, std::size_t> stepsByName;  ///< The steps to time, by demangled name.
    std::map<std::string, std::size_t> programFiles; ///< Those that may hold PTX, with their changeStamp().
    bool isFirstLaunch = false;

    static void fields(auto& self, auto visit) {
        visit("snapshot", self.snapshot);
        visit("steps", self.steps);
        visit("memory", self.memory);
        visit("changes", self.changes);
        visit("steps_by_name", self.stepsByName);
        visit("program_files", self.programFiles);
        visit("is_first_launch", self.isFirstLaunch);
    }
};

inline constexpr std::uint64_t regionAlignmentBytes = 256;
// The image before the work ran, and what had changed after it.
inline constexpr const char* imageBeforeName = "before";
inline constexpr const char* imageAfterName = "after";

// These throw InputError.
void writeCapturedWork(const std::filesystem::path& folder, const CapturedWork& work);
CapturedWork readCapturedWork(const std::filesystem::path& folder);

} // namespace warpfit
