#pragma once

#include "tools/model/model.hpp"

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

namespace frusta::tools {

/// A JSON value, as the text to print. It is all ASCII, so a user's names cannot steer a terminal.
class JsonText {
public:
    JsonText() : text_("null") {}
    JsonText(std::string_view text);
    JsonText(const std::string& text) : JsonText(std::string_view(text)) {}
    JsonText(const char* text) : JsonText(std::string_view(text)) {}
    JsonText(bool value) : text_(value ? "true" : "false") {}
    template <std::unsigned_integral Whole>
    JsonText(Whole number) : text_(std::to_string(number)) {}
    /// Null where it is not finite.
    JsonText(double number);
    JsonText(const glm::dvec3& point);
    JsonText(const std::vector<std::string>& texts);

    static JsonText object(std::initializer_list<std::pair<const char*, JsonText>> members);
    static JsonText array();

    /// To an object.
    JsonText& add(const char* key, const JsonText& value);
    /// To an array.
    JsonText& add(const JsonText& item);

    const std::string& text() const { return text_; }

private:
    void append(std::string_view entry);

    std::string text_;
};

/// Its number and name, and where it is in the file.
JsonText json_of_object(const Model& model, std::uint32_t object);

} // namespace frusta::tools
