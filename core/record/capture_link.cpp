#include "warpfit/record/capture_link.hpp"

#include "warpfit/support/error.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <cerrno>

namespace warpfit {
namespace {

using RequestKind = messages::Request::Kind;

constexpr const char* lostProgram = "the program ended while it was being captured";
constexpr const char* unreadableMemory = "the driver would not copy some of its memory";

} // namespace

void CaptureLink::send(const messages::Request& request, std::span<const std::byte> more) const {
    for (std::span<const std::byte> bytes : {std::span<const std::byte>(std::as_bytes(std::span(&request, 1))), more}) {
        while (!bytes.empty()) {
            const ssize_t count = ::send(m_socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (count < 0 && errno != EINTR) {
                throw InputError(lostProgram);
            }
            bytes = bytes.subspan(std::max<ssize_t>(0, count));
        }
    }
}

void CaptureLink::receive(std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = recv(m_socket, bytes.data(), bytes.size(), MSG_WAITALL);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            throw InputError(lostProgram);
        }
        bytes = bytes.subspan(std::max<ssize_t>(0, count));
    }
}

std::uint64_t CaptureLink::numberFor(const messages::Request& request) const {
    send(request);
    std::uint64_t number = 0;
    receive(std::as_writable_bytes(std::span(&number, 1)));
    return number;
}

void CaptureLink::finish(std::uint64_t launchesUntilNextOffer) const {
    const messages::Request request{RequestKind::Done, launchesUntilNextOffer};
    ::send(m_socket, &request, sizeof request, MSG_NOSIGNAL);
}

void CaptureLink::watch() const {
    const messages::Request request{RequestKind::Watch};
    ::send(m_socket, &request, sizeof request, MSG_NOSIGNAL);
}

void CaptureLink::waitForGpu() const {
    if (numberFor({RequestKind::Wait}) == 0) {
        throw InputError(
            fmt::format("the GPU's earlier work failed, or did not end within {} s", messages::gpuPatienceSeconds));
    }
}

std::vector<messages::Mapping> CaptureLink::locate(std::span<const std::uint64_t> addresses) const {
    std::vector<messages::Mapping> mappings(addresses.size());
    if (!addresses.empty()) {
        send({RequestKind::Locate, addresses.size()}, std::as_bytes(addresses));
        receive(std::as_writable_bytes(std::span(mappings)));
    }
    return mappings;
}

messages::Mapping CaptureLink::findVariable(std::uint64_t module, const std::string& name) const {
    send({RequestKind::Variable, name.size(), module}, std::as_bytes(std::span(name)));
    messages::Mapping mapping{};
    receive(std::as_writable_bytes(std::span(&mapping, 1)));
    return mapping;
}

std::uint64_t CaptureLink::takeStash(std::uint64_t bytes) const {
    return numberFor({RequestKind::Stash, bytes});
}

void CaptureLink::copyToStash(std::uint64_t address, std::uint64_t bytes, std::uint64_t offset) const {
    if (numberFor({RequestKind::CopyToStash, bytes, address, offset}) == 0) {
        throw InputError(unreadableMemory);
    }
}

void CaptureLink::read(std::uint64_t address, std::span<char> bytes) const {
    if (numberFor({RequestKind::Read, bytes.size(), address}) == 0) {
        throw InputError(unreadableMemory);
    }
    receive(std::as_writable_bytes(bytes));
}

} // namespace warpfit
