#pragma once

#include "warpfit/support/lines.hpp"

#include <filesystem>

namespace warpfit {

/// One file, member of an archive or paste. A reader can go through it as often as it needs to.
struct InputFile {
    std::string name; ///< For messages: "a.whl(b.so)".
    Bytes bytes = Bytes();
    std::filesystem::path path; ///< Empty unless it is a file of its own.
    bool isChosen = true;       ///< The user named it, and not only its folder or archive.
    int nesting = 0;            ///< The archives around it.
    /// Takes the share that has been read, from any thread. It may throw to stop.
    std::function<void(double)> onProgress = [](double) {};

    /// By gzip or zstd.
    [[nodiscard]] bool isPacked() const;
    /// The bytes, unpacked.
    [[nodiscard]] Stream stream() const;
    /// Unpacked and decoded, within the limits on text.
    [[nodiscard]] Stream text() const;
    [[nodiscard]] Lines lines() const { return Lines(text()); }
};

} // namespace warpfit
