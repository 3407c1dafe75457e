#include "warpfit/read/binaries/elf_file.hpp"
#include "warpfit/read/binaries/fatbin.hpp"
#include "warpfit/read/readers.hpp"

namespace warpfit {

void readHostBinary(const InputFile& input, Sink& sink) {
    const ElfFile elf(input.bytes);
    for (const FatbinSection& kind : fatbinSections) {
        const auto* section = elf.find(kind.name);
        if (section != nullptr && section->header.sh_type != SHT_NOBITS) {
            readFatbins(input, input.bytes.slice(section->header.sh_offset, section->header.sh_size),
                        kind.isLoadedAsItIs, sink);
            return;
        }
    }
}

} // namespace warpfit
