#pragma once

#include "warpfit/record/messages.hpp"

#include <pthread.h>
#include <sys/types.h>

#include <atomic>
#include <initializer_list>
#include <string_view>

namespace warpfit::recorder {

template <typename Fixed>
std::string_view bytesOf(const Fixed& first, std::size_t count = 1) {
    return {reinterpret_cast<const char*>(&first), count * sizeof first};
}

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

        void put(messages::Kind kind, std::string_view text = {}) { m_channel.put(kind, {text}); }
        template <typename Fixed>
        void putValue(messages::Kind kind, const Fixed& fixed, std::string_view text = {}) {
            m_channel.put(kind, {bytesOf(fixed), text});
        }
        /// A message whose parts lie apart.
        void putParts(messages::Kind kind, std::initializer_list<std::string_view> parts) {
            m_channel.put(kind, parts);
        }
        /// The slot that stands for the symbol, which is sent if it is not there yet.
        std::uint32_t slotFor(const char* symbol);

    private:
        Channel& m_channel;
    };

    /// `patienceSeconds` is the longest that a collector which has hung can hold the program up, and only once.
    bool connect(const char* name, int patienceSeconds);
    /// False once the collector has gone, or has said that it has enough.
    bool isWanted();
    /// For a forked child, whose copy would keep the collector waiting.
    void abandon();

    /// It goes with the next Batch, so that it costs no system call.
    void putLater(messages::Kind kind, std::initializer_list<std::string_view> parts);

    // For a channel that one thread has to itself.
    void send(std::string_view bytes);
    /// False, and the channel closes, unless all of them come in time.
    bool receive(void* bytes, std::size_t count);

private:
    void put(messages::Kind kind, std::initializer_list<std::string_view> parts);
    void append(std::string_view bytes);
    void flush();
    [[nodiscard]] bool isOpen() const;

    pthread_mutex_t m_mutex = PTHREAD_MUTEX_INITIALIZER;
    std::atomic<int> m_socket = 0; ///< Above the standard streams while it is open.
    ino_t m_inode = 0;
    std::size_t m_pendingBytes = 0;
    std::array<char, 65536> m_pending{};
    std::array<char*, messages::nameSlots> m_symbols{};
};

} // namespace warpfit::recorder
