#include "support/scene_model.hpp"

#include "support/queries.hpp"

#include <algorithm>
#include <cmath>

namespace frusta::test {

void SceneModel::reserve() {
    scene_.reserve(2 * usual_size_);
    scene_.remove(scene_.add(Box{}, 0, 1)); // the first use of layers allocates too
    allowed_allocations_ = memory_.allocations;
}

SceneModel::Bound SceneModel::random_bound(Random& random) const {
    // On a grid, so that a bound is seldom within rounding of a plane.
    const auto snap = [](Point p) { return rounded({std::round(p.x), std::round(p.y), std::round(p.z)}); };
    const Point center = focus_ + random.uniform(0, 80) * random_direction(random);
    constexpr std::array odd_values = {NAN, infinity, -infinity, 1e30F, -3e38F, 500.0F};
    if (random.below(4) == 0)
        return Sphere{snap(center), random.below(50) == 0 ? odd_values[random.below(odd_values.size())]
                                                          : static_cast<float>(random.below(4))};
    if (random.below(200) == 0) return Box::empty();
    Box box = {snap(center), snap(center + 3 * random_direction(random))};
    if (random.below(50) == 0) box.max.y = odd_values[random.below(odd_values.size())];
    return box;
}

bool SceneModel::move_batch(Random& random, std::size_t count) {
    std::vector<Handle> handles;
    std::vector<Box> boxes;
    std::size_t stale = 0;
    const bool only_boxes = random.below(2) == 0;
    for (std::size_t i = 0; i < std::min(count, entries_.size()); ++i) {
        const Bound bound = random_bound(random);
        const Box* box = std::get_if<Box>(&bound);
        if (box == nullptr && !only_boxes) continue;
        const bool use_stale = random.below(300) == 0;
        handles.push_back(use_stale ? stale_[random.below(stale_.size())] : entries_[i].handle);
        boxes.push_back(box != nullptr ? *box : Box{});
        stale += use_stale ? 1 : 0;
        if (!use_stale) entries_[i].bound = boxes.back();
    }
    return scene_.move(handles, boxes).stale == stale;
}

bool SceneModel::edit(Random& random) {
    const auto count = static_cast<std::size_t>(log_uniform(random, 1, static_cast<Real>(usual_size_)));
    bool ok = true;
    switch (random.below(8)) {
    case 0:
    case 1:
        for (std::size_t i = 0; i < count && entries_.size() < 2 * usual_size_; ++i) {
            Entry entry = {{},
                           random_bound(random),
                           static_cast<std::uint32_t>(random.next()),
                           random.below(1000) == 0 ? 2 : all_layers};
            entry.handle =
                std::visit([&](const auto& bound) { return scene_.add(bound, entry.id, entry.layers); }, entry.bound);
            entries_.push_back(entry);
        }
        break;
    case 2: {
        // The oldest, which lie together, or any.
        const auto removed = static_cast<std::ptrdiff_t>(std::min(count, entries_.size()));
        for (std::ptrdiff_t i = 0; i < removed; ++i) {
            if (count % 2 == 0) std::swap(entries_[i], entries_[i + random.below(entries_.size() - i)]);
            ok &= scene_.remove(entries_[i].handle);
            stale_.push_back(entries_[i].handle);
        }
        entries_.erase(entries_.begin(), entries_.begin() + removed);
        break;
    }
    case 3:
        for (std::size_t i = 0; i < count && !entries_.empty(); ++i) {
            Entry& entry = entries_[random.below(entries_.size())];
            entry.bound = random_bound(random);
            ok &= std::visit([&](const auto& bound) { return scene_.move(entry.handle, bound); }, entry.bound);
            if (random.below(1000) == 0) ok &= scene_.set_layers(entry.handle, entry.layers = 4);
        }
        break;
    case 4:
        // Three frames alike make the movers follow the order.
        for (std::size_t i = 1 + random.below(4); i > 0; --i) {
            ok &= move_batch(random, 2 * count);
            if (count % 2 == 0) scene_.optimize();
        }
        break;
    case 5:
        focus_ = random.uniform(0, 150) * random_direction(random);
        if (random.below(30) == 0) {
            scene_.clear();
            for (const Entry& entry : entries_) stale_.push_back(entry.handle);
            entries_.clear();
        }
        if (random.below(8) == 0 && allowed_allocations_ == SIZE_MAX) scene_.shrink_to_fit();
        break;
    default:
        const std::size_t budget = random.below(3) == 0 ? count : max_objects;
        for (std::size_t i = random.below(2) == 0 ? 1 : random.below(150); i > 0; --i) scene_.optimize({}, budget);
    }
    return ok && !scene_.contains(stale_[random.below(stale_.size())]);
}

// Enough small ones make the movers fit their trees.
std::string SceneModel::compare_queries(Random& random) const {
    const Vec3 corner = rounded(focus_ + 20 * random_direction(random));
    const Box region = {corner, {corner.x + 4, corner.y + 4, corner.z + 4}};
    const Ray ray = {corner, rounded(random_direction(random))};
    Indices expected;
    Real nearest = infinity;
    for (const Entry& entry : entries_) {
        std::visit(
            [&](const auto& bound) {
                if (gap(region, bound) <= 0) expected.push_back(entry.id);
                nearest = std::min(nearest, test::entry(ray, bound));
            },
            entry.bound);
    }
    std::ranges::sort(expected);
    IndexList list;
    for (std::size_t i = 1 + random.below(16); i > 0; --i) scene_.overlapping(region, list);
    if (!std::ranges::includes(sorted(list), expected) || list.size() > expected.size() + 1) return "what touches";
    return scene_.raycast(ray).value_or(Hit{0, infinity}).distance <= nearest * (1 + 1e-5) ? "" : "what a ray hits";
}

std::string SceneModel::compare(Random& random) const {
    if (scene_.size() != entries_.size()) return "the size";
    if (std::string difference = compare_queries(random); !difference.empty()) return difference;
    if (const char* fault = scene_.validate()) return fault;
    const SceneStats stats = scene_.stats();
    if (stats.resting + stats.moving != entries_.size() || stats.bytes != memory_.bytes) return "the stats";
    if (memory_.allocations > allowed_allocations_) return "an allocation";
    const Frustum camera =
        Rig{.eye = 50 * random_direction(random), .direction = random_direction(random), .near_distance = 5}.frustum();
    const std::array volumes = {camera,
                                camera.shadow_casters(PointLight{rounded(99 * random_direction(random)),
                                                                 random.below(2) == 0 ? infinity : 90.3F}),
                                Frustum::from_planes(std::array{Plane{rounded(random_direction(random)), 3}})};
    const View view = {volumes[random.below(volumes.size())], {.layers = random.below(2) == 0 ? all_layers : 3}};
    Indices expected;
    for (const Entry& entry : entries_) {
        const bool kept = std::visit([&](const auto& bound) { return view.frustum.intersects(bound); }, entry.bound);
        if (kept && (entry.layers & view.rules.layers) != 0) expected.push_back(entry.id);
    }
    std::ranges::sort(expected);
    IndexList list;
    scene_.cull(view.rules.layers == all_layers ? Views(view.frustum) : Views(view), list);
    if (sorted(list) != expected) return "what is visible";

    if (entries_.empty()) return "";
    const Entry& entry = entries_[random.below(entries_.size())];
    if (const auto* sphere = std::get_if<Sphere>(&entry.bound))
        return !scene_.box(entry.handle) && scene_.sphere(entry.handle).value().center.z == sphere->center.z
                   ? ""
                   : "a sphere";
    const Box& box = std::get<Box>(entry.bound);
    const Box read = scene_.box(entry.handle).value();
    return !scene_.sphere(entry.handle) && std::minmax(read.min.z, read.max.z) == std::minmax(box.min.z, box.max.z)
               ? ""
               : "a box";
}

std::string SceneModel::step(Random& random) { return edit(random) ? compare(random) : "what an edit returned"; }

} // namespace frusta::test
