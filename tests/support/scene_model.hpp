// A scene beside a flat list of what it should hold.
#pragma once

#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <string>
#include <variant>
#include <vector>

namespace frusta::test {

class SceneModel {
public:
    explicit SceneModel(std::size_t usual_size) : usual_size_(usual_size) {}

    // Makes room for the most that the edits will add. From then on, an allocation counts as a difference.
    void reserve();

    // Makes some random edits to both, and returns what differs afterwards, or nothing.
    std::string step(Random& random);

private:
    using Bound = std::variant<Box, Sphere>;

    struct Entry {
        Handle handle;
        Bound bound;
        std::uint32_t id;
        std::uint32_t layers;
    };

    Bound random_bound(Random& random) const;
    bool edit(Random& random);
    bool move_batch(Random& random, std::size_t count);
    std::string compare_queries(Random& random) const;
    std::string compare(Random& random) const;

    std::size_t usual_size_;
    CountingResource memory_;
    std::size_t allowed_allocations_ = SIZE_MAX;
    Scene scene_{&memory_};
    std::vector<Entry> entries_;
    std::vector<Handle> stale_ = {Handle()};
    Point focus_ = {}; // edits cluster here, so that some cells fill up while others empty
};

} // namespace frusta::test
