#include "warpfit/read/profiles/gpu_by_name.hpp"

#include "warpfit/device/catalog.hpp"
#include "warpfit/support/input_limits.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {

Device gpuByName(std::string_view name, std::optional<int> ordinal, ProfileRecorder& recorder) {
    Device device(DeviceSource::File, ordinal);
    if (const Device* known = findInCatalog(name); known != nullptr && known->source() == DeviceSource::Catalog) {
        for (const Property& property : properties()) {
            if (const auto& entry = known->get(property)) {
                device.set(property, entry->value, entry->origin);
            }
        }
        recorder.note(fmt::format("The file only names {}, so its figures are the catalog's.", inQuotes(name)));
    } else {
        recorder.note(fmt::format("The file only names {}, which is not in the catalog.", inQuotes(name)));
    }
    device.set("name", singleLine(name));
    return device;
}

std::optional<int> asOrdinal(std::optional<std::int64_t> number) {
    if (!number || *number < 0 || *number >= input_limits::devicesPerFile) {
        return std::nullopt;
    }
    return static_cast<int>(*number);
}

} // namespace warpfit
