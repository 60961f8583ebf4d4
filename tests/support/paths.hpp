// Every way there is to cull a batch, so that one test covers them all.
#pragma once

#include "support/reference.hpp"

#include <frusta/frusta.h>

#include <algorithm>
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

// What each layout, form of output, kind of scene and the C interface keep, ascending. Single tests come first.
std::vector<PathResult> cull_every_way(const Frustum& frustum, const std::vector<Sphere>& spheres,
                                       const Rules& rules = {});
std::vector<PathResult> cull_every_way(const Frustum& frustum, const std::vector<Box>& boxes, const Rules& rules = {});
std::vector<PathResult> cull_every_way(const Frustum& frustum, const std::vector<CenteredBox>& boxes,
                                       const Rules& rules = {});

// Names the first of those paths, or of the instances and the exact test, that drops any of the bounds. Empty if none.
template <class Bound>
std::string path_that_drops(const Frustum& frustum, const std::vector<Bound>& bounds, Rules rules = {}) {
    for (const auto& [path, kept] : cull_every_way(frustum, bounds, rules))
        if (kept.size() != bounds.size()) return path;
    IndexList list;
    const std::vector identities(bounds.size(), Mat4().as<float>());
    if (cull(View{frustum, rules}, instances(bounds, identities), list).visible != bounds.size()) return "instances";
    rules.exact = true;
    return cull(View{frustum, rules}, bounds, list).visible != bounds.size() ? "exact" : "";
}

// For one bound on every path and instruction set: "kept", "dropped", or else the first path that disagrees.
template <class Bound>
std::string fate(const Frustum& frustum, const Bound& bound, const Rules& rules = {}) {
    const std::vector copies(65, bound);
    std::string result;
    for_each_instruction_set([&](const std::string& set) {
        for (const auto& [path, kept] : cull_every_way(frustum, copies, rules)) {
            const std::string own = kept.empty() ? "dropped" : kept.size() == copies.size() ? "kept" : "partly kept";
            if (result.empty()) result = own;
            if (result != own && result.find(',') == std::string::npos)
                result.append(", but not by ").append(path).append(" on ").append(set);
        }
    });
    return result;
}

// Adds `count` objects with the ids 0, 1, 2 and so on, taking the bounds in turn, and builds the tree.
template <class Bound>
Scene resting_scene(const std::vector<Bound>& bounds, std::size_t count = 0) {
    Scene scene;
    for (std::uint32_t i = 0; i < std::max(count, bounds.size()); ++i) scene.add(bounds[i % bounds.size()], i);
    scene.optimize();
    return scene;
}

// Their ids are their indices.
std::vector<Handle> add_all(Scene& scene, const std::vector<Box>& boxes);

// More objects than a scene keeps without a tree. A test holds that.
inline constexpr std::size_t enough_for_a_tree = 600;

// The same volume for the C interface.
frusta_frustum to_c(const Frustum& frustum);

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
