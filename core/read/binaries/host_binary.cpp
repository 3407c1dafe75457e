#include "warpfit/read/binaries/host_binary.hpp"

#include "warpfit/read/binaries/elf_file.hpp"
#include "warpfit/read/binaries/fatbin.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit {

void readHostBinary(const InputFile& input, Sink& sink) {
    const ElfFile elf(input.bytes);
    // A device-linked program keeps its unlinked code too, which says nothing that the linked code does not.
    for (const std::string_view name : {".nv_fatbin", "__nv_relfatbin"}) {
        const auto* section = elf.find(name);
        if (section != nullptr && section->header.sh_type != SHT_NOBITS) {
            readFatbins(input, input.bytes.slice(section->header.sh_offset, section->header.sh_size),
                        name == ".nv_fatbin", sink);
            return;
        }
    }
}

bool isWindowsBinary(std::string_view head) {
    return head.starts_with("MZ") && contains(head, std::string_view("\0", 1));
}

void readWindowsBinary(const InputFile& input, Sink& sink) {
    sink.passOver(input.name, "it is a Windows binary; open the output of cuobjdump -res-usage for it");
}

} // namespace warpfit
