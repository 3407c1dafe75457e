#include "warpfit/documents/replay_json.hpp"

#include "warpfit/documents/recorded_members.hpp"
#include "warpfit/occupancy/launch_input.hpp"
#include "warpfit/profile/busy_time.hpp"
#include "warpfit/profile/recorded_launch.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

// Far above any GPU's.
constexpr int mostReplayedBlocksPerSm = 1024;

JsonValue variantChangeJson(const VariantChange& change) {
    return {{"threads", orNull(change.threads, &Extent::toString)},
            {"register_cap", orNull(change.registerCap)},
            {"blocks_per_sm", orNull(change.blocksPerSm)},
            {"carveout_percent", orNull(change.carveoutPercent)},
            {"dynamic_shared_bytes", orNull(change.dynamicSharedBytes)},
            {"code", textOrNull(change.code)}};
}

/// Empty for null.
std::string wordsMember(const JsonValue& object, const std::string& key) {
    std::string words = hasMember(object, key) ? textMember(object, key) : "";
    input_limits::check(words.size(), input_limits::symbolBytes, "bytes in " + inQuotes(key));
    return words;
}

VariantChange readVariantChange(const JsonValue& json) {
    VariantChange change{.threads = optionalExtent(json, "threads"),
                         .registerCap = optionalFigure(json, "register_cap"),
                         .blocksPerSm = optionalFigure(json, "blocks_per_sm", mostReplayedBlocksPerSm),
                         .carveoutPercent = optionalFigure(json, "carveout_percent"),
                         .dynamicSharedBytes = optionalFigure(json, "dynamic_shared_bytes"),
                         .code = wordsMember(json, "code")};
    validate(Launch{.threads = change.threads.value_or(1),
                    .registers = change.registerCap.value_or(0),
                    .dynamicSharedBytes = change.dynamicSharedBytes.value_or(0),
                    .carveoutPercent = change.carveoutPercent});
    return change;
}

std::optional<VariantTiming> readVariantTiming(const JsonValue& json) {
    if (!hasMember(json, "time_ns")) {
        return std::nullopt;
    }
    return VariantTiming{.timeNs = figureMember(json, "time_ns", longestCallNs),
                         .spreadNs = figureMember(json, "spread_ns", longestCallNs),
                         .asRunNs = figureMember(json, "as_run_ns", longestCallNs),
                         .asRunSpreadNs = figureMember(json, "as_run_spread_ns", longestCallNs)};
}

double readVariantOccupancy(const JsonValue& json) {
    const double occupancy =
        hasMember(json, "occupancy") && json["occupancy"].is_number() ? json["occupancy"].get<double>() : -1;
    if (occupancy < 0 || occupancy > 1) {
        throw InputError("\"occupancy\" is no number from 0 to 1");
    }
    return occupancy;
}

VariantOutput readVariantOutput(const JsonValue& json) {
    const std::string key = textMember(json, "output");
    const auto* found = std::ranges::find(variantOutputKeys, key);
    if (found == variantOutputKeys.end()) {
        throw InputError(fmt::format("{} is no kind of output", inQuotes(key)));
    }
    return static_cast<VariantOutput>(found - variantOutputKeys.begin());
}

KernelOrigin readReplayOrigin(const JsonValue& json) {
    const std::string key = textMember(json, "origin");
    for (const KernelOrigin origin : {KernelOrigin::Cuda, KernelOrigin::Triton, KernelOrigin::Library}) {
        if (originKey(origin) == key) {
            return origin;
        }
    }
    throw InputError(fmt::format("{} is no origin of a kernel", inQuotes(key)));
}

TimedVariant readTimedVariant(const JsonValue& json, const std::string& kernelName) {
    const JsonValue& shapeJson = requiredMember(json, "shape", JsonValue::value_t::object);
    LaunchShape shape = readRecordedShape(shapeJson);
    shape.barriers = optionalFigure(shapeJson, "barriers");
    shape.stackBytes = optionalFigure(shapeJson, "stack_bytes");
    validate(RecordedLaunch{.name = kernelName, .shape = shape});
    return {.change = readVariantChange(requiredMember(json, "change", JsonValue::value_t::object)),
            .shape = shape,
            .spillStoreBytes = optionalFigure(json, "spill_store_bytes"),
            .blocksPerSm = static_cast<int>(figureMember(json, "blocks_per_sm", mostReplayedBlocksPerSm)),
            .occupancy = readVariantOccupancy(json),
            .timing = readVariantTiming(json),
            .output = readVariantOutput(json),
            .detail = wordsMember(json, "detail"),
            .equalBounds = wordsMember(json, "equal_bounds")};
}

} // namespace

JsonValue variantJson(const TimedVariant& variant) {
    JsonValue shape = recordedShapeJson(variant.shape);
    shape["barriers"] = orNull(variant.shape.barriers);
    shape["stack_bytes"] = orNull(variant.shape.stackBytes);
    const auto& timing = variant.timing;
    return {{"kind", variantKindKeys.at(static_cast<std::size_t>(variant.change.kind()))},
            {"threads", orNull(variant.shape.threads, &Extent::count)},
            {"registers", orNull(variant.shape.registers)},
            {"spill_store_bytes", orNull(variant.spillStoreBytes)},
            {"blocks_per_sm", variant.blocksPerSm},
            {"occupancy", variant.occupancy},
            {"time_ns", orNull(timing, &VariantTiming::timeNs)},
            {"spread_ns", orNull(timing, &VariantTiming::spreadNs)},
            {"speedup", orNull(timing, &VariantTiming::speedup)},
            {"output", variantOutputKeys.at(static_cast<std::size_t>(variant.output))},
            {"detail", textOrNull(variant.detail)},
            {"as_run_ns", orNull(timing, &VariantTiming::asRunNs)},
            {"as_run_spread_ns", orNull(timing, &VariantTiming::asRunSpreadNs)},
            {"equal_bounds", textOrNull(variant.equalBounds)},
            {"change", variantChangeJson(variant.change)},
            {"shape", std::move(shape)}};
}

JsonValue replayJson(const Replay& replay) {
    JsonValue variants = JsonValue::array();
    for (const TimedVariant& variant : replay.variants) {
        variants.push_back(variantJson(variant));
    }
    return {{"name", replay.name},
            {"recorded_ns", orNull(replay.recordedNs)},
            {"not_replayed", textOrNull(replay.notReplayed)},
            {"best", orNull(replay.best())},
            {"origin", originKey(replay.origin)},
            {"can_recompile", replay.canRecompile},
            {"has_own_bounds", replay.hasOwnBounds},
            {"capture_name", textOrNull(replay.captureName)},
            {"notes", replay.notes},
            {"variants", std::move(variants)}};
}

Replay readReplay(const JsonValue& json) {
    Replay replay{.name = wordsMember(json, "name"),
                  .origin = readReplayOrigin(json),
                  .recordedNs = optionalFigure<std::int64_t>(json, "recorded_ns", longestCallNs),
                  .notReplayed = wordsMember(json, "not_replayed"),
                  .canRecompile = flagMember(json, "can_recompile"),
                  .hasOwnBounds = flagMember(json, "has_own_bounds"),
                  .notes = textsMember(json, "notes"),
                  .captureName = optionalFileName(json, "capture_name").value_or("")};
    input_limits::check(replay.notes.size(), input_limits::replayNotes, "notes");
    const JsonValue& variants = requiredMember(json, "variants", JsonValue::value_t::array);
    input_limits::check(variants.size(), input_limits::replayVariants, "variants");
    for (const JsonValue& each : variants) {
        try {
            replay.variants.push_back(readTimedVariant(each, replay.name));
        } catch (const InputError& error) {
            throw InputError(fmt::format("variant {}: {}", replay.variants.size(), error.what()));
        }
    }
    if (!replay.variants.empty() && replay.variants.front().change.kind() != VariantKind::AsRun) {
        throw InputError("its first variant is not the launch as it ran");
    }
    return replay;
}

} // namespace warpfit
