#pragma once

#include "warpfit/device/host.hpp"
#include "warpfit/documents/scenario_file.hpp"
#include "warpfit/occupancy/verification.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/json.hpp"
#include "warpfit/support/lines.hpp"

// The documents in a text, which may hold several, and other lines. These throw InputError, also for a newer version.
namespace warpfit {

void forEachSnapshot(Lines lines, const std::function<void(Host)>& visit);
void forEachScenarioSet(Lines lines, const std::function<void(ScenarioSet)>& visit);
void forEachVerification(Lines lines, const std::function<void(VerificationRun)>& visit);

template <typename Document>
Document firstIn(std::string_view text, void (*forEach)(Lines, const std::function<void(Document)>&),
                 const std::string& kind) {
    std::optional<Document> first;
    forEach(Lines(decoded(streamOf(text))), [&first](Document document) {
        if (!first) {
            first = std::move(document);
        }
    });
    if (!first) {
        throw InputError("it is no " + kind);
    }
    return std::move(*first);
}

/// Without the GPU's UUID or serial number. `run` must outlive it.
JsonDocument verificationDocument(const VerificationRun& run);
/// The predicted, driver's and measured figures of one result.
JsonValue talliesJson(const Verification& result);
JsonValue notesJson(std::span<const Note> notes);

} // namespace warpfit
