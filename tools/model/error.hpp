#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace frusta::tools {

/// Bad input, or something that this machine lacks. The message is for the user.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `work`. If it fails, the message gains the place that `place()` names.
template <class Place, class Work>
decltype(auto) within(const Place& place, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail("{}: {}", place(), error.what());
    }
}

} // namespace frusta::tools
