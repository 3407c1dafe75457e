#pragma once

#include <cstdlib>
#include <memory>
#include <string_view>

namespace warpfit::recorder {

/// Zeros that are too many for a program's stack. It is null where there is no room, as the recorder cannot throw.
template <typename Item>
class HeapArray {
public:
    explicit HeapArray(std::size_t count)
        : m_items(static_cast<Item*>(std::calloc(count + 1, sizeof(Item))), std::free) {} // NOLINT(*-sizeof-expression)

    explicit operator bool() const { return m_items != nullptr; }
    [[nodiscard]] Item* get() const { return m_items.get(); }
    [[nodiscard]] std::string_view bytes(std::size_t count) const {
        return {reinterpret_cast<const char*>(get()), count * sizeof(Item)}; // NOLINT(*-sizeof-expression)
    }

private:
    std::unique_ptr<Item, void (*)(void*)> m_items;
};

} // namespace warpfit::recorder
