#include "tools/cli/json_text.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

namespace frusta::tools {

JsonText::JsonText(std::string_view text) : text_("\"") {
    std::u8string utf8(text.begin(), text.end());
    if (!simdjson::validate_utf8(text))
        std::ranges::replace_if(
            utf8, [](char8_t c) { return c >= 0x80; }, u8'?');
    for (const char16_t unit : std::filesystem::path(utf8).u16string()) {
        if (unit == '"' || unit == '\\') text_ += '\\';
        if (unit == '\n') {
            text_ += "\\n";
        } else if (unit >= ' ' && unit <= '~') {
            text_ += static_cast<char>(unit);
        } else {
            fmt::format_to(std::back_inserter(text_), "\\u{:04x}", static_cast<unsigned>(unit));
        }
    }
    text_ += '"';
}

JsonText::JsonText(double number) : text_(std::isfinite(number) ? fmt::format("{}", number + 0.0) : "null") {}

JsonText::JsonText(const glm::dvec3& point) : text_("[]") { add(point.x).add(point.y).add(point.z); }

JsonText::JsonText(const std::vector<std::string>& texts) : text_("[]") {
    for (const std::string& text : texts) add(text);
}

JsonText JsonText::object(std::initializer_list<std::pair<const char*, JsonText>> members) {
    JsonText json;
    json.text_ = "{}";
    for (const auto& [key, value] : members) json.add(key, value);
    return json;
}

JsonText JsonText::array() { return std::vector<std::string>(); }

JsonText& JsonText::add(const char* key, const JsonText& value) {
    append(fmt::format("\"{}\":{}", key, value.text_));
    return *this;
}

JsonText& JsonText::add(const JsonText& item) {
    append(item.text_);
    return *this;
}

void JsonText::append(std::string_view entry) {
    if (text_.size() > 2) text_.insert(text_.size() - 1, 1, ',');
    text_.insert(text_.size() - 1, entry);
}

JsonText json_of_object(const Model& model, std::uint32_t object) {
    const Object& source = model.objects[object];
    return JsonText::object({{"object", object},
                             {"name", model.name(object)},
                             {"node", source.node},
                             {"primitive", source.primitive},
                             {"instance", source.instance}});
}

} // namespace frusta::tools
