// Random chains of operations on volumes, beside points that the result has to hold. Each point belongs to the eye that
// saw it, and each operation is judged along that eye's own lines of sight.
#pragma once

#include "support/cameras.hpp"

#include <string>
#include <vector>

namespace frusta::test {

struct Chain {
    struct Sample {
        Touch touch;
        Rig eye;
        Point seen_at;             // before any widening or shadow moved it
        std::array<Real, 2> pixel; // where that is on its eye's screen
    };

    Frustum volume;
    std::vector<Sample> samples;
    std::string steps;

    // A camera, and then up to `length` operations. One of those may be to enclose another chain.
    Chain(const Rig& given, Random& random, std::size_t length);

    // Names a path that drops a sample, with rules that the sample's own eye just lets it pass or with none.
    std::string loss(Random& random) const;

private:
    void slice(Random& random);
    void clip(Random& random);
    void look_through_portal(Random& random);
    void narrow(Random& random);
    void widen(Random& random);
    void jitter(Random& random);
    void cast_shadows(Random& random);
    void move_origin(Random& random);
    void add_eye(Random& random);

    Sample any(Random& random) const { return samples[random.below(samples.size())]; }

    Point origin_ = {};
};

} // namespace frusta::test
