// Runs a scene for longer than a test can. It fails if an answer is wrong or memory grows, and prints how times drift.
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
        }
    }

    bool run() {
        std::printf("%s\n%8s %10s %10s %14s\n", travels_ ? "A window along a line" : "A cloud in place", "frame",
                    "bytes", "query, us", "/ fresh build");
        const std::size_t allocations = memory_.allocations;
        for (std::uint32_t frame = 0; frame <= frames; ++frame) {
            edit(frame);
            scene_.optimize();
            if (frame % (frames / 10) == 0 && !report(frame)) return false;
        }
        return memory_.allocations == allocations;
    }

private:
    Box box_at(double x) {
        const Point corner = {x, random_.uniform(0, side), random_.uniform(0, side)};
        return {rounded(corner), rounded(corner + Point{2, 2, 2})};
    }

    void edit(std::uint32_t frame) {
        for (std::uint32_t i = 0; i < replaced_each_frame; ++i) {
            const auto id = static_cast<std::uint32_t>(travels_ ? (frame * replaced_each_frame + i) % objects
                                                                : random_.below(objects));
            back_ += travels_ ? side / objects : 0;
            boxes_[id] = box_at(travels_ ? back_ + side : random_.uniform(0, side));
            scene_.remove(handles_[id]);
            handles_[id] = scene_.add(boxes_[id], id);
        }
        // Every 500 frames these come to rest, and others start.
        for (std::uint32_t id = frame / 500 % 100; id < objects; id += objects / moved_each_frame) {
            boxes_[id] = box_at(boxes_[id].min.x);
            scene_.move(handles_[id], boxes_[id]);
        }
    }

    bool report(std::uint32_t frame) {
        const Frustum view =
            Rig{.eye = {back_ + side / 2, side / 2, side / 2}, .near_distance = 10, .far_distance = 420}.frustum();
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
    std::vector<Handle> handles_;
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
