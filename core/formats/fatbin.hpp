#pragma once

#include "warpfit/kernel/target.hpp"
#include "warpfit/support/bytes.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

struct ZSTD_DCtx_s;

namespace warpfit {

/// One piece of a fatbin, still packed.
struct FatbinEntry {
    enum class Kind : std::uint8_t { Cubin, Ptx, Lto, Other };
    enum class Packing : std::uint8_t { Plain, Lz4, Zstd };

    Kind kind = Kind::Cubin;
    Packing packing = Packing::Plain;
    Target target;
    Bytes payload;
    std::uint64_t unpackedBytes = 0;
};

bool isFatbin(std::string_view head);

/// Walks the fatbins that lie one after another in a file or section, reading only their headers. A damaged one
/// goes to `onError`, and the walk goes on at the next.
void forEachFatbin(const Bytes& bytes, const std::function<void(std::vector<FatbinEntry>)>& onFatbin,
                   const std::function<void(const std::string&)>& onError);

/// Unpacks entries into a buffer that it reuses. Each thread needs its own.
class Unpacker {
public:
    Unpacker();

    /// Valid until the next call. Throws InputError.
    std::string_view unpack(const FatbinEntry& entry);

private:
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> m_zstd;
    std::string m_packed;
    std::unique_ptr<char[]> m_unpacked; ///< Not a string, whose zeroing would touch a falsely claimed size.
    std::uint64_t m_capacity = 0;
};

} // namespace warpfit
