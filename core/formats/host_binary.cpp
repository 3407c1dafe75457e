#include "warpfit/formats/host_binary.hpp"

#include "warpfit/formats/elf_file.hpp"

namespace warpfit {

std::optional<FatbinSection> fatbinSection(const Bytes& file) {
    const ElfFile elf(file);
    // A device-linked program keeps its unlinked code too, which says nothing that the linked code does not.
    for (const std::string_view name : {".nv_fatbin", "__nv_relfatbin"}) {
        const auto* section = elf.find(name);
        if (section != nullptr && section->header.sh_type != SHT_NOBITS) {
            return FatbinSection{file.slice(section->header.sh_offset, section->header.sh_size), name == ".nv_fatbin"};
        }
    }
    return std::nullopt;
}

} // namespace warpfit
