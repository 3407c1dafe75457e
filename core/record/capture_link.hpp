#pragma once

#include "warpfit/record/capture_messages.hpp"

#include <span>
#include <string>
#include <vector>

namespace warpfit {

/// Asks a process that has offered work for its GPU's memory. Calls throw InputError, with a phrase for the user.
class CaptureLink {
public:
    /// It does not own the socket.
    explicit CaptureLink(int socket) : m_socket(socket) {}

    /// These two let the process go on, and never throw.
    void finish(std::uint64_t launchesUntilNextOffer) const;
    void watch() const;

    void waitForGpu() const;
    [[nodiscard]] std::vector<messages::Mapping> locate(std::span<const std::uint64_t> addresses) const;
    [[nodiscard]] messages::Mapping findVariable(std::uint64_t module, const std::string& name) const;
    /// 0 where the GPU has no room to spare.
    [[nodiscard]] std::uint64_t takeStash(std::uint64_t bytes) const;
    void copyToStash(std::uint64_t address, std::uint64_t bytes, std::uint64_t offset) const;
    /// At most messages::mostReadBytes.
    void read(std::uint64_t address, std::span<char> bytes) const;

private:
    void send(const messages::Request& request, std::span<const std::byte> more = {}) const;
    void receive(std::span<std::byte> bytes) const;
    [[nodiscard]] std::uint64_t numberFor(const messages::Request& request) const;

    int m_socket;
};

} // namespace warpfit
