#include "warpfit/read/unknown_file.hpp"

#include "warpfit/support/numbers.hpp"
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

constexpr std::array codeExtensions{".o",   ".a",   ".so",  ".cubin", ".fatbin", ".whl", ".dll",
                                    ".exe", ".obj", ".lib", ".pyd",   ".zip",    ".tar", ".tgz"};
// What else people keep in Git LFS.
constexpr std::array dataExtensions{".png",         ".jpg", ".jpeg",    ".gif",  ".pdf",  ".mp4",  ".wav",
                                    ".safetensors", ".pt",  ".pth",     ".ckpt", ".gguf", ".onnx", ".npy",
                                    ".npz",         ".h5",  ".parquet", ".csv",  ".jsonl"};

/// "libx.so.13" and "libx.so.gz" have ".so".
std::string kindOfName(std::string_view name) {
    std::filesystem::path path = lowerCase(name.substr(0, name.find_last_not_of(')') + 1));
    const auto saysNothing = [](const std::string& extension) {
        return extension == ".gz" || extension == ".zst" || extension == ".lzma" ||
               (!extension.empty() && toInteger(extension.substr(1)));
    };
    while (saysNothing(path.extension().string())) {
        path.replace_extension();
    }
    return path.extension().string();
}

/// A linker script, or a 3D model.
bool isUsualText(std::string_view kind, std::string_view head) {
    return kind == ".obj" || contains(head, "INPUT") || contains(head, "GROUP");
}

} // namespace

void noteUnknownFile(const InputFile& input, std::string_view head, bool isText, Sink& sink) {
    std::string reason = isText ? "it is no build log, profile, GPU report or error that Warpfit knows"
                                : "it is neither a known kind of binary nor UTF-8 text";
    const std::string kind = kindOfName(input.name);
    bool mayHideCode =
        std::ranges::count(codeExtensions, kind) > 0 && (head.empty() || !isText || !isUsualText(kind, head));
    const auto* packing = std::ranges::find_if(
        unreadPackings, [head](const UnreadPacking& each) { return head.starts_with(each.magic); });
    if (head.empty()) {
        reason = "it is empty";
    } else if (head.starts_with("version https://git-lfs.")) {
        reason = "it is a Git LFS pointer; fetch the file with: git lfs pull";
        mayHideCode = std::ranges::count(dataExtensions, kind) == 0;
    } else if (kind == ".sqlite-wal" && input.nesting > 0) {
        reason = "it holds rows of the database beside it; unpack the two, and open that";
        mayHideCode = true;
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
