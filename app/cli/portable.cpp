// Linked only into the self-contained warpfit-cli. Debian 12's static libraries call a few functions that are newer
// than glibc 2.34; these stand in for them.
// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

namespace {

struct Search {
    std::uintptr_t address;
    void* unwindTable = nullptr;
};

int findUnwindTable(dl_phdr_info* object, std::size_t /*size*/, void* data) {
    Search& search = *static_cast<Search*>(data);
    const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
    const auto holdsAddress = [&](const ElfW(Phdr) & segment) {
        return segment.p_type == PT_LOAD && search.address - object->dlpi_addr - segment.p_vaddr < segment.p_memsz;
    };
    const auto table = std::ranges::find(segments, ElfW(Word){PT_GNU_EH_FRAME}, &ElfW(Phdr)::p_type);
    if (table == segments.end() || std::ranges::none_of(segments, holdsAddress)) {
        return 0;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
    search.unwindTable = reinterpret_cast<void*>(object->dlpi_addr + table->p_vaddr);
    return 1;
}

} // namespace

extern "C" {

/// glibc 2.35. Exceptions unwind through it, and read only the one member.
int _dl_find_object(void* address, dl_find_object* result) noexcept {
    Search search{reinterpret_cast<std::uintptr_t>(address)};
    const int found = dl_iterate_phdr(findUnwindTable, &search);
    *result = {.dlfo_eh_frame = search.unwindTable};
    return found != 0 ? 0 : -1;
}

/// glibc 2.36, as is the next.
void arc4random_buf(void* buffer, std::size_t bytes) noexcept {
    if (getrandom(buffer, bytes, 0) != static_cast<ssize_t>(bytes)) {
        std::abort();
    }
}

std::uint32_t arc4random() noexcept {
    std::uint32_t value = 0;
    arc4random_buf(&value, sizeof value);
    return value;
}
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
