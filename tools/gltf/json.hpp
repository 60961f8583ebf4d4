// Typed access to the members of a JSON object, with errors that name the member.
#pragma once

#include "tools/gltf/limits.hpp"
#include "tools/model/error.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace frusta::tools::gltf {

class Json {
public:
    using Key = std::string_view;

    Json(simdjson::dom::element element, Key key) : element_(element), key_(key) {}

    std::optional<Json> find(Key key) const {
        simdjson::dom::element member;
        // Some exporters write null for what they leave out.
        if (as<simdjson::dom::object>("an object")[key].get(member) != simdjson::SUCCESS || member.is_null()) return {};
        return Json(member, key);
    }

    Json operator[](Key key) const {
        if (const auto member = find(key)) return *member;
        fail("{} is missing", key);
    }

    std::optional<Json> extension(Key name) const {
        const auto extensions = find("extensions");
        return extensions ? extensions->find(name) : std::nullopt;
    }

    /// As it would be written in JSON, but without quotes.
    std::string spelled() const { return element_.is_string() ? std::string(text()) : simdjson::minify(element_); }
    double number() const { return as<double>("a number"); }
    std::string_view text() const { return as<std::string_view>("a string"); }

    std::string_view text_or_nothing() const { return element_.is_string() ? text() : ""; }

    /// glTF lets 100.0 and 1e2 stand for 100.
    std::size_t whole(std::uint64_t least = 0, std::uint64_t most = max_file_bytes - 1) const {
        const double value = number();
        if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
            fail("{} is {}, but must be a whole number from {} to {}", key_, value, least, most);
        }
        return static_cast<std::size_t>(value);
    }

    /// A reference into a list of `count` entries.
    std::uint32_t index(std::size_t count) const {
        const std::size_t value = whole();
        if (value >= count) fail("{} refers to entry {}, which is out of bounds in a list of {}", key_, value, count);
        return static_cast<std::uint32_t>(value);
    }

    /// The position of this string among `names`.
    template <class Enum>
    Enum choice(std::initializer_list<std::string_view> names) const {
        const auto found = std::ranges::find(names, text());
        if (found == names.end()) fail("{} cannot be '{:.60}'", key_, text());
        return static_cast<Enum>(found - names.begin());
    }

    /// An array of exactly as many numbers as `out` points to.
    void numbers(double* out, std::size_t count) const {
        if (size() != count) fail("{} must have {} numbers, not {}", key_, count, size());
        for (const auto item : array()) *out++ = Json(item, key_).as<double>("an array of numbers");
    }

    std::size_t size() const {
        const std::size_t count = array().size();
        if (count > max_entries) fail("{} has more entries than the limit, {}", key_, max_entries);
        return count;
    }

    template <class Visit>
    void for_each_member(const Visit& visit) const {
        for (const auto member : as<simdjson::dom::object>("an object")) {
            if (!member.value.is_null()) visit(member.key, Json(member.value, member.key));
        }
    }

    // Members that may be left out.

    bool flag(Key key, bool otherwise = false) const {
        const auto member = find(key);
        return member ? member->as<bool>("true or false") : otherwise;
    }

    std::string_view name() const {
        const auto member = find("name");
        return member ? member->text_or_nothing() : "";
    }

    double number_or(Key key, double otherwise) const {
        const auto member = find(key);
        return member ? member->number() : otherwise;
    }

    template <class Vector>
    Vector vector_or(Key key, Vector value) const {
        if (const auto member = find(key)) member->numbers(&value.x, Vector::length());
        return value;
    }

    std::size_t whole_or(Key key, std::size_t otherwise) const {
        const auto member = find(key);
        return member ? member->whole() : otherwise;
    }

    std::optional<std::uint32_t> index_if(Key key, std::size_t count) const {
        const auto member = find(key);
        return member ? std::optional(member->index(count)) : std::nullopt;
    }

    bool has_numbers(Key key, std::size_t count) const {
        const auto member = find(key);
        if (!member || !member->element_.is_array() || member->array().size() != count) return false;
        for (const auto item : member->array()) {
            if (!item.is_number()) return false;
        }
        return true;
    }

    std::size_t size_of(Key key) const {
        const auto member = find(key);
        return member ? member->size() : 0;
    }

    template <class Visit>
    void for_each(Key key, const Visit& visit) const {
        const auto member = find(key);
        if (!member) return;
        std::size_t position = 0;
        for (const auto item : member->array()) {
            within([&] { return fmt::format("{}[{}]", key, position); }, [&] { visit(Json(item, "it")); });
            ++position;
        }
    }

    template <class Read>
    auto list(Key key, const Read& read) const {
        std::vector<decltype(read(*this))> values;
        values.reserve(size_of(key));
        for_each(key, [&](const Json& item) { values.push_back(read(item)); });
        return values;
    }

    /// Whether this value, or any inside it, carries the extension.
    bool carries(Key name) const {
        const auto holds = [&](simdjson::dom::element child) { return Json(child, key_).carries(name); };
        if (element_.is_array()) {
            for (const auto item : array()) {
                if (holds(item)) return true;
            }
        } else if (element_.is_object()) {
            for (const auto member : as<simdjson::dom::object>("an object")) {
                if (member.key == "extensions" && member.value[name].error() == simdjson::SUCCESS) return true;
                if (member.key != "extras" && holds(member.value)) return true;
            }
        }
        return false;
    }

private:
    template <class T>
    T as(const char* kind) const {
        T value{};
        if (element_.get(value) != simdjson::SUCCESS) fail("{} must be {}", key_, kind);
        return value;
    }

    simdjson::dom::array array() const { return as<simdjson::dom::array>("an array"); }

    simdjson::dom::element element_;
    Key key_;
};

} // namespace frusta::tools::gltf
