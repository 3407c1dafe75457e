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

TritonLaunch launchIn(const JsonValue& document) {
    const std::int64_t warps = integerMember(document, "num_warps");
    if (warps < 1 || warps > mostWarps) {
        throw InputError(fmt::format("\"num_warps\" is not between 1 and {}", mostWarps));
    }
    Launch checked;
    setInput(checked, Input::DynamicShared, integerMember(document, "shared"));
    setInput(checked, Input::Cluster, clusterOf(document));
    const JsonValue tensorMemory = document.value("tmem_size", JsonValue());
    return {static_cast<int>(warps) * threadsPerWarp, checked.dynamicSharedBytes, checked.cluster,
            tensorMemory.is_number() && tensorMemory > 0};
}

} // namespace

void TritonLaunch::applyTo(Kernel& kernel) const {
    // Warp specialisation adds warps, which only the cubin is sure to count.
    kernel.threads = kernel.requiredThreads.value_or(threads);
    kernel.dynamicSharedBytes = dynamicSharedBytes;
    if (!kernel.cluster) {
        kernel.cluster = cluster;
    }
    kernel.usesTensorMemory = kernel.usesTensorMemory || usesTensorMemory;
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
            sink.addTritonLaunch(cubinName, launchIn(document));
            sink.passOver(input.name, "it is Triton's metadata, but there is no cubin beside it");
        });
    } catch (const InputError& error) {
        sink.addTritonLaunch(cubinName, {.problem = fmt::format("{}: {}", input.name, error.what())});
    }
}

} // namespace warpfit
