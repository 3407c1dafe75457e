#pragma once

#include "warpfit/support/bytes.hpp"

#include <functional>
#include <string>
#include <string_view>

namespace warpfit {

/// A static library, or a zip file such as a Python wheel.
bool isArchive(std::string_view head);

struct ArchiveVisitor {
    /// Decides by a member's first bytes and size whether it is unpacked.
    std::function<bool(std::string_view head, std::uint64_t size)> wants;
    std::function<void(const std::string& name, const Bytes& contents)> onMember;
    std::function<void(const std::string& name, const std::string& message)> onDamagedMember;
    /// Called often, with the share that has been read. It may throw to stop.
    std::function<void(double share)> onProgress;
};

/// Unpacks into memory only, never to disk. Throws InputError if the archive cannot be read to its end.
void forEachMember(const Bytes& archive, const ArchiveVisitor& visitor);

} // namespace warpfit
