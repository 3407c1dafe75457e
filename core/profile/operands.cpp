#include "warpfit/profile/operator_cost.hpp"
#include "warpfit/support/json.hpp"
#include "warpfit/support/numbers.hpp"
#include "warpfit/support/text.hpp"

namespace warpfit {
namespace {

std::vector<std::int64_t> sizesIn(const JsonValue& list) {
    std::vector<std::int64_t> sizes;
    for (const JsonValue& size : list) {
        if (!size.is_number_unsigned() || size.get<std::uint64_t>() > INT64_MAX) {
            return {};
        }
        sizes.push_back(size.get<std::int64_t>());
    }
    return sizes;
}

/// "1", "True" or "[1, 1]"
std::vector<std::int64_t> valuesIn(std::string_view text) {
    std::vector<std::int64_t> values;
    for (const std::string_view word : split(text, "[], ")) {
        values.push_back(word == "True" ? 1 : toInteger(word).value_or(0));
    }
    return values;
}

} // namespace

std::vector<Operand> operandsIn(std::string_view json) {
    const JsonValue lists = JsonValue::parse(json, nullptr, false);
    if (!lists.is_array() || lists.size() != 4 || !lists[0].is_array()) {
        return {};
    }
    std::vector<Operand> operands(lists[0].size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const auto itemOf = [&](std::size_t list) {
            return lists[list].is_array() && i < lists[list].size() ? lists[list][i] : JsonValue();
        };
        const auto textOf = [&](std::size_t list) {
            return itemOf(list).is_string() ? itemOf(list).get<std::string>() : "";
        };
        operands[i] = {textOf(1), sizesIn(lists[0][i]), sizesIn(itemOf(2)), valuesIn(textOf(3))};
        for (const JsonValue& item : lists[0][i]) {
            if (item.is_array()) {
                operands[i].itemSizes.push_back(sizesIn(item));
            }
        }
    }
    return operands;
}

} // namespace warpfit
