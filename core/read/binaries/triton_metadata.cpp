#include "warpfit/read/binaries/triton_metadata.hpp"

#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/read/sink.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/json_reader.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

constexpr std::int64_t mostWarps = 1024;
constexpr std::int64_t mostTritonStages = 1024;

std::optional<Extent> clusterOf(const JsonValue& document) {
    // Triton 3.6 dropped cluster_dims; its clusters are num_ctas long.
    Extent cluster(document.contains("num_ctas") ? integerMember(document, "num_ctas") : 1);
    if (const auto dims = document.find("cluster_dims");
        dims != document.end() && dims->is_array() && dims->size() == 3) {
        const Extent shaped = Extent::parse(
            fmt::format("{}x{}x{}", compactText((*dims)[0]), compactText((*dims)[1]), compactText((*dims)[2])));
        if (shaped != Extent(1)) {
            cluster = shaped;
        }
    }
    return cluster == Extent(1) ? std::nullopt : std::optional(cluster);
}

/// Absent where it is null, or where this version of Triton lacks it.
std::optional<int> tritonOption(const JsonValue& document, const char* key, std::int64_t most) {
    if (document.value(key, JsonValue()).is_null()) {
        return std::nullopt;
    }
    const std::int64_t value = integerMember(document, key);
    if (value < 0 || value > most) {
        throw InputError(fmt::format("\"{}\" is not between 0 and {}", key, most));
    }
    return static_cast<int>(value);
}

} // namespace

TritonLaunch tritonLaunchIn(const JsonValue& document) {
    const std::int64_t warps = integerMember(document, "num_warps");
    if (warps < 1 || warps > mostWarps) {
        throw InputError(fmt::format("\"num_warps\" is not between 1 and {}", mostWarps));
    }
    Launch checked;
    setInput(checked, Input::DynamicShared, integerMember(document, "shared"));
    setInput(checked, Input::Cluster, clusterOf(document));
    return {.threads = static_cast<int>(warps) * threadsPerWarp,
            .dynamicSharedBytes = checked.dynamicSharedBytes,
            .cluster = checked.cluster,
            .tensorColumns = tritonOption(document, "tmem_size", infoOf(Input::TensorColumns).maximum),
            .pipelineStages = tritonOption(document, "num_stages", mostTritonStages),
            .registerCap = tritonOption(document, "maxnreg", infoOf(Input::Registers).maximum)};
}

void TritonLaunch::applyTo(Kernel& kernel) const {
    // Warp specialisation adds warps, which only the cubin is sure to count.
    kernel.tritonThreads = kernel.requiredThreads.value_or(threads);
    kernel.tritonSharedBytes = dynamicSharedBytes;
    if (!kernel.cluster) {
        kernel.cluster = cluster;
    }
    if (tensorColumns > 0) {
        kernel.usesTensorMemory = true;
        kernel.tensorColumns = tensorColumns;
    }
    kernel.isTriton = true;
    kernel.pipelineStages = pipelineStages;
    kernel.registerCap = registerCap;
}

bool hasTritonLaunch(std::string_view head) {
    return contains(head, "\"num_warps\"");
}

void readTritonMetadata(const InputFile& input, Sink& sink) {
    // "x.cubin" for "x.json", and "a.whl(x.cubin)" for "a.whl(x.json)".
    std::string cubinName = input.name;
    if (const auto at = cubinName.rfind(".json"); at != std::string::npos) {
        cubinName.replace(at, std::string_view(".json").size(), ".cubin");
    }
    try {
        forEachJsonObject(input.lines(), {.key = "num_warps"}, [&](const JsonValue& document) {
            sink.addTritonLaunch(cubinName, tritonLaunchIn(document));
            sink.passOver(input.name, "it is Triton's metadata, but there is no cubin beside it");
        });
    } catch (const InputError& error) {
        sink.addTritonLaunch(cubinName, {.problem = fmt::format("{}: {}", input.name, error.what())});
    }
}

} // namespace warpfit
