// Runs a scene and its occluders for longer than a test can. It fails if an answer is wrong or memory grows, and prints
// how times drift.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <vector>

namespace {

using namespace frusta;
using namespace frusta::test;

constexpr std::uint32_t objects = 100000;
constexpr std::uint32_t replaced_each_frame = objects / 1000;
constexpr std::uint32_t moved_each_frame = objects / 100;
constexpr std::uint32_t occluder_step = 25; // every so many objects have a solid box around them
constexpr std::uint32_t frames = 100000;
constexpr double side = 1000;

double least_microseconds(const Scene& scene, const Frustum& view, IndexList& list) {
    using Clock = std::chrono::steady_clock;
    auto least = Clock::duration::max();
    for (int i = 0; i < 200; ++i) {
        const auto start = Clock::now();
        scene.cull(view, list);
        least = std::min(least, Clock::now() - start);
    }
    return std::chrono::duration<double, std::micro>(least).count();
}

// Objects are replaced and moved in a cube. If it travels, the oldest are the ones replaced, at its front.
class Churn {
public:
    explicit Churn(bool travels) : travels_(travels), ids_(objects) {
        std::iota(ids_.begin(), ids_.end(), 0);
        for (const std::uint32_t id : ids_) {
            boxes_.push_back(box_at(side * id / objects));
            handles_.push_back(scene_.add(boxes_.back(), id));
            if (id % occluder_step == 0) walls_.push_back(occluders_.add(wall_around(id)));
        }
    }

    bool run() {
        std::printf("%s\n%8s %10s %10s %14s\n", travels_ ? "A window along a line" : "A cloud in place", "frame",
                    "bytes", "query, us", "/ fresh build");
        const std::size_t allocations = memory_.allocations;
        std::size_t occlusion_bytes = 0;
        for (std::uint32_t frame = 0; frame <= frames; ++frame) {
            edit(frame);
            scene_.optimize();
            if (frame % 10 == 0) occlusion_.draw(camera().frustum(), occluders_);
            if (frame % (frames / 10) == 0 && !(report(frame) && hides_only_what_is_hidden())) return false;
            if (frame == frames / 10) occlusion_bytes = occlusion_memory_.bytes;
        }
        return memory_.allocations == allocations && occlusion_memory_.bytes < 2 * occlusion_bytes;
    }

private:
    Box box_at(double x) {
        const Point corner = {x, random_.uniform(0, side), random_.uniform(0, side)};
        return {rounded(corner), rounded(corner + Point{2, 2, 2})};
    }

    Box wall_around(std::uint32_t id) const {
        return {boxes_[id].min, rounded(precise(boxes_[id].min) + Point{30, 30, 30})};
    }

    Rig camera() const {
        return {.eye = {back_ + side / 2, side / 2, side / 2}, .near_distance = 10, .far_distance = 420};
    }

    // The line of sight to a corner of each hidden object has to cross a wall.
    bool hides_only_what_is_hidden() const {
        const Frustum view = camera().frustum();
        IndexList unhidden;
        IndexList in_view;
        scene_.cull(View{view, {.occlusion = &occlusion_}}, unhidden);
        scene_.cull(view, in_view);
        Indices hidden;
        std::ranges::set_difference(sorted(in_view), sorted(unhidden), std::back_inserter(hidden));
        const auto is_behind_a_wall = [&](std::uint32_t id) {
            const Point corner = precise(boxes_[id].min);
            bool behind = !view.intersects(boxes_[id].min);
            for (std::uint32_t other = 0; other < objects && !behind; other += occluder_step) {
                const auto [low, high] = wall_around(other);
                Sight sight = {camera().eye, corner - camera().eye, 0, 1};
                for (const Point axis : {Point{1, 0, 0}, Point{0, 1, 0}, Point{0, 0, 1}}) {
                    sight.cut({axis, -dot(axis, precise(low))});
                    sight.cut({-1 * axis, dot(axis, precise(high))});
                }
                behind = sight.from <= sight.to;
            }
            return behind;
        };
        std::printf("%8s %zu of %zu are hidden\n", "", hidden.size(), in_view.size());
        return !hidden.empty() && std::ranges::all_of(hidden, is_behind_a_wall);
    }

    void edit(std::uint32_t frame) {
        for (std::uint32_t i = 0; i < replaced_each_frame; ++i) {
            const auto id = static_cast<std::uint32_t>(travels_ ? (frame * replaced_each_frame + i) % objects
                                                                : random_.below(objects));
            back_ += travels_ ? side / objects : 0;
            boxes_[id] = box_at(travels_ ? back_ + side : random_.uniform(0, side));
            scene_.remove(handles_[id]);
            handles_[id] = scene_.add(boxes_[id], id);
            if (id % occluder_step != 0) continue;
            occluders_.remove(walls_[id / occluder_step]);
            walls_[id / occluder_step] = occluders_.add(wall_around(id));
        }
        // Every 500 frames these come to rest, and others start.
        for (std::uint32_t id = frame / 500 % 100; id < objects; id += objects / moved_each_frame) {
            boxes_[id] = box_at(boxes_[id].min.x);
            scene_.move(handles_[id], boxes_[id]);
            if (id % occluder_step == 0) occluders_.move(walls_[id / occluder_step], wall_around(id));
        }
    }

    bool report(std::uint32_t frame) {
        const Frustum view = camera().frustum();
        Scene fresh;
        std::vector<Handle> handles(objects);
        fresh.add(boxes_, ids_, handles);
        fresh.optimize();
        IndexList list;
        const double fresh_time = least_microseconds(fresh, view, list);
        const double time = least_microseconds(scene_, view, list);
        std::printf("%8u %10zu %10.1f %14.2f\n", frame, memory_.bytes, time, time / fresh_time);
        IndexList scanned;
        cull(view, boxes_, scanned);
        return sorted(list) == to_vector(scanned);
    }

    bool travels_;
    double back_ = 0;
    Random random_{1};
    CountingResource memory_;
    Scene scene_{&memory_};
    std::vector<std::uint32_t> ids_;
    std::vector<Box> boxes_;
    std::vector<Handle> handles_, walls_;
    CountingResource occlusion_memory_;
    Occluders occluders_{&occlusion_memory_};
    Occlusion occlusion_{{.objects = objects}, &occlusion_memory_};
};

// Until the scene retires the slot, no handle that it gave out may come back to life.
bool reuse_one_slot() {
    Scene scene;
    const Handle first = scene.add(Box{}, 0);
    Handle handle = first;
    std::uint64_t uses = 0;
    for (; handle.index == first.index; ++uses) {
        const Handle old = handle;
        if (!scene.move(handle, Box{}) || !scene.remove(handle)) return false;
        handle = scene.add(Box{}, 0);
        if (scene.move(first, Box{}) || scene.move(old, Box{}) || scene.contains(Handle())) return false;
    }
    std::printf("One slot was retired after %llu uses\n", static_cast<unsigned long long>(uses));
    return scene.size() == 1 && scene.contains(handle);
}

} // namespace

int main() {
    if (Churn(false).run() && Churn(true).run() && reuse_one_slot()) return 0;
    std::fputs("frusta_soak: the scene gave a wrong answer, or allocated in a steady frame\n", stderr);
    return 1;
}
