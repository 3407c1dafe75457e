#include "warpfit/kernel/target.hpp"

#include "warpfit/device/architecture.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit {
namespace {

ComputeCapability currentName(ComputeCapability capability) {
    const Architecture* row = findArchitecture(capability);
    return row != nullptr ? row->capability : capability;
}

} // namespace

std::optional<Target> Target::parse(std::string_view text) {
    const auto capability = ComputeCapability::parse(text);
    if (!capability) {
        return std::nullopt;
    }
    const std::string lower = lowerCase(trimmed(text));
    if (lower.ends_with('a')) {
        return Target{*capability, Variant::Exact};
    }
    return Target{*capability, lower.ends_with('f') ? Variant::Family : Variant::Plain};
}

Target Target::fromNumber(int number, Variant variant) {
    return {{number / 10, number % 10}, variant};
}

std::string Target::toString() const {
    std::string name = capability.targetName();
    if (variant != Variant::Plain) {
        name += variant == Variant::Exact ? 'a' : 'f';
    }
    return name;
}

bool Target::runsOn(ComputeCapability device) const {
    const ComputeCapability code = currentName(capability);
    device = currentName(device);
    return variant == Variant::Exact ? code == device : code.major == device.major && code.minor <= device.minor;
}

bool meetsRequirement(const Device& device, std::string_view required) {
    const auto target = Target::parse(required);
    if (!target || target->variant == Target::Variant::Plain) {
        return device.hasCapability(required);
    }
    return target->runsOn(device.capability().value_or(ComputeCapability{}));
}

int withoutReservedShared(int linkedBytes, const Target& target) {
    const Architecture& newest = architectures().back();
    const Architecture* row = target.capability > newest.capability ? &newest : findArchitecture(target.capability);
    const int reserved =
        row != nullptr && row->cubinsCountReservedShared ? row->sharedReservedPerBlockBytes.value_or(0) : 0;
    return linkedBytes >= reserved ? linkedBytes - reserved : linkedBytes;
}

} // namespace warpfit
