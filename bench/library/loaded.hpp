// Scenes for the benchmarks to work on.
#pragma once

#include <frusta/frusta.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace frusta::bench {

// The ids are the boxes' indices.
struct Loaded {
    Scene scene;
    std::vector<Handle> handles;

    explicit Loaded(std::span<const Box> boxes, std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : scene(memory) {
        handles.reserve(boxes.size());
        for (const Box& box : boxes) handles.push_back(scene.add(box, static_cast<std::uint32_t>(handles.size())));
        scene.optimize();
    }
};

inline Box shifted(const Box& box, float step) {
    return {{box.min.x + step, box.min.y, box.min.z}, {box.max.x + step, box.max.y, box.max.z}};
}

// Moves some of a scene's objects to and fro, in the order of their indices here.
struct Walkers {
    std::vector<std::uint32_t> indices;
    std::vector<Handle> handles;
    std::array<std::vector<Box>, 2> places;

    Walkers(const Loaded& loaded, std::span<const Box> boxes, std::vector<std::uint32_t> chosen)
        : indices(std::move(chosen)) {
        for (const std::uint32_t i : indices) {
            handles.push_back(loaded.handles[i]);
            places[0].push_back(boxes[i]);
            places[1].push_back(shifted(boxes[i], 0.05F));
        }
    }

    void step(Scene& scene) {
        std::swap(places[0], places[1]);
        scene.move(handles, places[0]);
        scene.optimize();
    }
};

// So many indices below `count`, evenly spread.
inline std::vector<std::uint32_t> some_of(std::size_t count, std::size_t wanted) {
    std::vector<std::uint32_t> indices(wanted);
    for (std::size_t i = 0; i < wanted; ++i) indices[i] = static_cast<std::uint32_t>(i * count / wanted);
    return indices;
}

struct Meter : std::pmr::memory_resource {
    std::size_t bytes = 0;
    std::size_t peak = 0;

    void* do_allocate(std::size_t size, std::size_t alignment) override {
        peak = std::max(peak, bytes += size);
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }
    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override {
        bytes -= size;
        std::pmr::new_delete_resource()->deallocate(memory, size, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

} // namespace frusta::bench
