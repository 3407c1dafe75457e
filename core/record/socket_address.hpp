#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>

namespace warpfit {

/// In the abstract namespace, which needs no disk and leaves nothing behind.
inline sockaddr_un abstractAddress(const char* name) {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    std::strncpy(&address.sun_path[1], name, sizeof address.sun_path - 2);
    return address;
}

/// With a process of 0 if it is unknown.
inline ucred peerOf(int socket) {
    ucred peer{.pid = 0, .uid = static_cast<uid_t>(-1), .gid = 0};
    socklen_t size = sizeof peer;
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    return peer;
}

/// An abstract socket is open to every user.
inline bool hasTrustedPeer(int socket) {
    const uid_t user = peerOf(socket).uid;
    return user == geteuid() || user == 0;
}

} // namespace warpfit
