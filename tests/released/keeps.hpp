#pragma once

#include <QTest>

#include <algorithm>
#include <initializer_list>

// Each of these compiles and links only while a declaration is as it was released.
namespace warpfit::test {

template <typename Type>
void keeps(Type* address) {
    Type* const volatile linked = address;
    QVERIFY(linked != nullptr);
}

template <typename Type, typename Owner>
void keeps(Type Owner::* member) {
    Type Owner::* const volatile linked = member;
    QVERIFY(linked != nullptr);
}

/// Braced initialisers rely on the order, so new members may only follow these.
template <typename Owner, typename... Types>
void keepsInOrder(std::type_identity_t<Types> Owner::*... members) {
    const Owner owner = Owner();
    const auto* next = reinterpret_cast<const char*>(&owner);
    const auto follows = [&next]<typename Type>(const Type& member) {
        const auto* start = reinterpret_cast<const char*>(&member);
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a member may be a pointer
        const auto padding = start - std::exchange(next, start + sizeof(Type));
        return padding >= 0 && padding < static_cast<std::ptrdiff_t>(alignof(Type));
    };
    const bool isInOrder = (follows(owner.*members) && ...);
    QVERIFY2(isInOrder, typeid(Owner).name());
}

template <typename Enum>
constexpr bool countsFromZero(std::initializer_list<Enum> values) {
    return std::ranges::all_of(values, [next = 0](Enum value) mutable { return static_cast<int>(value) == next++; });
}

} // namespace warpfit::test
