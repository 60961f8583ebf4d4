// The library starts no threads. Callers lend it theirs through one callback.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace frusta {

/// One piece of work for each index.
struct Task {
    void (*run)(void* context, std::uint32_t index);
    void* context;

    void operator()(std::uint32_t index) const { run(context, index); }
};

template <class Callable>
concept TaskRunner = std::invocable<Callable&, std::uint32_t, Task>;

template <class Callable>
concept StatelessTaskRunner = TaskRunner<Callable> && std::is_empty_v<Callable>;

/// Refers to a callable `(uint32_t count, Task task)` that calls task(i) once for each i below count, on any threads
/// and in any order, and returns when all are done. Results never depend on it.
class ParallelFor {
public:
    ParallelFor() = default;

    /// The callable has to outlive this object.
    template <TaskRunner Callable>
    ParallelFor(Callable& callable)
        : callable_(const_cast<std::remove_const_t<Callable>*>(std::addressof(callable))),
          call_([](void* self, std::uint32_t count, Task task) { (*static_cast<Callable*>(self))(count, task); }) {}

    /// A temporary is taken only if it captures nothing, so it cannot dangle.
    template <StatelessTaskRunner Callable>
    ParallelFor(const Callable&& /*callable*/)
        : call_([](void* /*self*/, std::uint32_t count, Task task) { Callable{}(count, task); }) {}

    explicit operator bool() const { return call_ != nullptr; }

    /// Calls body(i) for each i below count: on this thread, if there is no callable.
    template <class Body>
    void for_each(std::uint32_t count, Body body) const {
        if (call_ != nullptr && count > 1) {
            call_(callable_, count, {[](void* self, std::uint32_t i) { (*static_cast<Body*>(self))(i); }, &body});
        } else {
            for (std::uint32_t i = 0; i < count; ++i) body(i);
        }
    }

private:
    void* callable_ = nullptr;
    void (*call_)(void*, std::uint32_t, Task) = nullptr;
};

} // namespace frusta
