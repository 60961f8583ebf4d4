#pragma once

#include <nanobind/nanobind.h>

#include <mutex>
#include <shared_mutex>

namespace frusta::python {

// A value that threads share. The GIL is let go first, so no thread holds it while it waits for the lock.
template <class T>
struct Guarded {
    T value;
    mutable std::shared_mutex mutex;

    template <class Use>
    auto read(Use use) const {
        const nanobind::gil_scoped_release release;
        const std::shared_lock lock(mutex);
        return use(value);
    }

    template <class Use>
    auto write(Use use) {
        const nanobind::gil_scoped_release release;
        const std::unique_lock lock(mutex);
        return use(value);
    }
};

} // namespace frusta::python
