#include "warpfit/support/stream.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

namespace warpfit {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t pieceBytes = 64 * kibibyte;

struct Encoding {
    std::string_view mark;
    const char* name;
    std::size_t unitBytes;
};

constexpr auto encodings = std::to_array<Encoding>({
    {"\xFF\xFE\0\0"sv, "UTF-32LE", 4},
    {"\0\0\xFE\xFF"sv, "UTF-32BE", 4},
    {"\xFF\xFE", "UTF-16LE", 2},
    {"\xFE\xFF", "UTF-16BE", 2},
    {"\xEF\xBB\xBF", "UTF-8", 1},
    {"", "UTF-8", 1},
});

class Decoder {
public:
    explicit Decoder(Stream bytes) : m_bytes(std::move(bytes)) {}

    std::string_view operator()() {
        m_text.clear();
        while (m_text.empty()) {
            std::string_view piece = m_bytes();
            if (piece.empty()) {
                return std::exchange(m_left, {}).empty() ? "" : "\uFFFD";
            }
            if (!m_converter) {
                start(piece);
            }
            if (m_unitBytes == 1 && m_left.empty() && !piece.empty() && isAscii(piece)) {
                return piece;
            }
            convert(m_left.append(piece));
        }
        return m_text;
    }

private:
    void start(std::string_view& first) {
        const Encoding& encoding =
            *std::ranges::find_if(encodings, [first](const Encoding& each) { return first.starts_with(each.mark); });
        first.remove_prefix(encoding.mark.size());
        m_unitBytes = encoding.unitBytes;
        iconv_t converter = iconv_open("UTF-8", encoding.name);
        if (reinterpret_cast<std::intptr_t>(converter) == -1) {
            throw InputError(std::string("this system cannot decode ") + encoding.name);
        }
        m_converter = {converter, iconv_close};
    }

    /// Leaves a character that the piece cuts in two in `bytes`.
    void convert(std::string& bytes) {
        m_text.resize(3 * bytes.size());
        char* in = bytes.data();
        char* out = m_text.data();
        std::size_t inLeft = bytes.size();
        std::size_t outLeft = m_text.size();
        while (iconv(m_converter.get(), &in, &inLeft, &out, &outLeft) != 0 && errno == EILSEQ) {
            out = std::ranges::copy("\uFFFD"sv, out).out;
            outLeft -= "\uFFFD"sv.size();
            in += m_unitBytes;
            inLeft -= m_unitBytes;
        }
        m_text.resize(m_text.size() - outLeft);
        bytes.erase(0, bytes.size() - inLeft);
    }

    Stream m_bytes;
    std::shared_ptr<void> m_converter;
    std::size_t m_unitBytes = 1;
    std::string m_left;
    std::string m_text;
};

} // namespace

Stream streamOf(std::string_view bytes) {
    return [bytes]() mutable {
        const std::string_view piece = bytes.substr(0, pieceBytes);
        bytes.remove_prefix(piece.size());
        return piece;
    };
}

Stream streamOf(Bytes bytes, std::function<void(double)> onProgress) {
    return [bytes = std::move(bytes), onProgress = std::move(onProgress), buffer = std::string(),
            offset = std::uint64_t{0}]() mutable {
        if (onProgress && offset < bytes.size()) {
            onProgress(static_cast<double>(offset) / static_cast<double>(bytes.size()));
        }
        const Bytes piece = bytes.slice(offset, std::min<std::uint64_t>(pieceBytes, bytes.size() - offset));
        offset += piece.size();
        return piece.view(buffer);
    };
}

Stream limited(Stream stream, std::int64_t limitBytes, std::string_view things) {
    return [stream = std::move(stream), limitBytes, things, total = std::uint64_t{0}]() mutable {
        const std::string_view piece = stream();
        input_limits::check(total += piece.size(), limitBytes, things);
        return piece;
    };
}

Stream decoded(Stream bytes) {
    return Decoder(std::move(bytes));
}

std::string readAll(const Stream& stream, std::size_t expectedBytes) {
    std::string all;
    all.reserve(expectedBytes);
    for (std::string_view piece = stream(); !piece.empty(); piece = stream()) {
        all += piece;
    }
    return all;
}

} // namespace warpfit
