#include "app/python/record.hpp"

#include "warpfit/support/text.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

namespace warpfit::python {
namespace {

nb::object convertedValue(const JsonValue& json, const std::function<nb::object(const JsonValue&)>& convertObject) {
    if (json.is_object()) {
        return convertObject(json);
    }
    if (json.is_array()) {
        nb::list items;
        for (const JsonValue& item : json) {
            items.append(convertedValue(item, convertObject));
        }
        return items;
    }
    if (json.is_string()) {
        return nb::cast(json.get_ref<const std::string&>());
    }
    if (json.is_boolean()) {
        return nb::bool_(json.get<bool>());
    }
    if (json.is_number_integer()) {
        return nb::int_(json.get<std::int64_t>());
    }
    return json.is_number() ? nb::object(nb::float_(json.get<double>())) : nb::object(nb::none());
}

nb::object memberOf(const Record& record, const std::string& key) {
    return convertedValue(record.json->at(key), [&](const JsonValue& inner) { return nb::cast(record.part(inner)); });
}

std::string typeNameOf(nb::handle object) {
    return nb::cast<std::string>(object.type().attr("__name__"));
}

std::string recordText(nb::handle self) {
    const auto& record = nb::cast<const Record&>(self);
    std::vector<std::string> members;
    for (const auto& member : record.json->items()) {
        members.push_back(fmt::format("{}={}", member.key(), nb::repr(memberOf(record, member.key())).c_str()));
    }
    return fmt::format("{}({})", typeNameOf(self), joined(members, ", "));
}

} // namespace

nb::object plainValue(const JsonValue& json) {
    return convertedValue(json, [](const JsonValue& object) {
        nb::dict members;
        for (const auto& member : object.items()) {
            members[member.key().c_str()] = plainValue(member.value());
        }
        return members;
    });
}

void addCells(const JsonValue& object, nb::dict& row) {
    for (const auto& member : object.items()) {
        const JsonValue& value = member.value();
        const bool isNested = value.is_object() || (value.is_array() && !value.empty() && value.front().is_object());
        if (!isNested && !row.contains(member.key().c_str())) {
            row[member.key().c_str()] = plainValue(value);
        }
    }
}

void bindRecord(nb::module_& module) {
    nb::class_<Record>(module, "Record", "An object of warpfit-cli's JSON, with its keys as attributes.")
        .def("__getattr__",
             [](nb::handle self, const std::string& key) {
                 const auto& record = nb::cast<const Record&>(self);
                 if (!record.json->contains(key)) {
                     throw nb::attribute_error(
                         fmt::format("'{}' object has no attribute '{}'", typeNameOf(self), key).c_str());
                 }
                 return memberOf(record, key);
             })
        .def("__dir__",
             [](nb::handle self) {
                 auto names = nb::steal<nb::list>(PyObject_Dir(self.type().ptr()));
                 for (const auto& member : nb::cast<const Record&>(self).json->items()) {
                     names.append(member.key());
                 }
                 return names;
             })
        .def("__repr__", recordText)
        .def(
            "__eq__", [](const Record& record, const Record& other) { return *record.json == *other.json; },
            nb::is_operator())
        .def("__hash__",
             [](const Record& record) { return static_cast<Py_hash_t>(std::hash<JsonValue>()(*record.json)); })
        .def(
            "to_dict", [](const Record& record) { return plainValue(*record.json); },
            "The same as plain dicts and lists.");
}

} // namespace warpfit::python
