#include "warpfit/read/binaries/elf_file.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/input_limits.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpfit {
namespace {

[[noreturn]] void throwDamaged() {
    const char* reason = elf_errmsg(0);
    throw InputError(fmt::format("it is a truncated or corrupt ELF file ({})",
                                 reason != nullptr ? reason : "its section table is missing"));
}

void startLibelf() {
    [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
}

Elf* fromMemory(std::string_view image) {
    startLibelf();
    // libelf only reads the image, but its signature does not say so.
    return elf_memory(const_cast<char*>(image.data()), image.size());
}

} // namespace

ElfFile::ElfFile(std::string_view image) {
    m_elf.reset(fromMemory(image));
    readSections();
}

ElfFile::ElfFile(const Bytes& whole) {
    startLibelf();
    std::string unused;
    m_elf.reset(whole.isInMemory() ? fromMemory(whole.view(unused))
                                   : elf_begin(whole.descriptor(), ELF_C_READ, nullptr));
    readSections();
}

void ElfFile::readSections() {
    std::size_t count = 0;
    std::size_t names = 0;
    if (!m_elf || gelf_getehdr(m_elf.get(), &m_header) == nullptr || elf_getshdrnum(m_elf.get(), &count) != 0 ||
        (count == 0 && m_header.e_shoff != 0) || elf_getshdrstrndx(m_elf.get(), &names) != 0) {
        throwDamaged();
    }
    input_limits::check(count, input_limits::elfSections, "sections");
    m_sections.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
        Section& section = m_sections[index];
        section.handle = elf_getscn(m_elf.get(), index);
        if (gelf_getshdr(section.handle, &section.header) == nullptr) {
            throwDamaged();
        }
        section.name = index == 0 ? "" : text(names, section.header.sh_name);
    }
}

const ElfFile::Section* ElfFile::find(std::string_view name) const {
    const auto found = std::ranges::find(m_sections, name, &Section::name);
    return found == m_sections.end() ? nullptr : &*found;
}

std::string_view ElfFile::contents(const Section& section) {
    const Elf_Data* data = elf_rawdata(section.handle, nullptr);
    if (data == nullptr) {
        throwDamaged();
    }
    return data->d_buf == nullptr ? std::string_view()
                                  : std::string_view(static_cast<const char*>(data->d_buf), data->d_size);
}

std::string_view ElfFile::text(std::size_t stringSection, std::size_t offset) const {
    // Not elf_strptr(), which would unpack a section that claims to be compressed, whatever its size.
    const Elf_Data* data = elf_rawdata(elf_getscn(m_elf.get(), stringSection), nullptr);
    if (data == nullptr || data->d_buf == nullptr || offset >= data->d_size) {
        throw InputError("it is a corrupt ELF file (a name lies outside its string table)");
    }
    const auto rest = std::string_view(static_cast<const char*>(data->d_buf), data->d_size)
                          .substr(offset, input_limits::symbolBytes + 1);
    const auto name = rest.substr(0, rest.find('\0'));
    input_limits::check(name.size(), input_limits::symbolBytes, "bytes in a name");
    return name;
}

} // namespace warpfit
