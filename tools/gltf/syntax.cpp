#include "tools/gltf/syntax.hpp"

#include "tools/gltf/files.hpp"
#include "tools/gltf/limits.hpp"

#include <algorithm>
#include <cctype>
#include <string>

namespace frusta::tools::gltf {
namespace {

static_assert(json_padding >= simdjson::SIMDJSON_PADDING);

// Whether the text starts with an escape such as \uD83E, whose second digit is one of these.
bool starts_with_surrogate(std::string_view text, std::string_view digits) {
    return text.size() >= 6 && (text.starts_with("\\ud") || text.starts_with("\\uD")) &&
           digits.find(text[3]) != std::string_view::npos;
}

// Replaces half surrogate pairs and bad UTF-8 in the string that `rest` starts with, and returns its length.
std::size_t mend_string(std::string_view rest, char* out) {
    std::size_t size = 1;
    while (size < rest.size() && rest[size] != '"') {
        const std::string_view next = rest.substr(size);
        if (starts_with_surrogate(next, "89abAB") && starts_with_surrogate(next.substr(6), "cdefCDEF")) {
            size += 12;
            continue;
        }
        if (starts_with_surrogate(next, "89abcdefABCDEF")) std::copy_n("\\ufffd", 6, out + size);
        size += next[0] == '\\' ? 2 : 1;
    }
    size = std::min(size + 1, rest.size());
    if (!simdjson::validate_utf8(rest.data(), size))
        std::replace_if(
            out, out + size, [](unsigned char c) { return c >= 0x80; }, '?');
    return size;
}

// Rounds an integer that may not fit 64 bits, to 17 digits and an exponent.
std::size_t mend_number(std::string_view rest, char* out) {
    const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789.eE+-"));
    if (number.size() > 18 && number.find_first_of(".eE+-") == std::string_view::npos)
        fmt::format_to_n(out, number.size(), "{:<{}}", fmt::format("{}e{}", number.substr(0, 17), number.size() - 17),
                         number.size());
    return number.size();
}

// The same JSON within simdjson's narrower rules. Every token keeps its place.
std::string mended(std::string_view json) {
    std::string text(json);
    for (std::size_t at = 0; at < json.size();) {
        if (json[at] == '"') {
            at += mend_string(json.substr(at), &text[at]);
        } else {
            at += std::isdigit(static_cast<unsigned char>(json[at])) != 0 ? mend_number(json.substr(at), &text[at]) : 1;
        }
    }
    return text;
}

void read_through(simdjson::ondemand::value value, int levels_left) {
    using enum simdjson::ondemand::json_type;
    if (levels_left == 0) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
    switch (value.type().value()) {
    case array:
        for (auto item : value.get_array()) read_through(item.value(), levels_left - 1);
        break;
    case object:
        for (auto member : value.get_object()) read_through(member.value().value(), levels_left - 1);
        break;
    case string: value.get_string().value(); break;
    case boolean: value.get_bool().value(); break;
    default:
        if (!value.raw_json_token().starts_with("null")) value.get_double().value();
    }
}

// The fast parser tells what is wrong but not where. The lazy one stops at the place.
std::string place_of_syntax_error(const simdjson::padded_string& json) {
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document document;
    if (parser.iterate(json).get(document) != simdjson::SUCCESS) return {};
    try {
        read_through(document.get_value().value(), 500);
    } catch (const simdjson::simdjson_error&) { // the document has stopped there
    }
    const char* place = nullptr;
    if (document.current_location().get(place) != simdjson::SUCCESS || place <= json.data() + 1) return {};
    const std::string_view before(json.data(), place);
    return fmt::format(", near line {}, column {}", 1 + std::ranges::count(before, '\n'),
                       before.size() - before.rfind('\n'));
}

} // namespace

simdjson::dom::element parse_json(std::string_view json, simdjson::dom::parser& parser) {
    if (json.size() > max_json_bytes) fail("its JSON is larger than the limit, {} GiB", max_json_bytes >> 30);
    simdjson::dom::element root;
    if (parser.parse(json.data(), json.size(), false).get(root) == simdjson::SUCCESS) return root;
    const simdjson::padded_string text(mended(json));
    const simdjson::error_code error = parser.parse(text).get(root);
    if (error == simdjson::SUCCESS) return root;
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    fail("this is not glTF, or its JSON is damaged or cut short{}: {}", place_of_syntax_error(text),
         simdjson::error_message(error));
}

} // namespace frusta::tools::gltf
