#include "warpfit/documents/device_json.hpp"

#include "warpfit/support/error.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

constexpr std::int64_t largestOrdinal = 65535;
constexpr std::array savedOrigins{std::pair{"properties", Origin::Reported}, std::pair{"measured", Origin::Measured},
                                  std::pair{"catalog", Origin::Catalog}};

void readProperty(const std::string& key, const JsonValue& json, Origin origin, Device& device) {
    const Property* property = findSavedProperty(key);
    const auto number = asInteger(json);
    const bool wantsText = property != nullptr ? property->unit == Unit::Text : !number;
    if (wantsText ? !json.is_string() : !number) {
        throw InputError(fmt::format("{} is no {}", inQuotes(key), wantsText ? "string" : "whole number"));
    }
    Value value = number ? Value(*number) : Value(json.get<std::string>());
    if (property != nullptr) {
        device.set(*property, std::move(value), origin);
    } else {
        device.setUnknown(key, std::move(value));
    }
}

} // namespace

JsonValue savedDeviceJson(const Device& device) {
    JsonValue json{{"ordinal", orNull(device.ordinal())}, {"properties", JsonValue::object()}};
    for (const auto& [member, origin] : savedOrigins) {
        for (const auto& [property, entry] : device.entries()) {
            if (entry != nullptr && entry->origin == origin) {
                json[member][std::string(property.key)] = toJson(entry->value);
            }
        }
    }
    return json;
}

Device readSavedDevice(const JsonValue& json) {
    Device device(DeviceSource::File,
                  hasMember(json, "ordinal") ? std::optional(ordinalMember(json, "ordinal")) : std::nullopt);
    for (const auto& [member, origin] : savedOrigins) {
        if (origin != Origin::Reported && !hasMember(json, member)) {
            continue;
        }
        const JsonValue& values = requiredMember(json, member, JsonValue::value_t::object);
        for (const auto& [key, value] : values.get_ref<const JsonValue::object_t&>()) {
            if (!value.is_null()) {
                readProperty(key, value, origin, device);
            }
        }
    }
    device.complete();
    return device;
}

int ordinalMember(const JsonValue& object, const std::string& key) {
    const std::int64_t number = integerMember(object, key);
    if (number < 0 || number > largestOrdinal) {
        throw InputError(fmt::format("{} is out of range", inQuotes(key)));
    }
    return static_cast<int>(number);
}

} // namespace warpfit
