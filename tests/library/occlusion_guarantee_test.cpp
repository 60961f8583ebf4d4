// Whatever a line of sight reaches is kept, however narrowly it passes the occluders.
#include "support/occlusion_trial.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

namespace frusta::test {
namespace {

OcclusionTrial::Result run_trials(Rig (*make_rig)(Random&), std::uint64_t seeds) {
    OcclusionTrial::Result sum;
    std::uint64_t next_seed = 0;
    for_each_instruction_set([&](const std::string& set) {
        for (const std::uint64_t end = next_seed + seeds; next_seed < end; ++next_seed) {
            Random random(next_seed);
            OcclusionTrial trial(make_rig(random), random);
            for (std::size_t count = 1 + random.below(4); count > 0; --count) trial.add_something();
            const OcclusionTrial::Result result = trial.run(100, next_seed % 8 == 0);
            EXPECT_EQ(result.loss, "") << set << ", seed " << next_seed;
            sum.visible += result.visible;
            sum.lost_at_centers += result.lost_at_centers;
            sum.behind += result.behind;
            sum.hidden += result.hidden;
        }
    });
    return sum;
}

TEST(OcclusionGuarantee, HoldsForOrdinaryCamerasWhereSamplingCellsAtTheirCentresFails) {
    const OcclusionTrial::Result result = run_trials(ordinary_rig, 150);
    EXPECT_GT(result.visible, 10000U);
    EXPECT_GT(result.lost_at_centers, result.visible / 100);
    EXPECT_GT(result.hidden, result.behind / 2);
}

TEST(OcclusionGuarantee, HoldsForHardCameras) {
    const OcclusionTrial::Result result = run_trials(hard_rig, 150);
    EXPECT_GT(result.visible, 10000U);
    EXPECT_GT(result.hidden, result.behind / 8);
}

} // namespace
} // namespace frusta::test
