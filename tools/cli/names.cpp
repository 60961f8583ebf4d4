#include "tools/cli/names.hpp"

#include "tools/model/error.hpp"
#include "tools/model/text.hpp"

#include <array>
#include <charconv>

namespace frusta::tools {
namespace {

using Names = std::vector<std::array<std::string, 2>>; // the usual one first

std::string listed(const Names& names, const std::vector<std::size_t>& numbers) {
    constexpr std::size_t most = 8;
    std::string text;
    for (std::size_t i = 0; i < std::min(numbers.size(), most); ++i)
        text += (i == 0 ? "" : ", ") + numbered(numbers[i], names[numbers[i]][0]);
    return numbers.size() > most ? text + " and more, which frusta info lists" : text;
}

std::size_t find(const char* kind, const Names& names, const std::string& wanted) {
    if (names.empty()) fail("--{0}: '{1}' is not there: the scene has no {0}s", kind, wanted);
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(wanted.data(), wanted.data() + wanted.size(), number);
    if (error == std::errc() && end == wanted.data() + wanted.size() && number < names.size()) return number;

    const auto those = [&](const auto& matches) {
        std::vector<std::size_t> found;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (matches(names[i])) found.push_back(i);
        }
        return found;
    };
    for (const bool any_case : {false, true}) {
        for (std::size_t which = 0; which < 2 && !wanted.empty(); ++which) {
            const std::vector<std::size_t> found = those([&](const auto& own) {
                return any_case ? lower_case(own[which]) == lower_case(wanted) : own[which] == wanted;
            });
            if (found.size() == 1) return found[0];
            if (found.size() > 1)
                fail("--{}: '{}' names several, so give a number: {}", kind, wanted, listed(names, found));
        }
    }
    fail("--{0}: '{1}' is not there: the scene's {0}s are 0 to {2}: {3}", kind, wanted, names.size() - 1,
         listed(names, those([](const auto&) { return true; })));
}

} // namespace

std::string numbered(std::size_t number, const std::string& name) {
    return name.empty() ? std::to_string(number) : fmt::format("{} '{}'", number, name);
}

std::size_t find_camera(const Model& model, const std::string& name) {
    Names names(model.cameras.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = {model.cameras[i].name, model.cameras[i].other_name};
    return find("camera", names, name);
}

std::size_t find_clip(const Model& model, const std::string& name) {
    Names names(model.clips.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i][0] = model.clips[i].name;
    if (names.size() == 1) names[0][1] = "all";
    return find("animation", names, name);
}

} // namespace frusta::tools
