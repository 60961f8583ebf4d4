#include "support/paths.hpp"

#include "c/culling.hpp"
#include "worlds/random.hpp"

#include <algorithm>
#include <atomic>
#include <new>
#include <numeric>
#include <thread>

namespace frusta::test {
namespace {

bool acts(const Rules& rules) {
    return rules.exact || rules.min_distance > 0 || rules.max_distance < infinity || rules.min_pixels > 0 ||
           rules.occlusion != nullptr || rules.wholly_inside;
}

template <class Bound>
Indices cull_from_c(const Frustum& frustum, const std::vector<Bound>& bounds, const Rules& rules) {
    const frusta_frustum c_frustum = to_c(frustum);
    frusta_rules c_rules = {};
    c_rules.exact = rules.exact;
    c_rules.wholly_inside = rules.wholly_inside ? 1 : 0;
    c_rules.min_distance = rules.min_distance;
    c_rules.max_distance = rules.max_distance;
    c_rules.viewport_height = rules.viewport_height;
    c_rules.min_pixels = rules.min_pixels;
    // The C object borrows what was drawn.
    frusta_occlusion c_occlusion = {{c::Memory(c::heap)}};
    const auto exchange = [&] {
        if (rules.occlusion != nullptr) std::swap(c_occlusion.value, const_cast<Occlusion&>(*rules.occlusion));
    };
    c_rules.occlusion = rules.occlusion != nullptr ? &c_occlusion : nullptr;
    const frusta_view view = {&c_frustum, acts(rules) ? &c_rules : nullptr};
    frusta_bounds c_bounds = {};
    c_bounds.shape = std::same_as<Bound, Sphere> ? FRUSTA_SPHERE
                     : std::same_as<Bound, Box>  ? FRUSTA_BOX
                                                 : FRUSTA_CENTERED_BOX;
    c_bounds.count = bounds.size();
    c_bounds.structs = bounds.data();
    Indices memory(bounds.size());
    frusta_list list = {memory.data(), memory.size(), 0};
    frusta_output output = {};
    output.lists = &list;
    exchange();
    frusta_cull(&view, 1, &c_bounds, &output, nullptr);
    exchange();
    memory.resize(list.count);
    return memory;
}

template <class Bound>
std::vector<PathResult> cull_all(const Frustum& frustum, const std::vector<Bound>& bounds, const Rules& rules) {
    // With no rules, a bare frustum takes the quicker way.
    const std::array views = {ViewRef{&frustum, acts(rules) ? &rules : nullptr}};
    const auto count = static_cast<std::uint32_t>(bounds.size());
    std::vector<PathResult> results;
    const auto where = [&](const char* path, auto kept) {
        results.push_back({path, {}});
        for (std::uint32_t i = 0; i < count; ++i)
            if (kept(i)) results.back().kept.push_back(i);
    };
    IndexList list;
    const auto listed = [&](const char* path, const Bounds& layout) {
        cull(views, layout, list);
        results.push_back({path, to_vector(list)});
    };
    if (!acts(rules)) {
        where("intersects", [&](std::uint32_t i) { return frustum.intersects(bounds[i]); });
        where("classify", [&](std::uint32_t i) { return frustum.classify(bounds[i]) != Containment::outside; });
    }
    if constexpr (!std::same_as<Bound, CenteredBox>)
        where("explain",
              [&](std::uint32_t i) { return explain(frustum, bounds[i], rules).reason == Verdict::Reason::kept; });
    results.push_back({"C", cull_from_c(frustum, bounds, rules)});
    listed("array", bounds);

    struct Holder {
        float before;
        Bound bound;
        char after;
    };
    std::vector<Holder> holders;
    std::array<std::vector<float>, 6> columns;
    for (const Bound& bound : bounds) {
        holders.push_back({0, bound, 0});
        for (std::size_t i = 0; i < sizeof bound / sizeof(float); ++i)
            columns[i].push_back(Strided<float>(&bound, 6)[i]);
    }
    listed("strided", strided(holders, &Holder::bound));
    const auto& [a, b, c, d, e, f] = columns;
    if constexpr (std::same_as<Bound, Sphere>) {
        listed("columns", SphereColumns{a.data(), b.data(), c.data(), d.data(), count});
    } else {
        using Columns = std::conditional_t<std::same_as<Bound, Box>, BoxColumns, CenteredBoxColumns>;
        listed("columns", Columns{a.data(), b.data(), c.data(), d.data(), e.data(), f.data(), count});
    }

    Indices memory(count);
    IndexBuffer buffer = {memory};
    cull(views, bounds, buffer);
    memory.resize(buffer.count);
    results.push_back({"buffer", memory});
    std::vector<std::uint64_t> words((count + 63) / 64, ~std::uint64_t{0});
    cull(views, bounds, BitMask{words});
    where("bit mask", [&](std::uint32_t i) { return (words[i / 64] >> i % 64 & 1) != 0; });
    Indices masks(count, ~0U);
    const Frustum everything;
    cull(std::array{ViewRef{&everything}, views[0]}, bounds, ViewMasks{masks});
    where("second of two views", [&](std::uint32_t i) { return masks[i] >> 1 != 0; });

    if constexpr (!std::same_as<Bound, CenteredBox>) {
        // Copies, so that even a few bounds make a tree.
        Scene scene;
        const std::size_t copies = count == 0 ? 0 : enough_for_a_tree / count + 1;
        for (std::uint32_t i = 0; i < copies * count; ++i) scene.add(bounds[i % count], i);
        for (const char* path : {"scene of movers", "scene at rest"}) {
            scene.cull(views, list);
            results.push_back({path, sorted(list)});
            std::erase_if(results.back().kept, [count](std::uint32_t id) { return id >= count; });
            scene.optimize();
        }
    }
    return results;
}

Vec3 random_point(worlds::Random& random, double low, double high) {
    return rounded({random.uniform(low, high), random.uniform(low, high), random.uniform(low, high)});
}

} // namespace

Indices sorted(const IndexList& list) {
    Indices indices = to_vector(list);
    std::sort(indices.begin(), indices.end());
    return indices;
}

std::vector<Handle> add_all(Scene& scene, const std::vector<Box>& boxes) {
    Indices ids(boxes.size());
    std::iota(ids.begin(), ids.end(), 0);
    std::vector<Handle> handles(boxes.size());
    scene.add(boxes, ids, handles);
    return handles;
}

frusta_frustum to_c(const Frustum& frustum) {
    frusta_frustum stored;
    new (&stored) c::StoredFrustum{true, frustum};
    return stored;
}

void for_each_instruction_set(const std::function<void(const std::string& name)>& body) {
    const InstructionSet best = instruction_set();
    for (const InstructionSet set : all_instruction_sets)
        if (use_instruction_set(set)) body(describe(set));
    use_instruction_set(best);
}

void Threads::operator()(std::uint32_t count, Task task) const {
    std::atomic<std::uint32_t> taken = 0;
    const auto work = [&] {
        for (std::uint32_t i = taken++; i < count; i = taken++) task(count - 1 - i);
    };
#ifndef __EMSCRIPTEN__
    const std::array others = {std::jthread(work), std::jthread(work)};
#endif
    work();
}

std::vector<PathResult> cull_every_way(const Frustum& frustum, const std::vector<Sphere>& spheres, const Rules& rules) {
    return cull_all(frustum, spheres, rules);
}
std::vector<PathResult> cull_every_way(const Frustum& frustum, const std::vector<Box>& boxes, const Rules& rules) {
    return cull_all(frustum, boxes, rules);
}
std::vector<PathResult> cull_every_way(const Frustum& frustum, const std::vector<CenteredBox>& boxes,
                                       const Rules& rules) {
    return cull_all(frustum, boxes, rules);
}

std::vector<Sphere> random_spheres(std::size_t count, double extent, double size, std::uint64_t seed) {
    worlds::Random random(seed);
    std::vector<Sphere> spheres(count);
    for (Sphere& sphere : spheres)
        sphere = {random_point(random, -extent, extent), static_cast<float>(random.uniform(0, size / 2))};
    return spheres;
}

std::vector<Box> random_boxes(std::size_t count, double extent, double size, std::uint64_t seed) {
    worlds::Random random(seed);
    std::vector<Box> boxes(count);
    for (Box& box : boxes) {
        box.min = random_point(random, -extent, extent);
        box.max = rounded(precise(box.min) + precise(random_point(random, 0, size)));
    }
    return boxes;
}

void* CountingResource::do_allocate(std::size_t size, std::size_t alignment) {
    if (allocations++ == fail_at) throw std::bad_alloc();
    bytes += size;
    peak_bytes = std::max(peak_bytes, bytes);
    return std::pmr::new_delete_resource()->allocate(size, alignment);
}

void CountingResource::do_deallocate(void* memory, std::size_t size, std::size_t alignment) {
    bytes -= size;
    std::pmr::new_delete_resource()->deallocate(memory, size, alignment);
}

} // namespace frusta::test
