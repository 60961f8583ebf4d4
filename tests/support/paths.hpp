// Every way there is to cull a batch, so that one test covers them all.
#pragma once

#include "support/reference.hpp"

#include <functional>
#include <string>
#include <vector>

namespace frusta::test {

using Indices = std::vector<std::uint32_t>;

inline Indices to_vector(const IndexList& list) { return {list.begin(), list.end()}; }
Indices sorted(const IndexList& list);

// Calls `body` with each instruction set that this machine has in use.
void for_each_instruction_set(const std::function<void(const std::string& name)>& body);

// A parallel-for that runs the tasks backwards, on three threads where the platform has any.
struct Threads {
    void operator()(std::uint32_t count, Task task) const;
};

struct PathResult {
    std::string path;
    Indices kept;
};

// What each layout, form of output and kind of scene keeps, ascending. The single test comes first.
std::vector<PathResult> cull_every_way(const Frustum& frustum, const std::vector<Sphere>& spheres);
std::vector<PathResult> cull_every_way(const Frustum& frustum, const std::vector<Box>& boxes);
std::vector<PathResult> cull_every_way(const Frustum& frustum, const std::vector<CenteredBox>& boxes);

// Bounds in a cube about the origin, of sizes up to `size`.
std::vector<Sphere> random_spheres(std::size_t count, double extent, double size, std::uint64_t seed);
std::vector<Box> random_boxes(std::size_t count, double extent, double size, std::uint64_t seed);

// Counts what is allocated, and throws at a chosen allocation.
class CountingResource : public std::pmr::memory_resource {
public:
    std::size_t allocations = 0;
    std::size_t bytes = 0;
    std::size_t peak_bytes = 0;
    std::size_t fail_at = SIZE_MAX;

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override;
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

} // namespace frusta::test
