#include "warpfit/formats/device_report.hpp"

#include "warpfit/device/device_text.hpp"
#include "warpfit/formats/json.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

#include <fmt/format.h>

namespace warpfit {
namespace {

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

Table flatTable(const JsonValue& example, const JsonValue& objects) {
    Table table{memberNames(example)};
    for (const JsonValue& object : objects) {
        table.rows.push_back(memberCells(object));
    }
    return table;
}

std::string readableOrDash(const Device& device, std::string_view key) {
    const auto& entry = device.get(key);
    return entry ? readableText(propertyWithKey(key), entry->value) : "-";
}

std::string propertiesJson(const Device& device) {
    JsonValue document = summaryJson(device);
    JsonValue values = JsonValue::object();
    JsonValue origins = JsonValue::object();
    for (const auto& [property, entry] : device.entries()) {
        values[std::string(property.key)] = entry != nullptr ? toJson(entry->value) : JsonValue();
        origins[std::string(property.key)] = entry != nullptr ? JsonValue(originKey(entry->origin)) : JsonValue();
    }
    document["properties"] = std::move(values);
    document["origins"] = std::move(origins);
    return documentText(document);
}

std::string propertiesCsv(const Device& device) {
    Table table{{"key", "value", "origin", "group", "label", "attribute_id", "api_names"}};
    for (const auto& [property, entry] : device.entries()) {
        table.rows.push_back({std::string(property.key), entry != nullptr ? rawText(entry->value) : "",
                              std::string(entry != nullptr ? originKey(entry->origin) : ""),
                              std::string(groupName(property.group)), std::string(property.label),
                              property.attributeId != 0 ? std::to_string(property.attributeId) : "",
                              joined(apiNamesOf(property), " ")});
    }
    return formatTable(table, Format::Csv);
}

std::string propertiesMarkdown(const Device& device) {
    Table table{{"Group", "Property", "Value", "Raw", "Origin"}};
    for (const auto& [property, entry] : device.entries()) {
        if (entry != nullptr) {
            table.rows.push_back({std::string(groupName(property.group)), std::string(property.label),
                                  readableText(property, entry->value), rawText(entry->value),
                                  std::string(originKey(entry->origin))});
        }
    }
    return fmt::format("### {}\n\n{}", escapeMarkdown(labelledName(device)), formatTable(table, Format::Markdown));
}

std::string fieldsTable(const Device& device, std::span<const ApiField> fields, Format format) {
    Table table{{"name", "value"}};
    if (format == Format::Text) {
        table.header.clear();
    }
    for (const ApiField& field : fields) {
        table.rows.push_back({field.name, rawText(device, field).value_or(format == Format::Csv ? "" : "unknown")});
    }
    return formatTable(table, format);
}

std::string valueDocument(const Device& device, const std::string& name, const JsonValue& value) {
    return documentText(
        {{"device", device.name()}, {"source", sourceKey(device.source())}, {"name", name}, {"value", value}});
}

/// With its place in the file, which FILE#N takes.
std::string listedSource(const Device& device) {
    const bool hasPlace = device.source() == DeviceSource::File && placeLabel(device) != "-";
    return sourceLabel(device) + (hasPlace ? (device.ordinal() ? ", #" : ", ") + placeLabel(device) : "");
}

} // namespace

std::string deviceListReport(std::span<const Device> devices, Format format) {
    JsonValue list = JsonValue::array();
    Table table{{"Name", "Capability", "Architecture", "SMs", "Memory", "Source"}};
    for (const Device& device : devices) {
        list.push_back(summaryJson(device));
        table.rows.push_back({device.name(), readableOrDash(device, "compute_capability"),
                              readableOrDash(device, "architecture"), readableOrDash(device, "multiprocessors"),
                              readableOrDash(device, "global_memory_bytes"), listedSource(device)});
    }
    if (format == Format::Json) {
        return documentText({{"devices", std::move(list)}});
    }
    if (format == Format::Text && devices.empty()) {
        return {};
    }
    return formatTable(format == Format::Csv ? flatTable(summaryJson(Device()), list) : table, format);
}

std::string propertiesReport(const Device& device, Format format) {
    switch (format) {
    case Format::Json: return propertiesJson(device);
    case Format::Csv: return propertiesCsv(device);
    case Format::Markdown: return propertiesMarkdown(device);
    case Format::Text: break;
    }
    return multiLineText(device);
}

std::string apiReport(const Device& device, std::string_view api, Format format) {
    if (format != Format::Json) {
        return fieldsTable(device, apiFields(api), format);
    }
    JsonValue fields = JsonValue::object();
    for (const ApiField& field : apiFields(api)) {
        fields[field.name] = fieldJson(device, field);
    }
    return documentText({{"device", device.name()},
                         {"source", sourceKey(device.source())},
                         {"api", api},
                         {"fields", std::move(fields)}});
}

std::string fieldReport(const Device& device, const ApiField& field, Format format) {
    if (format == Format::Json) {
        return valueDocument(device, field.name, fieldJson(device, field));
    }
    if (format == Format::Text) {
        const auto text = rawText(device, field);
        return text ? singleLine(*text) + '\n' : std::string();
    }
    return fieldsTable(device, std::span(&field, 1), format);
}

std::optional<std::string> unknownValueReport(const Device& device, std::string_view name, Format format) {
    const auto id = toInteger(name);
    const std::string key = id ? unknownAttributeKey(*id) : std::string(name);
    for (const auto& [property, entry] : device.entries()) {
        if (property.group != PropertyGroup::Unknown || property.key != key) {
            continue;
        }
        if (format == Format::Json) {
            return valueDocument(device, key, toJson(entry->value));
        }
        return format == Format::Text ? singleLine(rawText(entry->value)) + '\n'
                                      : formatTable({{"name", "value"}, {{key, rawText(entry->value)}}}, format);
    }
    return std::nullopt;
}

std::string requirementReport(const Device& device, std::string_view required, Format format) {
    const bool met = device.hasCapability(required);
    const std::string wanted = ComputeCapability::parse(required).value_or(ComputeCapability{}).toString();
    const JsonValue result{{"device", device.name()},
                           {"source", sourceKey(device.source())},
                           {"compute_capability", orNull(device.text("compute_capability"))},
                           {"required", wanted},
                           {"met", met}};
    if (format == Format::Text) {
        return fmt::format("{} has capability {}, which {} {}.\n", labelledName(device),
                           device.text("compute_capability").value_or("unknown"), met ? "meets" : "does not meet",
                           wanted);
    }
    return format == Format::Json ? documentText(result)
                                  : formatTable(flatTable(result, JsonValue::array({result})), format);
}

} // namespace warpfit
