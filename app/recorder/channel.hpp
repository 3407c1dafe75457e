#pragma once

#include "warpfit/record/messages.hpp"

#include <pthread.h>
#include <sys/types.h>

#include <atomic>
#include <string_view>

namespace warpfit::recorder {

/// The way to the collector. Once anything goes wrong it drops all messages, so that the program goes on.
class Channel {
public:
    /// Holds the channel for one thread, and sends what was put when it ends.
    class Batch {
    public:
        explicit Batch(Channel& channel);
        ~Batch();
        Batch(const Batch&) = delete;
        Batch& operator=(const Batch&) = delete;

        void put(messages::Kind kind, std::string_view text = {}) { m_channel.put(kind, {}, text); }
        template <typename Fixed>
        void putValue(messages::Kind kind, const Fixed& fixed, std::string_view text = {}) {
            m_channel.put(kind, {reinterpret_cast<const char*>(&fixed), sizeof fixed}, text);
        }
        /// The slot that stands for the symbol, which is sent if it is not there yet.
        std::uint32_t slotFor(const char* symbol);

    private:
        Channel& m_channel;
    };

    bool connect(const char* name);
    /// False once the collector has gone, or has said that it has enough.
    bool isWanted();
    /// For a forked child, whose copy would keep the collector waiting.
    void abandon();

private:
    void put(messages::Kind kind, std::string_view fixed, std::string_view text);
    void append(std::string_view bytes);
    void flush();
    void send(std::string_view bytes);
    [[nodiscard]] bool isOpen() const;

    pthread_mutex_t m_mutex = PTHREAD_MUTEX_INITIALIZER;
    std::atomic<int> m_socket = 0; ///< Above the standard streams while it is open.
    ino_t m_inode = 0;
    std::size_t m_pendingBytes = 0;
    std::array<char, 65536> m_pending{};
    std::array<char*, messages::nameSlots> m_symbols{};
};

} // namespace warpfit::recorder
