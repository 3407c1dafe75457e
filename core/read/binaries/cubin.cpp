#include "warpfit/read/binaries/cubin.hpp"

#include "warpfit/read/binaries/elf_file.hpp"
#include "warpfit/read/binaries/loose_code.hpp"
#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

#include <limits>
#include <memory_resource>
#include <unordered_map>

namespace warpfit {
namespace {

// NVIDIA does not document this layout. The ids are those that `cuobjdump -elf` prints as EIATTR_*.
enum Attribute : std::uint8_t {
    MaxThreads = 0x05,
    RequiredThreads = 0x10,
    MinStackSize = 0x12,
    RegisterCount = 0x2F,
    BlocksPerCluster = 0x3D,
    VirtualResourceCount = 0x4A,
    BarrierCount = 0x4C,
    TensorMemoryOneBlock = 0x51,
    TensorMemoryTwoBlocks = 0x52,
};
constexpr std::uint8_t exactTargetCompatAttribute = 0x09;
constexpr std::uint64_t sizedRecordFormat = 4;
constexpr std::uint64_t kernelSymbolFlag = 0x10;
constexpr std::uint64_t unknownStack = 0xFFFFFFFF;
constexpr int newestAbi = 8;

/// A record is a format, an id and two bytes, which are either its value or the size of the value that follows.
template <typename Visit>
void forEachRecord(std::string_view records, const Visit& visit) {
    while (!records.empty()) {
        const bool sized = integerAt(records, 0, 1) == sizedRecordFormat;
        const std::size_t size = 4 + (sized ? integerAt(records, 2, 2) : 0);
        if (size > records.size()) {
            throw InputError("it is truncated or corrupt: an attribute lies past the end of its section");
        }
        visit(static_cast<std::uint8_t>(records[1]), sized ? records.substr(4, size - 4) : records.substr(2, 2));
        records.remove_prefix(size);
    }
}

int saturated(std::uint64_t value) {
    return static_cast<int>(std::min<std::uint64_t>(value, std::numeric_limits<int>::max()));
}

Extent extentIn(std::string_view value) {
    // Small enough that the product cannot overflow; validate() refuses it anyway.
    const auto size = [value](std::size_t at) { return std::min(saturated(integerAt(value, at, 4)), 1 << 20); };
    return {size(0), size(4), size(8)};
}

Target targetOf(const ElfFile& elf) {
    const int abi = elf.header().e_ident[EI_ABIVERSION];
    const unsigned flags = elf.header().e_flags;
    if (abi > newestAbi) {
        throw InputError(fmt::format("its cubin has ABI version {}, and this Warpfit reads up to {}", abi, newestAbi));
    }
    Target target = Target::fromNumber(static_cast<int>((abi == newestAbi ? flags >> 8U : flags) & 0xFFU));
    bool exact = (flags & (abi == newestAbi ? 0x8U : 0x800U)) != 0;
    if (const auto* compat = elf.find(".nv.compat")) {
        forEachRecord(ElfFile::contents(*compat), [&exact](std::uint8_t id, std::string_view value) {
            exact = exact || (id == exactTargetCompatAttribute && integerAt(value, 0, 1) != 0);
        });
    }
    // A family target shows only in the recorded command line.
    const auto* toolNote = elf.find(".note.nv.tkinfo");
    if (exact) {
        target.variant = Target::Variant::Exact;
    } else if (toolNote != nullptr && contains(ElfFile::contents(*toolNote), target.toString() + 'f')) {
        target.variant = Target::Variant::Family;
    }
    return target;
}

void readKernelAttributes(std::string_view records, Kernel& kernel) {
    forEachRecord(records, [&kernel](std::uint8_t id, std::string_view value) {
        switch (id) {
        case MaxThreads: kernel.launchBoundThreads = saturated(extentIn(value).count()); break;
        case RequiredThreads:
            kernel.requiredThreads = extentIn(value);
            kernel.launchBoundThreads = saturated(extentIn(value).count());
            break;
        case BlocksPerCluster: kernel.cluster = extentIn(value); break;
        case BarrierCount: kernel.barriers = saturated(integerAt(value, 0, 1)); break;
        // cuBLASLt's kernels have only this mark. It is the whole pool, whatever they allocate.
        case VirtualResourceCount:
            kernel.usesTensorMemory = kernel.usesTensorMemory || integerAt(value, 0, 1) > 0;
            break;
        case TensorMemoryOneBlock:
        case TensorMemoryTwoBlocks: kernel.usesTensorMemory = true; break;
        default: break;
        }
    });
    if (kernel.usesTensorMemory) {
        kernel.tensorColumns.reset();
    }
}

class CubinReader {
public:
    explicit CubinReader(std::string_view image) : m_elf(image), m_imageBytes(image.size()) {}

    Cubin read(bool isLoadedAsItIs) {
        m_cubin = {targetOf(m_elf), m_elf.header().e_type == ET_REL && !isLoadedAsItIs};
        if (const auto* symbols = m_elf.find(".symtab"); symbols != nullptr && !m_cubin.isUnlinked) {
            readSymbols(*symbols);
            for (const auto& section : m_elf.sections()) {
                readSection(section);
            }
        }
        for (const Kernel& kernel : m_cubin.kernels) {
            validate(kernel);
            if (kernel.registers == 0) {
                throw InputError(
                    fmt::format("it is corrupt: kernel {} has no register count", inQuotes(kernel.symbol)));
            }
        }
        return std::move(m_cubin);
    }

private:
    /// Sections and names can overlap, so a small file could otherwise ask for endless work.
    void spend(std::size_t bytes) {
        m_bytesRead += bytes;
        if (m_bytesRead > 2 * m_imageBytes) {
            throw InputError("it is corrupt: its sections or names overlap");
        }
    }

    void readSymbols(const ElfFile::Section& table) {
        const bool wide = m_elf.header().e_ident[EI_CLASS] == ELFCLASS64;
        const std::size_t entryBytes = wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
        const std::size_t infoAt = wide ? offsetof(Elf64_Sym, st_info) : offsetof(Elf32_Sym, st_info);
        const std::string_view entries = ElfFile::contents(table);
        std::pmr::vector<std::string_view> symbols(&m_arena);
        for (std::size_t index = 0; index < entries.size() / entryBytes; ++index) {
            const std::string_view entry = entries.substr(index * entryBytes, entryBytes);
            const bool isKernel = GELF_ST_TYPE(integerAt(entry, infoAt, 1)) == STT_FUNC &&
                                  (integerAt(entry, infoAt + 1, 1) & kernelSymbolFlag) != 0 &&
                                  integerAt(entry, infoAt + 2, 2) != SHN_UNDEF;
            if (isKernel) {
                const std::string_view symbol = m_elf.text(table.header.sh_link, integerAt(entry, 0, 4));
                spend(symbol.size());
                m_bySymbolIndex[index] = m_byName[symbol] = symbols.size();
                symbols.push_back(symbol);
            }
        }
        m_cubin.kernels.resize(symbols.size(), {.target = m_cubin.target, .barriers = 0, .tensorColumns = 0});
        for (std::size_t index = 0; index < symbols.size(); ++index) {
            m_cubin.kernels[index].symbol = symbols[index];
        }
    }

    Kernel* kernelOf(const ElfFile::Section& section, std::string_view prefix) {
        const auto found =
            section.name.starts_with(prefix) ? m_byName.find(section.name.substr(prefix.size())) : m_byName.end();
        return found == m_byName.end() ? nullptr : &m_cubin.kernels[found->second];
    }

    void readSection(const ElfFile::Section& section) {
        if (section.name == ".nv.info") {
            spend(section.header.sh_size);
            forEachRecord(ElfFile::contents(section),
                          [this](std::uint8_t id, std::string_view value) { readFileAttribute(id, value); });
        } else if (Kernel* described = kernelOf(section, ".nv.info.")) {
            spend(section.header.sh_size);
            readKernelAttributes(ElfFile::contents(section), *described);
        } else if (Kernel* sharing = kernelOf(section, ".nv.shared.")) {
            sharing->staticSharedBytes = withoutReservedShared(saturated(section.header.sh_size), m_cubin.target);
        } else if (Kernel* coded = kernelOf(section, ".text.")) {
            // Older cubins keep these two in spare bits of the code section's header.
            coded->barriers =
                std::max(coded->barriers.value_or(0), saturated((section.header.sh_flags >> 20U) & 0x7FU));
            if (coded->registers == 0) {
                coded->registers = saturated(section.header.sh_info >> 24U);
            }
        }
    }

    void readFileAttribute(std::uint8_t id, std::string_view value) {
        if (id != RegisterCount && id != MinStackSize) {
            return;
        }
        const auto found = m_bySymbolIndex.find(integerAt(value, 0, 4));
        const std::uint64_t number = integerAt(value, 4, 4);
        if (found != m_bySymbolIndex.end() && id == RegisterCount) {
            m_cubin.kernels[found->second].registers = saturated(number);
        } else if (found != m_bySymbolIndex.end() && number != unknownStack) {
            m_cubin.kernels[found->second].stackBytes = saturated(number);
        }
    }

    ElfFile m_elf;
    std::size_t m_imageBytes;
    std::size_t m_bytesRead = 0;
    Cubin m_cubin;
    std::pmr::monotonic_buffer_resource m_arena;
    std::pmr::unordered_map<std::uint64_t, std::size_t> m_bySymbolIndex{&m_arena};
    std::pmr::unordered_map<std::string_view, std::size_t> m_byName{&m_arena};
};

} // namespace

bool isCubin(std::string_view head) {
    constexpr std::size_t machineAt = offsetof(Elf64_Ehdr, e_machine);
    return isElf(head) && head.size() >= machineAt + 2 && integerAt(head, machineAt, 2) == EM_CUDA;
}

Cubin readCubin(std::string_view image, bool isLoadedAsItIs) {
    if (!isCubin(image)) {
        throw InputError("it is corrupt: what should be a cubin is not one");
    }
    return CubinReader(image).read(isLoadedAsItIs);
}

std::vector<std::string> cubinVariables(std::string_view image) {
    const ElfFile elf(image);
    const ElfFile::Section* table = elf.find(".symtab");
    if (table == nullptr) {
        return {};
    }
    const std::string_view entries = ElfFile::contents(*table);
    std::vector<std::string> names;
    for (std::size_t at = 0; at + sizeof(Elf64_Sym) <= entries.size(); at += sizeof(Elf64_Sym)) {
        Elf64_Sym symbol{};
        entries.copy(reinterpret_cast<char*>(&symbol), sizeof symbol, at);
        const std::string_view section =
            symbol.st_shndx < elf.sections().size() ? elf.sections()[symbol.st_shndx].name : "";
        const std::string_view name = elf.text(table->header.sh_link, symbol.st_name);
        // The compiler's own hold literals, and their names differ from build to build.
        if (symbol.st_size > 0 && GELF_ST_TYPE(symbol.st_info) != STT_SECTION && !name.starts_with('$') &&
            !name.starts_with("__unnamed_") && (section.starts_with(".nv.global") || section == ".nv.constant3")) {
            names.emplace_back(name);
        }
    }
    return names;
}

std::string withClaimedRegisters(std::string image, std::string_view symbol, int registers) {
    const std::string original = image;
    const ElfFile elf(std::string_view{original});
    const ElfFile::Section* code = elf.find(fmt::format(".text.{}", symbol));
    const ElfFile::Section* info = elf.find(".nv.info");
    if (code == nullptr || info == nullptr || elf.header().e_ident[EI_CLASS] != ELFCLASS64) {
        throw InputError(fmt::format("the cubin has no code for {}", inQuotes(symbol)));
    }
    const auto claim = [&](std::size_t offset) { image.at(offset) = static_cast<char>(registers); };
    if (code->header.sh_info >> 24U != 0) {
        const std::size_t place = code - elf.sections().data();
        claim(elf.header().e_shoff + (place * sizeof(Elf64_Shdr)) + offsetof(Elf64_Shdr, sh_info) + 3);
    }
    const std::string_view records = ElfFile::contents(*info);
    forEachRecord(records, [&](std::uint8_t id, std::string_view value) {
        if (id == RegisterCount && integerAt(value, 0, 4) == (code->header.sh_info & 0xFFFFFFU)) {
            claim(info->header.sh_offset + (value.data() - records.data()) + 4);
        }
    });
    return image;
}

void readLooseCubin(const InputFile& input, Sink& sink) {
    input_limits::check(input.bytes.size(), input_limits::cubinBytes, "bytes in a cubin");
    std::string buffer;
    const std::string_view image = input.bytes.view(buffer);
    Cubin cubin = readCubin(image);
    handOverLooseCubin(input, image, cubin, sink.request());
    if (cubin.isUnlinked) {
        sink.passOver(input.name, "it is unlinked (-rdc) code");
    }
    sink.addOtherCode({.hasUnlinked = cubin.isUnlinked});
    sink.addKernels(input, std::move(cubin.kernels));
}

} // namespace warpfit
