#pragma once

#include "warpfit/support/bytes.hpp"

#include <gelf.h>

#include <memory>
#include <string_view>
#include <vector>

namespace warpfit {

/// The sections of an ELF file, through libelf. Everything here throws InputError for a damaged file.
class ElfFile {
public:
    struct Section {
        std::string_view name;
        GElf_Shdr header;
        Elf_Scn* handle;
    };

    /// `image` must outlive this.
    explicit ElfFile(std::string_view image);
    /// `whole` must be a whole file or in memory, and must outlive this.
    explicit ElfFile(const Bytes& whole);

    [[nodiscard]] const GElf_Ehdr& header() const { return m_header; }
    /// By index, from the empty section 0.
    [[nodiscard]] const std::vector<Section>& sections() const { return m_sections; }
    /// Null if there is none.
    [[nodiscard]] const Section* find(std::string_view name) const;
    [[nodiscard]] static std::string_view contents(const Section& section);
    [[nodiscard]] std::string_view text(std::size_t stringSection, std::size_t offset) const;

private:
    void readSections();

    std::unique_ptr<Elf, int (*)(Elf*)> m_elf{nullptr, elf_end};
    GElf_Ehdr m_header{};
    std::vector<Section> m_sections;
};

inline bool isElf(std::string_view head) {
    return head.starts_with(ELFMAG);
}

} // namespace warpfit
