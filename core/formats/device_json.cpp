#include "warpfit/formats/device_json.hpp"

#include "warpfit/support/error.hpp"

namespace warpfit {
namespace {

constexpr std::int64_t largestOrdinal = 65535;

} // namespace

JsonValue savedDeviceJson(const Device& device) {
    JsonValue values = JsonValue::object();
    for (const Property& property : properties()) {
        if (const auto& entry = device.get(property); entry && entry->origin == Origin::Reported) {
            values[std::string(property.key)] = toJson(entry->value);
        }
    }
    return {{"ordinal", orNull(device.ordinal())}, {"properties", std::move(values)}};
}

Device readSavedDevice(const JsonValue& json) {
    const JsonValue& values = requiredMember(json, "properties", JsonValue::value_t::object);
    std::optional<int> ordinal;
    if (!json.value("ordinal", JsonValue()).is_null()) {
        const std::int64_t number = integerMember(json, "ordinal");
        if (number < 0 || number > largestOrdinal) {
            throw InputError("a device's \"ordinal\" is out of range");
        }
        ordinal = static_cast<int>(number);
    }
    Device device(DeviceSource::File, ordinal);
    for (const auto& [key, value] : values.items()) {
        if (const Property* property = findProperty(key); property != nullptr && !value.is_null()) {
            device.set(*property, property->unit == Unit::Text ? Value(textMember(values, key))
                                                               : Value(integerMember(values, key)));
        }
    }
    device.complete();
    return device;
}

} // namespace warpfit
