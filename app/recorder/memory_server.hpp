#pragma once

#include "app/recorder/channel.hpp"
#include "app/recorder/driver.hpp"
#include "warpfit/record/capture_messages.hpp"

namespace warpfit::recorder {

/// Answers the collector's requests for the GPU's memory. It only reads what is the program's. One thread at a time may
/// use it.
class MemoryServer {
public:
    constexpr MemoryServer(const driver::Library& cuda, Channel& requests) : m_cuda(cuda), m_requests(requests) {}

    /// Any request but Done, Watch and Wait.
    void answer(const messages::Request& request);

    /// For all of the context's work, or with an old driver for that of the stream. False after gpuPatienceSeconds: a
    /// kernel may be waiting for one that the program has yet to launch.
    bool waitForGpu(driver::Handle stream);

    /// Gives back what it took. The stash waits for a later call unless the GPU is idle, since freeing it would block.
    void release(bool isGpuIdle);

private:
    void locate(std::uint64_t count);
    void findVariable(const messages::Request& request);
    void read(const messages::Request& request);
    driver::Address takeStash(std::uint64_t bytes);
    [[nodiscard]] std::uint64_t currentContextId() const;
    bool copy(driver::Address to, driver::Address from, std::uint64_t bytes);
    void reply(std::uint64_t number) { m_requests.send(bytesOf(number)); }

    const driver::Library& m_cuda;
    Channel& m_requests;
    driver::Handle m_stream = nullptr;
    driver::Address m_stash = 0;
    std::uint64_t m_stashBytes = 0;
    std::uint64_t m_stashContextId = 0; ///< In any other, its address may be the program's.
    char* m_buffer = nullptr;
};

} // namespace warpfit::recorder
