#include "warpfit/device/host.hpp"

#include <algorithm>
#include <filesystem>

namespace warpfit {

std::string Host::label() const {
    return name.value_or(std::filesystem::path(file).filename().string());
}

const Device* Host::parentOf(const Device& slice) const {
    // nvidia-smi -L gives no address.
    const std::string_view key = slice.get("pci_address") ? "pci_address" : "nvml_index";
    const auto place = isMigSlice(slice) ? slice.text(key) : std::nullopt;
    const auto found = std::ranges::find_if(
        devices, [&](const Device& device) { return place && !isMigSlice(device) && device.text(key) == place; });
    return found == devices.end() ? nullptr : &*found;
}

bool Host::tellsOfGpus() const {
    return !devices.empty() || !boards.empty() || (driverProblem && driverProblem->cause == GpuProblemCause::NoAnswer);
}

const Board* Host::board(int ordinal) const {
    const auto found = std::ranges::find(boards, ordinal, &Board::ordinal);
    return found != boards.end() ? &*found : nullptr;
}

const Board* Host::boardHolding(const Device& device) const {
    const Board own = boardOf(device);
    const auto found = std::ranges::find_if(
        boards, [&](const Board& each) { return isSameBoard(each, own).value_or(device.ordinal() == each.ordinal); });
    return found != boards.end() ? &*found : nullptr;
}

Host Host::withBoards() const {
    Host copy = *this;
    if (!boards.empty()) {
        return copy;
    }
    for (const Device& device : devices) {
        if (parentOf(device) != nullptr) {
            continue;
        }
        Board& board = copy.boards.emplace_back(boardOf(device));
        if (const auto ordinal = device.ordinal(); ordinal && !board.has(Fact::Index)) {
            board.facts[Fact::Index] = *ordinal;
        }
        for (const Device& slice : devices) {
            if (parentOf(slice) == &device) {
                board.slices.push_back(sliceProfile(slice));
            }
        }
    }
    numberBoards(copy.boards);
    return copy;
}

Host Host::anonymous() const {
    Host copy = *this;
    copy.name.reset();
    for (Device& device : copy.devices) {
        for (const char* key : {"uuid", "luid", "serial_number"}) {
            device.remove(key);
        }
    }
    for (Board& each : copy.boards) {
        each.facts.erase(Fact::Uuid);
        each.facts.erase(Fact::SerialNumber);
    }
    return copy;
}

Visibility visibilityOf(const Device& device) {
    return static_cast<Visibility>(std::clamp<std::int64_t>(device.number("cuda_visibility").value_or(0), 0,
                                                            static_cast<int>(Visibility::Unavailable)));
}

bool isMigSlice(const Device& device) {
    return device.number("mig_slice") == 1;
}

} // namespace warpfit
