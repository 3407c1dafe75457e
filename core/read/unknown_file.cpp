#include "warpfit/read/unknown_file.hpp"

#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpfit {
namespace {

using namespace std::string_view_literals;

struct UnreadPacking {
    std::string_view magic;
    std::string_view name;
};

// clang-format off
constexpr auto unreadPackings = std::to_array<UnreadPacking>({
    // magic                  name
    {"\xFD" "7zXZ\0"sv,       "xz"},
    {"BZh"sv,                 "bzip2"},
    {"7z\xBC\xAF\x27\x1C"sv,  "7-Zip"},
    {"\x04\x22\x4D\x18"sv,    "LZ4"},
    {"Rar!\x1A\x07"sv,        "RAR"},
    {"\xED\xAB\xEE\xDB"sv,    "RPM"},
    {"hsqs"sv,                "SquashFS"},
});
// clang-format on

constexpr std::array codeExtensions{".o",   ".a",   ".so",  ".cubin", ".fatbin", ".whl",
                                    ".dll", ".exe", ".obj", ".lib",   ".pyd"};
// What else people keep in Git LFS.
constexpr std::array dataExtensions{".png", ".jpg",  ".jpeg", ".gif",  ".pdf", ".mp4", ".wav", ".safetensors", ".pt",
                                    ".pth", ".ckpt", ".gguf", ".onnx", ".npy", ".npz", ".h5",  ".parquet"};

/// "libx.so.13" has ".so".
bool hasExtensionAmong(std::span<const char* const> extensions, std::string_view name) {
    const std::filesystem::path path = lowerCase(name.substr(0, name.find_last_not_of(')') + 1));
    const std::string file = path.filename().string();
    const bool hasVersion =
        contains(file, ".so.") && file.find_first_not_of("0123456789.", file.rfind(".so.") + 3) == std::string::npos;
    return std::ranges::count(extensions, hasVersion ? ".so" : path.extension()) > 0;
}

} // namespace

void noteUnknownFile(const InputFile& input, std::string_view head, bool isText, Sink& sink) {
    std::string reason = isText ? "it is no build log, profile, GPU report or error that Warpfit knows"
                                : "it is neither a known kind of binary nor UTF-8 text";
    bool mayHideCode = (head.empty() || !isText) && hasExtensionAmong(codeExtensions, input.name);
    const auto* packing = std::ranges::find_if(
        unreadPackings, [head](const UnreadPacking& each) { return head.starts_with(each.magic); });
    if (head.empty()) {
        reason = "it is empty";
    } else if (head.starts_with("version https://git-lfs.")) {
        reason = "it is a Git LFS pointer; fetch the file with: git lfs pull";
        mayHideCode = !hasExtensionAmong(dataExtensions, input.name);
    } else if (packing != unreadPackings.end() && !(isText && isAscii(head))) {
        reason = fmt::format("it is packed with {}; unpack it first", packing->name);
        mayHideCode = true;
    }
    if (mayHideCode && !input.isChosen) {
        sink.addGap(input.name, reason);
    } else {
        sink.passOver(input.name, reason);
    }
}

} // namespace warpfit
