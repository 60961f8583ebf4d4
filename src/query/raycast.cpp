// What a ray hits. One search finds the nearest few bounds, and the next goes on after the last of those.
#include "frusta/query.hpp"
#include "geometry/extent.hpp"
#include "scene/search.hpp"

#include <bit>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

// Orders hits by distance, and then by id, so that the shape of the tree changes nothing.
using Rank = std::uint64_t;
Rank rank_of(Hit hit) { return Rank{std::bit_cast<std::uint32_t>(hit.distance)} << 32 | hit.id; }
Hit hit_of(Rank rank) {
    return {static_cast<std::uint32_t>(rank), std::bit_cast<float>(static_cast<std::uint32_t>(rank >> 32))};
}

// Infinite for a miss.
float distance_to(const Sphere& sphere, const Ray& ray) {
    const DVec3 offset = widen(sphere.center) - widen(ray.origin);
    const DVec3 direction = widen(ray.direction);
    const double radius = std::abs(sphere.radius) + double_error * manhattan(offset);
    if (!(dot(offset, offset) > radius * radius)) return 0;
    const double middle = dot(offset, direction) / dot(direction, direction);
    const DVec3 aside = offset - middle * direction;
    const double half_chord = std::sqrt((radius * radius - dot(aside, aside)) / dot(direction, direction));
    return middle > 0 && half_chord >= 0 ? static_cast<float>(std::max(middle - half_chord, 0.0)) : infinity;
}

// The node test. It narrows as hits are found.
struct AlongRay {
    using State = float; // where the ray enters the box

    Slabs slabs;

    static State root() { return 0; }
    static bool reads_boxes(State /*entry*/) { return true; }
    static float distance(State entry) { return entry; }
    bool still_passes(const Node& /*node*/, std::size_t /*child*/, State entry) const { return entry <= slabs.to; }
    std::uint32_t operator()(const Node& node, std::uint32_t children, State /*parent*/, States<State>& entries) const {
        return children & kernels().crossed_children(slabs, node, entries);
    }
    Word test_run(const Columns<run_size>& columns, bool spheres, std::size_t count) const {
        RunValues entries;
        return kernels().crossed(slabs, columns.view(spheres, count), entries);
    }
    void scan(const BlockArray& array, std::size_t first, std::size_t count, Word* bits) const {
        scan_by_runs(*this, array, first, count, bits);
    }
};

class Nearest {
public:
    // A bound with a NaN has no distance. With `doubt_counts`, it is hit at 0.
    Nearest(const Ray& ray, std::uint32_t layers, bool doubt_counts)
        : ray_(ray), layers_(layers), doubt_counts_(doubt_counts) {
        test_.slabs = {{ray.origin.x, ray.origin.y, ray.origin.z},
                       {1 / ray.direction.x, 1 / ray.direction.y, 1 / ray.direction.z},
                       0,
                       0};
    }

    // Fills as much of `room` as there are hits from the rank `first` on and within `limit`, in order.
    std::span<Rank> find(const SceneState& scene, Rank first, float limit, std::span<Rank> room) {
        room_ = room;
        count_ = 0;
        first_ = first;
        test_.slabs.from = hit_of(first).distance;
        test_.slabs.to = std::min(limit * (1 + slab_error), largest_float);
        traverse(scene.tree, everything_in(scene), test_, [this](const Leaves<float>& leaves) {
            const auto leaf = static_cast<std::size_t>(std::countr_zero(leaves.passed));
            prefetch(&leaves.block.ids[leaf * node_width], 0, 1);
            ColumnView columns = leaves.block.view(leaves.spheres, node_width);
            for (const float*& column : columns.columns) column += leaf * node_width;
            add(objects_of(leaves.block, leaves.block.view(leaves.spheres).bounds()), leaf * node_width, columns,
                leaves.block.live[leaf]);
            return true;
        });
        if (scene.moving() != 0) find_movers(scene);
        return room.first(count_);
    }

private:
    HWY_NOINLINE void find_movers(const SceneState& scene) {
        const auto add_run = [this](const Objects& objects, std::span<Word> bits) {
            for (std::size_t first = 0; first < objects.bounds.count; first += run_size) {
                if (bits[first / run_size] == 0) continue;
                Columns<run_size> columns;
                const std::size_t count = std::min(run_size, objects.bounds.count - first);
                add(objects, first,
                    kernels().copy_columns(objects.bounds, first, count, columns.values.data(), run_size),
                    bits[first / run_size]);
            }
        };
        for_sections(scene, everything_in(scene),
                     [&](const Section& section) { section.search(test_, true, add_run); });
    }

    // For the chosen objects from `first` on.
    void add(const Objects& objects, std::size_t first, const ColumnView& columns, Word chosen) {
        RunValues entries;
        for (chosen &= kernels().crossed(test_.slabs, columns, entries); chosen != 0;) {
            const std::size_t i = take_lowest(chosen);
            if (!is_in_layers(objects.layers.count != 0 ? objects.layers[first + i] : all_layers, layers_)) continue;
            const auto is_nan = [i](const float* column) { return std::isnan(column[i]); };
            float distance = entries[i];
            if (distance == 0 &&
                std::ranges::any_of(std::span(columns.columns).first(floats_in(columns.spheres)), is_nan)) {
                if (!doubt_counts_) continue;
            } else if (columns.spheres) {
                const auto& column = columns.columns;
                distance =
                    std::max(distance, distance_to({{column[0][i], column[1][i], column[2][i]}, column[3][i]}, ray_));
            }
            if (distance <= test_.slabs.to) insert(rank_of({objects.ids[first + i], distance}));
        }
    }

    void insert(Rank rank) {
        std::size_t place = count_;
        while (place > 0 && room_[place - 1] > rank) --place;
        if (rank < first_ || place == room_.size() || (place > 0 && room_[place - 1] == rank)) return;
        count_ = std::min(count_ + 1, room_.size());
        std::copy_backward(room_.data() + place, room_.data() + count_ - 1, room_.data() + count_);
        room_[place] = rank;
        if (count_ == room_.size()) test_.slabs.to = hit_of(room_.back()).distance;
    }

    const Ray& ray_;
    std::uint32_t layers_;
    bool doubt_counts_;
    AlongRay test_;
    Rank first_ = 0;
    std::span<Rank> room_;
    std::size_t count_ = 0;
};

bool is_usable(const Ray& ray) {
    return is_finite(widen(ray.origin)) && is_finite(widen(ray.direction)) && ray.max_distance >= 0;
}

} // namespace

std::optional<Hit> Scene::raycast(const Ray& ray, std::uint32_t layers) const {
    std::array<Rank, 1> room;
    if (state_ == nullptr || !is_usable(ray) ||
        Nearest(ray, layers, false).find(*state_, 0, ray.max_distance, room).empty())
        return std::nullopt;
    return hit_of(room[0]);
}

std::optional<Hit> Scene::raycast(const Ray& ray, RayTest test, std::uint32_t layers) const {
    std::optional<Hit> best;
    if (state_ == nullptr || !is_usable(ray)) return best;
    Nearest nearest(ray, layers, true);
    std::array<Rank, 512> room;
    Rank next = 0;
    // Most rays end at one of the first bounds.
    for (std::size_t wanted = 4;; wanted = std::min(4 * wanted, room.size())) {
        const auto found =
            nearest.find(*state_, next, best ? best->distance : ray.max_distance, std::span(room).first(wanted));
        for (const Rank rank : found) {
            const Hit bound = hit_of(rank);
            if (best && bound.distance >= best->distance * (1 + slab_error)) return best;
            const float distance = test(bound);
            if (distance >= 0 && distance <= ray.max_distance && distance < (best ? best->distance : infinity))
                best = {bound.id, distance};
        }
        if (found.size() < wanted) return best;
        next = found.back() + 1;
    }
}

} // namespace frusta
