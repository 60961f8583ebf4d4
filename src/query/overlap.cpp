// What a sphere or a box touches, in an array or a scene.
#include "cull/mistakes.hpp"
#include "cull/reporter.hpp"
#include "frusta/query.hpp"
#include "geometry/extent.hpp"
#include "scene/search.hpp"

namespace frusta {

using namespace detail;

namespace {

struct InRegion {
    struct State {};

    Region region;
    Status status = Status::ok;
    bool empty = false;

    InRegion(const Box& box, float radius) : region{box, std::abs(radius)} {
        const auto is_ordinary = [](float low, float high) { return low <= high && high - low < infinity; };
        if (is_ordinary(box.min.x, box.max.x) && is_ordinary(box.min.y, box.max.y) &&
            is_ordinary(box.min.z, box.max.z) && !std::isnan(radius))
            return;
        empty = is_empty_box(box);
        if (has_nan(box) || std::isnan(radius)) status = Status::not_finite;
        const Extent extent = status == Status::ok ? Extent(box) : around(splat(endless));
        const auto finite = [](DVec3 corner) {
            return round_nearest(lesser(greater(corner, splat(-largest_float)), splat(largest_float)));
        };
        region = {{finite(extent.low), finite(extent.high)}, status == Status::ok ? region.radius : infinity};
    }
    explicit InRegion(const Box& box) : InRegion(box, 0) {}
    explicit InRegion(const Sphere& sphere) : InRegion({sphere.center, sphere.center}, sphere.radius) {}

    static State root() { return {}; }
    static bool reads_boxes(State /*state*/) { return true; }
    std::uint32_t operator()(const Node& node, std::uint32_t children, State /*parent*/,
                             States<State>& /*states*/) const {
        return children & kernels().touching_children(region, node);
    }
    void test_leaves(const Leaves<State>& leaves, Bits<block_size>& bits) const {
        kernels().touching_in_leaves(region, leaves.block, leaves.spheres, leaves.passed, leaves.block.live, bits);
    }
    Word test_run(const Columns<run_size>& columns, bool spheres, std::size_t count) const {
        return kernels().touching(region, columns.view(spheres, count));
    }
    void scan(const BlockArray& array, std::size_t first, std::size_t count, Word* bits) const {
        scan_by_runs(*this, array, first, count, bits);
    }
};

// Stands for a query where the outputs want a view.
const Frustum& no_planes() {
    static const Frustum everything;
    return everything;
}

// find(report) calls report(objects, first, bits) for those that touch.
template <class Find>
HWY_NOINLINE CullResult report_all(const InRegion& test, Views view, std::size_t objects, const Output& output,
                                   Room room, Find find) {
    const std::array starts = {0U, static_cast<std::uint32_t>(objects)};
    CullResult result = run_tasks(view, output, starts, room, {}, [&](Reporter& reporter, std::uint32_t /*task*/) {
        if (test.empty) return;
        find([&](const Objects& some, std::size_t first, std::span<Word> bits) {
            reporter.report(0, some, first, bits);
        });
    });
    if (result.status == Status::ok) result.status = test.status;
    return result;
}

CullResult in_array(InRegion test, const Bounds& bounds, const Output& output, std::uint32_t layers,
                    Strided<std::uint32_t> object_layers) {
    const Rules rules = {.layers = layers};
    const std::array view = {ViewRef{&no_planes(), &rules}};
    if (const Status status = check(view, bounds, object_layers, output); status != Status::ok)
        return refuse(status, bounds.count, view, output);
    // The corners of such a box are rounded to nearest.
    if (bounds.shape == Bounds::Shape::centered_box)
        test.region.radius = round_up(
            test.region.radius + 2 * rounding_room(manhattan(Extent(test.region.box).size()) + test.region.radius));
    return report_all(test, view, bounds.count, output, Room::for_all, [&](auto report) {
        for (std::size_t first = 0; first < bounds.count; first += stretch_size) {
            const std::size_t count = std::min(stretch_size, bounds.count - first);
            Bits<stretch_size> bits;
            scan_by_runs(test, bounds, first, count, bits.data());
            report({bounds, object_layers}, first, std::span(bits).first(words_for(count)));
        }
    });
}

CullResult in_scene(const InRegion& test, const Scene& given, const Output& output, std::uint32_t layers) {
    const SceneState* scene = SceneState::of(given);
    if (scene != nullptr && output.lists.size() + output.buffers.size() == 1 && !test.empty &&
        test.status == Status::ok) {
        return write_plainly(output, scene->size, Room::for_results, [&](std::span<std::uint32_t> room) {
            std::size_t kept = 0;
            search(*scene, test, [&](const Objects& objects, std::span<Word> bits) {
                keep_layers(layers, objects, 0, bits);
                kept += list_bits(bits, 0, objects.ids, after(room, kept));
            });
            return kept;
        });
    }
    const Rules rules = {.layers = layers};
    const std::array view = {ViewRef{&no_planes(), &rules}};
    if (const Status status = check(view, output); status != Status::ok) return refuse(status, given, view, output);
    return report_all(test, view, given.size(), output, Room::for_results, [&](auto report) {
        if (scene != nullptr)
            search(*scene, test, [&](const Objects& objects, std::span<Word> bits) { report(objects, 0, bits); });
    });
}

} // namespace

CullResult overlapping(const Sphere& sphere, const Bounds& bounds, const Output& output, std::uint32_t layers,
                       Strided<std::uint32_t> object_layers) {
    return in_array(InRegion(sphere), bounds, output, layers, object_layers);
}

CullResult overlapping(const Box& box, const Bounds& bounds, const Output& output, std::uint32_t layers,
                       Strided<std::uint32_t> object_layers) {
    return in_array(InRegion(box), bounds, output, layers, object_layers);
}

CullResult Scene::overlapping(const Sphere& sphere, const Output& output, std::uint32_t layers) const {
    return in_scene(InRegion(sphere), *this, output, layers);
}

CullResult Scene::overlapping(const Box& box, const Output& output, std::uint32_t layers) const {
    return in_scene(InRegion(box), *this, output, layers);
}

} // namespace frusta
