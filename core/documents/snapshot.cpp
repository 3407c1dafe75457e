#include "warpfit/documents/snapshot.hpp"

#include "warpfit/documents/device_json.hpp"
#include "warpfit/documents/document_streams.hpp"
#include "warpfit/documents/machine_json.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

constexpr int snapshotVersion = 2;

std::optional<std::string> optionalText(const JsonValue& object, const std::string& key) {
    return hasMember(object, key) ? std::optional(textMember(object, key)) : std::nullopt;
}

PeerAccess readPeer(const JsonValue& json) {
    return {ordinalMember(json, "from"), ordinalMember(json, "to"),
            requiredMember(json, "possible", JsonValue::value_t::boolean).get<bool>()};
}

Host readHost(const JsonValue& document) {
    checkFormatVersion(document, snapshotVersion);
    Host host{optionalText(document, "host_name"), optionalText(document, "taken_at")};
    const JsonValue& devices = requiredMember(document, "devices", JsonValue::value_t::array);
    input_limits::check(devices.size(), input_limits::devicesPerFile, "devices");
    for (const JsonValue& device : devices) {
        try {
            host.devices.push_back(readSavedDevice(device));
        } catch (const InputError& error) {
            throw InputError(fmt::format("device {}: {}", host.devices.size(), error.what()));
        }
    }
    if (integerMember(document, "format_version") > 1) {
        readMachine(document, host);
    }
    if (!host.tellsOfGpus()) {
        throw InputError("the snapshot has no devices");
    }
    if (hasMember(document, "peer_access")) {
        for (const JsonValue& peer : requiredMember(document, "peer_access", JsonValue::value_t::array)) {
            host.peers.push_back(readPeer(peer));
        }
    }
    return host;
}

} // namespace

std::string writeSnapshot(const Host& host) {
    JsonValue devices = JsonValue::array();
    for (const Device& device : host.devices) {
        devices.push_back(savedDeviceJson(device));
    }
    JsonValue peers = JsonValue::array();
    for (const PeerAccess& peer : host.peers) {
        peers.push_back({{"from", peer.from}, {"to", peer.to}, {"possible", peer.isPossible}});
    }
    JsonValue document{{"format", snapshotFormat},       {"format_version", snapshotVersion},
                       {"host_name", orNull(host.name)}, {"taken_at", orNull(host.takenAt)},
                       {"devices", std::move(devices)},  {"peer_access", std::move(peers)}};
    document.update(machineJson(host));
    return documentText({std::move(document)});
}

void forEachSnapshot(Lines lines, const std::function<void(Host)>& visit) {
    forEachJsonObject(std::move(lines), {"format", std::string(snapshotFormat)},
                      [&visit](const JsonValue& document) { visit(readHost(document)); });
}

Host readSnapshot(std::string_view text) {
    return firstIn<Host>(text, forEachSnapshot, "snapshot");
}

} // namespace warpfit
