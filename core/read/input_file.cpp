#include "warpfit/read/input_file.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"

#include <fmt/format.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

namespace warpfit {
namespace {

constexpr std::string_view gzipMagic = "\x1F\x8B\x08";
constexpr std::string_view zstdMagic = "\x28\xB5\x2F\xFD";

enum class Step : std::uint8_t { More, End, Damaged };

/// Unpacks some of `packed` into `out`, and takes what it used off the one and what it did not off the other.
using Codec = std::function<Step(std::string_view& packed, std::string& out)>;

Codec gzipCodec() {
    const std::shared_ptr<z_stream> state(new z_stream{}, [](z_stream* each) {
        inflateEnd(each);
        delete each;
    });
    inflateInit2(state.get(), 16 + MAX_WBITS);
    return [state](std::string_view& packed, std::string& out) {
        state->next_in = reinterpret_cast<const Bytef*>(packed.data());
        state->avail_in = static_cast<uInt>(packed.size());
        state->next_out = reinterpret_cast<Bytef*>(out.data());
        state->avail_out = static_cast<uInt>(out.size());
        const int status = inflate(state.get(), Z_NO_FLUSH);
        packed.remove_prefix(packed.size() - state->avail_in);
        out.erase(out.size() - state->avail_out);
        if (status == Z_STREAM_END) {
            // Joined files are one stream after another.
            inflateReset(state.get());
            return Step::End;
        }
        return status == Z_OK || status == Z_BUF_ERROR ? Step::More : Step::Damaged;
    };
}

Codec zstdCodec() {
    return [state = std::shared_ptr<ZSTD_DCtx>(ZSTD_createDCtx(), ZSTD_freeDCtx)](std::string_view& packed,
                                                                                  std::string& out) {
        ZSTD_inBuffer from{packed.data(), packed.size(), 0};
        ZSTD_outBuffer to{out.data(), out.size(), 0};
        const std::size_t status = ZSTD_decompressStream(state.get(), &to, &from);
        packed.remove_prefix(from.pos);
        out.resize(to.pos);
        if (ZSTD_isError(status) != 0) {
            return Step::Damaged;
        }
        return status == 0 ? Step::End : Step::More;
    };
}

/// Not libarchive's filters: they ignore gzip's checksum, and drop the last data before a cut.
Stream unpacked(Stream source, Codec codec, std::string_view kind, std::function<void()> onPiece) {
    constexpr std::size_t pieceBytes = 256 * kibibyte;
    return [source = std::move(source), codec = std::move(codec), kind, onPiece = std::move(onPiece),
            packed = std::string_view(), out = std::string(), step = Step::More]() mutable -> std::string_view {
        while (step != Step::Damaged) {
            onPiece();
            if (packed.empty()) {
                packed = source();
            }
            const bool isAtEnd = packed.empty();
            if (isAtEnd && step == Step::End) {
                return {};
            }
            out.resize(pieceBytes);
            step = codec(packed, out);
            if (!out.empty()) {
                return out;
            }
            if (isAtEnd && step == Step::More) {
                throw InputError(fmt::format("it is cut short: its {} data ends early", kind));
            }
        }
        throw InputError(fmt::format("it is corrupt: its {} data does not unpack", kind));
    };
}

} // namespace

bool InputFile::isPacked() const {
    const std::string head = bytes.peek(0, zstdMagic.size());
    return head.starts_with(gzipMagic) || head == zstdMagic;
}

Stream InputFile::stream() const {
    Stream stored = streamOf(bytes, onProgress);
    if (!isPacked()) {
        return stored;
    }
    // A few packed bytes can take long, and a stop must get through.
    const auto onPiece = [report = onProgress] { report(0); };
    if (bytes.peek(0, gzipMagic.size()) == gzipMagic) {
        return unpacked(std::move(stored), gzipCodec(), "gzip", onPiece);
    }
    return unpacked(std::move(stored), zstdCodec(), "zstd", onPiece);
}

Stream InputFile::text() const {
    if (isPacked()) {
        return decoded(limited(stream(), input_limits::packedTextBytes, "bytes of packed text; unpack it first"));
    }
    input_limits::check(bytes.size(), input_limits::textBytes, "bytes of text");
    return decoded(stream());
}

} // namespace warpfit
