#include "app/recorder/memory_server.hpp"

#include "app/recorder/heap_array.hpp"

#include <ctime>
#include <span>
#include <utility>

namespace warpfit::recorder {

void MemoryServer::answer(const messages::Request& request) {
    using enum messages::Request::Kind;
    switch (request.kind) {
    case Locate: locate(request.count); break;
    case Variable: findVariable(request); break;
    case Stash: reply(takeStash(request.count)); break;
    case Read: read(request); break;
    case CopyToStash: {
        const bool fits = request.offset <= m_stashBytes && request.count <= m_stashBytes - request.offset;
        reply(fits && copy(m_stash + request.offset, request.address, request.count) ? 1 : 0);
        break;
    }
    default: m_requests.abandon(); break;
    }
}

bool MemoryServer::waitForGpu(driver::Handle stream) {
    driver::Handle event = nullptr;
    if (m_cuda.eventCreate(&event, driver::eventWithoutTime) != driver::success) {
        return false;
    }
    driver::Handle context = nullptr;
    const bool coversContext = m_cuda.ctxRecordEvent != nullptr && m_cuda.ctxGetCurrent(&context) == driver::success &&
                               m_cuda.ctxRecordEvent(context, event) == driver::success;
    driver::Result result = coversContext ? driver::success : m_cuda.eventRecord(event, stream);
    const auto nowSeconds = [] {
        timespec time{};
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec;
    };
    if (const std::time_t lastSecond = nowSeconds() + messages::gpuPatienceSeconds; result == driver::success) {
        constexpr timespec nap{.tv_sec = 0, .tv_nsec = 20'000};
        while ((result = m_cuda.eventQuery(event)) == driver::notReady && nowSeconds() <= lastSecond) {
            nanosleep(&nap, nullptr);
        }
    }
    m_cuda.eventDestroy(event);
    return result == driver::success;
}

void MemoryServer::release(bool isGpuIdle) {
    if (m_stream != nullptr) {
        m_cuda.streamDestroy(std::exchange(m_stream, nullptr));
    }
    if (m_stash != 0 && isGpuIdle && currentContextId() == m_stashContextId) {
        m_cuda.memFree(std::exchange(m_stash, 0));
    }
    m_stashBytes = 0;
    std::free(std::exchange(m_buffer, nullptr));
}

void MemoryServer::locate(std::uint64_t count) {
    const HeapArray<driver::Address> addresses(count);
    const HeapArray<messages::Mapping> mappings(count);
    if (!addresses || !mappings || !m_requests.receive(addresses.get(), count * sizeof(driver::Address))) {
        m_requests.abandon();
        return;
    }
    constexpr std::array attributes{driver::memoryTypeAttribute, driver::isManagedAttribute,
                                    driver::reservedAddressAttribute, driver::reservedBytesAttribute};
    for (std::uint64_t place = 0; place < count; ++place) {
        messages::Mapping found{};
        int type = 0;
        std::array<void*, attributes.size()> values{&type, &found.isManaged, &found.reservedAddress,
                                                    &found.reservedBytes};
        const driver::Address address = addresses.get()[place];
        if (m_cuda.pointerGetAttributes(attributes.size(), attributes.data(), values.data(), address) ==
                driver::success &&
            type != 0 && m_cuda.memGetAddressRange(&found.address, &found.bytes, address) == driver::success) {
            found.isHost = type == driver::hostMemory && found.isManaged == 0 ? 1 : 0;
            mappings.get()[place] = found;
        }
    }
    m_requests.send(mappings.bytes(count));
}

void MemoryServer::findVariable(const messages::Request& request) {
    const HeapArray<char> name(request.count);
    if (!name || !m_requests.receive(name.get(), request.count)) {
        m_requests.abandon();
        return;
    }
    messages::Mapping found{};
    auto* module = reinterpret_cast<driver::Handle>(request.address); // NOLINT(performance-no-int-to-ptr)
    const bool isThere = m_cuda.moduleGetGlobal(&found.address, &found.bytes, module, name.get()) == driver::success;
    m_requests.send(bytesOf(isThere ? found : messages::Mapping{}));
}

void MemoryServer::read(const messages::Request& request) {
    if (m_buffer == nullptr) {
        m_buffer = static_cast<char*>(std::malloc(messages::mostReadBytes));
    }
    const bool isRead = m_buffer != nullptr && request.count <= messages::mostReadBytes &&
                        copy(reinterpret_cast<driver::Address>(m_buffer), request.address, request.count);
    reply(isRead ? 1 : 0);
    if (isRead) {
        m_requests.send({m_buffer, request.count});
    }
}

driver::Address MemoryServer::takeStash(std::uint64_t bytes) {
    // The program's other threads, and other programs, must not run short meanwhile.
    constexpr std::uint64_t freeBytesPerTaken = 4;
    std::size_t freeBytes = 0;
    std::size_t totalBytes = 0;
    if (m_stash != 0 || m_cuda.memGetInfo(&freeBytes, &totalBytes) != driver::success ||
        bytes > freeBytes / freeBytesPerTaken || m_cuda.memAlloc(&m_stash, bytes) != driver::success) {
        return 0;
    }
    m_stashContextId = currentContextId();
    m_stashBytes = bytes;
    return m_stash;
}

std::uint64_t MemoryServer::currentContextId() const {
    std::uint64_t id = 0;
    m_cuda.ctxGetId(nullptr, &id);
    return id;
}

bool MemoryServer::copy(driver::Address to, driver::Address from, std::uint64_t bytes) {
    return (m_stream != nullptr || m_cuda.streamCreate(&m_stream, driver::nonBlockingStream) == driver::success) &&
           m_cuda.memcpyAsync(to, from, bytes, m_stream) == driver::success &&
           m_cuda.streamSynchronize(m_stream) == driver::success;
}

} // namespace warpfit::recorder
