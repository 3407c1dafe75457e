#pragma once

#include "warpfit/device/architecture.hpp"
#include "warpfit/device/property.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpfit {

enum class Origin : std::uint8_t {
    Reported,
    Architecture,
    Derived,
    Measured,
    DataSheet, ///< Published for the model, and not read from any board.
    Catalog,   ///< What another board of the model reported.
};

/// Only Live means that the GPU is in this computer now.
enum class DeviceSource : std::uint8_t { Live, Catalog, Architecture, File };

struct PropertyValue {
    Value value;
    Origin origin = Origin::Reported;

    bool operator==(const PropertyValue&) const = default;
};

/// A property with one device's value, which is null if it is absent. It is valid while that device is unchanged.
struct PropertyEntry {
    Property property;
    const PropertyValue* value;
};

/// A GPU or bare architecture, from any source. Any property can be absent. Copies are cheap.
class Device {
public:
    explicit Device(DeviceSource source = DeviceSource::File, std::optional<int> ordinal = std::nullopt);
    // No moves, so that no device is left without values.
    Device(const Device&) = default;
    Device& operator=(const Device&) = default;
    ~Device() = default;

    [[nodiscard]] DeviceSource source() const { return m_source; }
    /// The CUDA ordinal on the host that has the GPU.
    [[nodiscard]] std::optional<int> ordinal() const { return m_ordinal; }

    /// The same values with File as their source.
    [[nodiscard]] Device asSaved() const;
    [[nodiscard]] Device asLive() const;

    void set(const Property& property, Value value, Origin origin = Origin::Reported);
    void set(std::string_view key, Value value, Origin origin = Origin::Reported);
    /// Like set(), if there is a value and the property is absent.
    void fillIn(std::string_view key, std::optional<Value> value, Origin origin);
    /// Keeps a value that the property table has no row for.
    void setUnknown(const std::string& key, Value value);
    void remove(std::string_view key);

    /// Fills absent properties from the architecture table and the model's data sheet, and derives the rest.
    /// Call it after set().
    void complete();

    // These throw InputError for a key that the property table lacks.
    [[nodiscard]] const std::optional<PropertyValue>& get(const Property& property) const;
    [[nodiscard]] const std::optional<PropertyValue>& get(std::string_view key) const;
    [[nodiscard]] std::optional<std::int64_t> number(std::string_view key) const;
    [[nodiscard]] std::optional<std::string> text(std::string_view key) const;

    /// Every row of the property table, and then the values that it has no row for.
    [[nodiscard]] std::vector<PropertyEntry> entries() const;

    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::optional<ComputeCapability> capability() const;
    /// Null if the capability is unknown, or not in the architecture table.
    [[nodiscard]] const Architecture* architecture() const;

    /// False if the capability is unknown.
    [[nodiscard]] bool hasCapability(int major, int minor) const;
    /// Whether the capability is at least "x.y". Throws InputError for other text.
    [[nodiscard]] bool hasCapability(std::string_view wanted) const;

    bool operator==(const Device& other) const;

private:
    struct Values;

    Values& ownValues();
    void fillFromArchitecture(const Architecture& row);
    void derive();

    DeviceSource m_source;
    std::optional<int> m_ordinal;
    std::shared_ptr<Values> m_values; ///< Shared between copies until one changes.
};

/// "reported", "architecture", "derived", "measured", "datasheet" or "catalog".
std::string_view originKey(Origin origin);

/// "live", "catalog", "architecture" or "file".
std::string_view sourceKey(DeviceSource source);

} // namespace warpfit
