// The scene's traversal, with a node test that knows nothing of planes.
#include "scene/state.hpp"
#include "scene/traversal.hpp"
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

namespace frusta::test {
namespace {

using namespace detail;

float gap(Vec3 point, const Floats& box) {
    const auto along = [&box](float value, std::size_t axis) {
        return std::max({box[axis] - value, value - box[axis + 3], 0.0F});
    };
    return along(point.x, 0) + along(point.y, 1) + along(point.z, 2);
}

// Passes the boxes that are nearer to a point than `limit`, the nearest first.
struct Nearer {
    using State = float;

    Vec3 point;
    float limit = infinity;

    static State root() { return 0; }
    static bool reads_boxes(State /*gap*/) { return true; }
    static float distance(State gap) { return gap; }
    bool still_passes(const Node& /*node*/, std::size_t /*child*/, State gap) const { return gap < limit; }

    std::uint32_t operator()(const Node& node, std::uint32_t children, State /*parent*/, States<State>& gaps) const {
        for (std::size_t i = 0; i < node_width; ++i) gaps[i] = gap(point, child_box(node, i));
        return children;
    }
};

TEST(Traversal, GoesFromFrontToBackAndStopsEarly) {
    const std::vector<Box> boxes = random_boxes(70000, 100, 1, 1);
    const Scene scene = resting_scene(boxes);
    const Tree& tree = SceneState::of(scene)->tree;
    ASSERT_GT(tree.top().root_level(), 0U);
    const IndexRange all = {0, tree.cells().size()};
    Random random(1);
    std::size_t leaves_visited = 0;
    for (int i = 0; i < 20; ++i) {
        Nearer test = {rounded(random.uniform(0, 150) * random_direction(random))};
        EXPECT_TRUE(traverse(tree, all, test, [&](const Leaves<float>& leaves) {
            EXPECT_TRUE(std::has_single_bit(leaves.passed));
            const auto leaf = static_cast<std::uint32_t>(std::countr_zero(leaves.passed));
            for (std::uint32_t live = leaves.block.live[leaf]; live != 0;) {
                const auto position = leaf * node_width + static_cast<std::uint32_t>(take_lowest(live));
                test.limit = std::min(test.limit, gap(test.point, read_resting(leaves.block, position).values));
            }
            ++leaves_visited;
            return true;
        }));
        float nearest = infinity;
        for (const Box& box : boxes) nearest = std::min(nearest, gap(test.point, Object::floats_of(box)));
        EXPECT_EQ(test.limit, nearest);
    }
    // Of 4,375 leaves each time.
    EXPECT_LT(leaves_visited, 20U * 20);

    int calls = 0;
    EXPECT_FALSE(traverse(tree, all, Nearer{}, [&](const Leaves<float>& /*leaves*/) { return ++calls < 3; }));
    EXPECT_EQ(calls, 3);
}

} // namespace
} // namespace frusta::test
