#include "warpfit/report/device_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/device/plausibility.hpp"
#include "warpfit/kernel/target.hpp"
#include "warpfit/report/json_rows.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

// Scripts know later ones by number, so those keep that key beside their name.
constexpr int lastAttributeOfFirstRelease = 147;

JsonValue fieldJson(const Device& device, const ApiField& field) {
    JsonValue values = JsonValue::array();
    for (const Property* component : field.components) {
        const auto& entry = device.get(*component);
        if (!entry) {
            return nullptr;
        }
        values.push_back(toJson(entry->value));
    }
    return values.size() == 1 ? values.front() : values;
}

JsonValue summaryJson(const Device& device) {
    return {{"name", orNull(device.text("name"))},
            {"compute_capability", orNull(device.text("compute_capability"))},
            {"multiprocessors", orNull(device.number("multiprocessors"))},
            {"global_memory_bytes", orNull(device.number("global_memory_bytes"))},
            {"architecture", orNull(device.text("architecture"))},
            {"source", sourceKey(device.source())},
            {"ordinal", orNull(device.ordinal())},
            {"uuid", orNull(device.text("uuid"))},
            {"pci_address", orNull(device.text("pci_address"))}};
}

std::string readableOrDash(const Device& device, std::string_view key) {
    const auto& entry = device.get(key);
    return entry ? readableText(propertyWithKey(key), entry->value) : "-";
}

JsonDocument propertiesJson(const Device& device) {
    JsonValue document = summaryJson(device);
    JsonValue values = JsonValue::object();
    JsonValue origins = JsonValue::object();
    for (const auto& [property, entry] : device.entries()) {
        values[std::string(property.key)] = entry != nullptr ? toJson(entry->value) : JsonValue();
        origins[std::string(property.key)] = entry != nullptr ? JsonValue(originKey(entry->origin)) : JsonValue();
        if (entry != nullptr && property.attributeId > lastAttributeOfFirstRelease) {
            values[unknownAttributeKey(property.attributeId)] = toJson(entry->value);
            origins[unknownAttributeKey(property.attributeId)] = originKey(entry->origin);
        }
    }
    document["properties"] = std::move(values);
    document["origins"] = std::move(origins);
    document["implausible"] = JsonValue::object();
    for (const auto& [key, reason] : implausibleValues(device)) {
        document["implausible"][std::string(key)] = reason;
    }
    return {std::move(document)};
}

Rows propertyRecords(const Device& device) {
    Table table{{"key", "value", "origin", "group", "label", "attribute_id", "api_names", "implausible"}};
    ImplausibleValues doubts = implausibleValues(device);
    for (const auto& [property, entry] : device.entries()) {
        table.rows.push_back({std::string(property.key), entry != nullptr ? rawText(entry->value) : "",
                              std::string(entry != nullptr ? originKey(entry->origin) : ""),
                              std::string(groupName(property.group)), std::string(property.label),
                              property.attributeId != 0 ? std::to_string(property.attributeId) : "",
                              joined(apiNamesOf(property), " "), doubts[property.key]});
    }
    return rowsOf(std::move(table));
}

Prose propertiesProse(const Device& device, Medium medium) {
    if (medium == Medium::Terminal) {
        return {Preformatted{multiLineText(device)}};
    }
    Table table{{"Group", "Property", "Value", "Raw", "Origin"}};
    const ImplausibleValues doubts = implausibleValues(device);
    for (const auto& [property, entry] : device.entries()) {
        if (entry != nullptr) {
            table.rows.push_back({std::string(groupName(property.group)), std::string(property.label),
                                  readableText(property, entry->value), rawText(entry->value),
                                  std::string(originLabel(entry->origin))});
            if (const auto doubt = doubts.find(property.key); doubt != doubts.end()) {
                table.rows.back().back() += ", but implausible: " + doubt->second;
            }
        }
    }
    return {Heading{labelledName(device)}, Paragraph{doubts.empty() ? Row() : Row{implausibleSummary(doubts)}},
            rowsOf(std::move(table))};
}

Rows fieldRows(const Device& device, std::span<const ApiField> fields, const char* absent, bool hasHeader = true) {
    Table table{hasHeader ? Row{"name", "value"} : Row()};
    for (const ApiField& field : fields) {
        table.rows.push_back({field.name, rawText(device, field).value_or(absent)});
    }
    return rowsOf(std::move(table));
}

/// A terminal gets the value alone, for scripts.
Report valueReport(const Device& device, const std::string& name, const std::optional<std::string>& text,
                   const JsonValue& value) {
    const auto rowWith = [name, text](const char* absent) {
        return rowsOf({{"name", "value"}, {{name, text.value_or(absent)}}});
    };
    const auto prose = [rowWith, text](Medium medium) {
        if (medium == Medium::Page) {
            return Prose{rowWith("unknown")};
        }
        return text ? Prose{Paragraph{{*text}}} : Prose();
    };
    const JsonValue json{
        {"device", device.name()}, {"source", sourceKey(device.source())}, {"name", name}, {"value", value}};
    return {prose, [rowWith] { return rowWith(""); }, [json] { return JsonDocument{JsonValue(json)}; }};
}

/// With its place in the file, which FILE#N takes.
std::string listedSource(const Device& device) {
    const bool hasPlace = device.source() == DeviceSource::File && placeLabel(device) != "-";
    return sourceLabel(device) + (hasPlace ? (device.ordinal() ? ", #" : ", ") + placeLabel(device) : "");
}

} // namespace

Report deviceListReport(std::vector<Device> listed) {
    const auto devices = std::make_shared<const std::vector<Device>>(std::move(listed));
    const auto readableAt = [devices](std::size_t i) {
        const Device& device = (*devices)[i];
        return Row{device.name(),
                   readableOrDash(device, "compute_capability"),
                   readableOrDash(device, "architecture"),
                   readableOrDash(device, "multiprocessors"),
                   memoryText(device).value_or("-"),
                   listedSource(device)};
    };
    const auto jsonAt = [devices](std::size_t i) { return summaryJson((*devices)[i]); };
    const Rows readable{{"Name", "Capability", "Architecture", "SMs", "Memory", "Source"}, devices->size(), readableAt};
    return {[readable](Medium medium) {
                return readable.count == 0 && medium == Medium::Terminal ? Prose() : Prose{readable};
            },
            [devices, jsonAt] { return rowsOf(summaryJson(Device()), devices->size(), jsonAt); },
            [devices, jsonAt] { return JsonDocument{.lists = {{"devices", devices->size(), jsonAt}}}; }};
}

Report propertiesReport(const Device& device) {
    return {[device](Medium medium) { return propertiesProse(device, medium); },
            [device] { return propertyRecords(device); }, [device] { return propertiesJson(device); }};
}

Report apiReport(const Device& device, std::string_view api) {
    const std::span<const ApiField> fields = apiFields(api);
    const auto json = [device, fields, name = std::string(api)] {
        JsonValue values = JsonValue::object();
        for (const ApiField& field : fields) {
            values[field.name] = fieldJson(device, field);
        }
        return JsonDocument{JsonValue{{"device", device.name()},
                                      {"source", sourceKey(device.source())},
                                      {"api", name},
                                      {"fields", std::move(values)}}};
    };
    return {
        [device, fields](Medium medium) { return Prose{fieldRows(device, fields, "unknown", medium == Medium::Page)}; },
        [device, fields] { return fieldRows(device, fields, ""); }, json};
}

Report fieldReport(const Device& device, const ApiField& field) {
    return valueReport(device, field.name, rawText(device, field), fieldJson(device, field));
}

std::optional<Report> unknownValueReport(const Device& device, std::string_view name) {
    const auto id = toInteger(name);
    const std::string key = id ? unknownAttributeKey(*id) : std::string(name);
    for (const auto& [property, entry] : device.entries()) {
        if (property.group == PropertyGroup::Unknown && property.key == key) {
            return valueReport(device, key, rawText(entry->value), toJson(entry->value));
        }
    }
    return std::nullopt;
}

Report requirementsReport(std::span<const Device> devices, std::string_view required) {
    const Target target = Target::parse(required).value_or(Target{});
    const bool isPlain = target.variant == Target::Variant::Plain;
    JsonValue results = JsonValue::array();
    Paragraph sentences;
    for (const Device& device : devices) {
        const bool isMet = meetsRequirement(device, required);
        results.push_back({{"device", device.name()},
                           {"source", sourceKey(device.source())},
                           {"compute_capability", orNull(device.text("compute_capability"))},
                           {"required", target.capability.toString()},
                           {"met", isMet},
                           {"required_target", target.toString()},
                           {"ordinal", orNull(device.ordinal())}});
        sentences.lines.push_back(fmt::format(
            "{}{} has capability {}, which {} {}.", devices.size() > 1 ? "GPU " + placeLabel(device) + ": " : "",
            labelledName(device), device.text("compute_capability").value_or("unknown"),
            isMet ? "meets" : "does not meet", isPlain ? target.capability.toString() : target.toString()));
    }
    const Rows records = rowsOf(results.front(), results.size(), [results](std::size_t i) { return results[i]; });
    const auto json = [results] {
        const auto unmet =
            std::ranges::find_if(results, [](const JsonValue& result) { return result["met"] == false; });
        JsonValue head = unmet != results.end() ? *unmet : results.front();
        head["devices"] = results;
        return JsonDocument{std::move(head)};
    };
    return {[records, sentences](Medium medium) { return medium == Medium::Page ? Prose{records} : Prose{sentences}; },
            [records] { return Rows(records); }, json};
}

} // namespace warpfit
