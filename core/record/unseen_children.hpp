#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <set>
#include <string_view>

namespace warpfit {

/// Finds the processes below `ancestor` that have loaded the driver without the recorder's variables, as after `env
/// -i`.
class UnseenChildren {
public:
    explicit UnseenChildren(pid_t ancestor) : m_ancestor(ancestor) {}

    void look();
    [[nodiscard]] std::int64_t count() const { return std::ssize(m_unseen); }

private:
    bool isDescendant(pid_t process);

    pid_t m_ancestor;
    /// Remembered, since a process loses its parent when that ends.
    std::map<pid_t, bool> m_descendsByProcess;
    std::set<pid_t> m_unseen;
};

/// Whether a process that knows the socket still runs, and so may yet start CUDA.
bool mayStillConnect(std::string_view socketName);

} // namespace warpfit
