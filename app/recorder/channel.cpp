#include "app/recorder/channel.hpp"

#include "warpfit/record/socket_address.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace warpfit::recorder {

Channel::Batch::Batch(Channel& channel) : m_channel(channel) {
    pthread_mutex_lock(&m_channel.m_mutex);
}

Channel::Batch::~Batch() {
    m_channel.flush();
    pthread_mutex_unlock(&m_channel.m_mutex);
}

std::uint32_t Channel::Batch::slotFor(const char* symbol) {
    // CUPTI keeps one copy of each symbol, so its address spreads them well.
    const auto slot = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(symbol) * 0x9E3779B97F4A7C15 >> 32U) %
                      messages::nameSlots;
    char*& known = m_channel.m_symbols[slot];
    if (known == nullptr || std::strcmp(known, symbol) != 0) {
        std::free(known);
        known = strdup(symbol);
        putValue(messages::Kind::Name, slot, symbol);
    }
    return slot;
}

bool Channel::connect(const char* name, int patienceSeconds) {
    const timeval patience{.tv_sec = patienceSeconds, .tv_usec = 0};
    const int first = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // A program that has closed a standard stream must not print into this.
    const int descriptor = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(first);
    const sockaddr_un address = abstractAddress(name);
    struct stat status{};
    if (setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
        ::connect(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        (geteuid() != 0 && !hasTrustedPeer(descriptor)) || fstat(descriptor, &status) != 0) {
        close(descriptor);
        return false;
    }
    m_inode = status.st_ino;
    m_socket = descriptor;
    return true;
}

bool Channel::isOpen() const {
    // A program that closes all descriptors may have opened something else under this number.
    struct stat status{};
    return m_socket != 0 && fstat(m_socket, &status) == 0 && S_ISSOCK(status.st_mode) && status.st_ino == m_inode;
}

bool Channel::isWanted() {
    char ignored = 0;
    return isOpen() && recv(m_socket, &ignored, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN;
}

void Channel::abandon() {
    if (isOpen()) {
        close(m_socket);
    }
    m_socket = 0;
    m_mutex = PTHREAD_MUTEX_INITIALIZER;
}

void Channel::putLater(messages::Kind kind, std::initializer_list<std::string_view> parts) {
    pthread_mutex_lock(&m_mutex);
    put(kind, parts);
    pthread_mutex_unlock(&m_mutex);
}

void Channel::put(messages::Kind kind, std::initializer_list<std::string_view> parts) {
    std::size_t bytes = 0;
    for (const std::string_view part : parts) {
        bytes += part.size();
    }
    if (bytes <= UINT32_MAX) {
        append(bytesOf(messages::Header{kind, static_cast<std::uint32_t>(bytes)}));
        for (const std::string_view part : parts) {
            append(part);
        }
    }
}

void Channel::append(std::string_view bytes) {
    if (m_pendingBytes + bytes.size() > m_pending.size()) {
        flush();
    }
    if (bytes.size() > m_pending.size()) {
        send(bytes);
    } else if (!bytes.empty()) {
        std::memcpy(&m_pending[m_pendingBytes], bytes.data(), bytes.size());
        m_pendingBytes += bytes.size();
    }
}

void Channel::flush() {
    send({m_pending.data(), m_pendingBytes});
    m_pendingBytes = 0;
}

void Channel::send(std::string_view bytes) {
    while (!bytes.empty() && isOpen()) {
        const ssize_t count = ::send(m_socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count > 0) {
            bytes.remove_prefix(count);
        } else if (errno != EINTR) {
            close(m_socket.exchange(0));
        }
    }
}

bool Channel::receive(void* bytes, std::size_t count) {
    for (auto* next = static_cast<char*>(bytes); count > 0 && isOpen();) {
        const ssize_t received = recv(m_socket, next, count, 0);
        if (received > 0) {
            next += received;
            count -= received;
        } else if (received == 0 || errno != EINTR) {
            close(m_socket.exchange(0));
        }
    }
    return count == 0;
}

} // namespace warpfit::recorder
