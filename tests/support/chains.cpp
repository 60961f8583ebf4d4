#include "support/chains.hpp"

#include "support/paths.hpp"

#include <numbers>

namespace frusta::test {
namespace {

constexpr Real roundoff = 1 + 1e-17L; // the reference's own

// Whether the line of sight to a point passes through a triangle first.
bool passes_through(const Rig& eye, Point point, Point a, Point b, Point c) {
    const Point sight = eye.sight_to(point);
    const Point normal = cross(b - a, c - a);
    const Real back = dot(normal, point - a) / dot(normal, sight);
    if (!(back >= 0 && (eye.orthographic || back <= 1))) return false;
    const Point hit = point - back * sight;
    return dot(cross(b - a, hit - a), normal) >= 0 && dot(cross(c - b, hit - b), normal) >= 0 &&
           dot(cross(a - c, hit - c), normal) >= 0;
}

} // namespace

Chain::Chain(const Rig& given, Random& random, std::size_t length) {
    Rig rig = given;
    const TrueView view(rig);
    switch (random.below(4)) {
    case 0:
        steps = "one matrix";
        volume = rig.frustum();
        // It has no eye in it, so depths and distances count from the middle of its near plane.
        if (rig.orthographic) {
            const Point middle = rig.step_on_screen({}, (rig.left + rig.right) / 2 / (rig.right - rig.left),
                                                    (rig.bottom + rig.top) / 2 / (rig.top - rig.bottom));
            const Real slide = (rig.left + rig.right) / 2 * rig.obliqueness;
            rig.eye = rig.eye + middle + (rig.near_distance - slide) / rig.view_scale.z * rig.sight_to({});
        }
        break;
    case 1:
        steps = "one matrix, told its eye";
        rig.eye = rig.orthographic ? precise(rounded(rig.eye)) : rig.eye;
        volume = given.frustum().seen_from(rounded(rig.eye), rounded(rig.direction));
        break;
    case 2:
        steps = "two matrices in double";
        volume = Frustum::from_matrices(rig.view().as<double>(), rig.projection().as<double>(), rig.depth, {0, 0, 0});
        break;
    default: steps = "two matrices"; volume = rig.frustum_from_two_matrices();
    }
    for (int i = 0; i < 100; ++i) {
        auto touch = view.touch(random);
        if (!touch) continue;
        if (!samples.empty() && i % 2 == 0) touch->point = 0.5 * (touch->point + any(random).touch.point);
        const auto clip = [&](std::size_t row) { return view.matrix.blend(row, 1, 0).at(touch->point); };
        samples.push_back({*touch, rig, touch->point, {clip(0) / clip(3), clip(1) / clip(3)}});
    }

    constexpr std::array operations = {
        &Chain::slice, &Chain::slice,  &Chain::look_through_portal, &Chain::look_through_portal, &Chain::clip,
        &Chain::widen, &Chain::jitter, &Chain::cast_shadows,        &Chain::move_origin,         &Chain::add_eye,
        &Chain::narrow};
    if (length > 1 && !samples.empty() && random.below(2) == 0) add_eye(random);
    for (std::size_t i = 0; i < length && !samples.empty() && volume.valid(); ++i)
        (this->*operations[random.below(operations.size())])(random);
}

void Chain::slice(Random& random) {
    steps += ", slice";
    const auto depth = [](const Sample& sample) { return sample.eye.depth_of(sample.touch.point); };
    const Real first = depth(any(random));
    const Real second = depth(any(random));
    const float from = random.below(4) == 0 ? 0 : float_below(std::min(first, second));
    const float to = random.below(4) == 0 ? infinity : std::max(from, float_above(std::max(first, second)));
    volume = volume.slice(from, to);
    std::erase_if(samples, [&](const Sample& sample) { return depth(sample) < from || depth(sample) > to; });
}

void Chain::clip(Random& random) {
    steps += ", clip";
    const Vec3 normal = rounded(random_direction(random));
    const Plane plane = {normal, float_above(-dot(precise(normal), any(random).touch.point))};
    volume = volume.clipped(plane);
    std::erase_if(samples,
                  [&](const Sample& sample) { return dot(precise(normal), sample.touch.point) + plane.offset < 0; });
}

// A round portal, with the line of sight to one sample through its rim.
void Chain::look_through_portal(Random& random) {
    steps += ", portal";
    const Sample chosen = any(random);
    const Point sight = (chosen.eye.orthographic ? chosen.touch.scale : 1) * chosen.eye.sight_to(chosen.touch.point);
    const Real share = log_uniform(random, 0.01, 1);
    const Point a = log_uniform(random, 0.01, 3) * share * length(sight) * random_direction(random);
    const Point b = cross(a, random_direction(random));
    std::vector<Point> rim(3 + random.below(random.below(4) == 0 ? 40 : 3));
    for (std::size_t i = 0; i < rim.size(); ++i) {
        const Real angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(rim.size());
        rim[i] = std::cos(angle) * a + std::sin(angle) * b;
    }
    const Point middle = chosen.touch.point - (1 - share) * sight - (1 - 1e-6) / 2 * (rim[0] + rim[1]);
    std::vector<Vec3> portal;
    for (Point& corner : rim) {
        portal.push_back(rounded(middle + corner));
        corner = precise(portal.back());
    }
    std::swap(portal[1], portal[random.below(portal.size())]);
    volume = volume.through(portal);
    std::erase_if(samples, [&](const Sample& sample) {
        for (std::size_t i = 2; i < rim.size(); ++i)
            if (passes_through(sample.eye, sample.touch.point, rim[0], rim[i - 1], rim[i])) return false;
        return true;
    });
}

// To a rectangle with a sample in each of two corners.
void Chain::narrow(Random& random) {
    steps += ", narrow";
    const auto a = any(random).pixel;
    const auto b = any(random).pixel;
    const ScreenRect rect = {float_below(std::min(a[0], b[0])), float_below(std::min(a[1], b[1])),
                             float_above(std::max(a[0], b[0])), float_above(std::max(a[1], b[1]))};
    volume = volume.narrowed(rect);
    std::erase_if(samples, [&](const Sample& sample) {
        const auto [x, y] = sample.pixel;
        return x < rect.left || x > rect.right || y < rect.bottom || y > rect.top;
    });
}

void Chain::widen(Random& random) {
    steps += ", widen";
    const auto distance = static_cast<float>(any(random).touch.scale * log_uniform(random, 1e-3, 1));
    volume = volume.widened(distance);
    for (Sample& sample : samples) sample.touch.point = sample.touch.point + distance * sample.touch.outwards;
}

// It moves only what the eye sees where it is.
void Chain::jitter(Random& random) {
    steps += ", jitter";
    volume = volume.widened_by_pixels(4, 200, 100);
    for (Sample& sample : samples) {
        if (length(sample.touch.point - sample.seen_at) != 0 || sample.eye.obliqueness != 0) continue;
        const Real across = random.below(2) == 0 ? 0.02L : -0.02L;
        const Real upwards = random.below(2) == 0 ? 0.04L : -0.04L;
        sample.touch.point = sample.touch.point + sample.eye.step_on_screen(sample.touch.point, across, upwards);
    }
}

void Chain::cast_shadows(Random& random) {
    const Sample chosen = any(random);
    if (random.below(3) == 0) {
        steps += ", sun";
        const Vec3 sun = rounded(random_direction(random));
        volume = volume.shadow_casters(DirectionalLight{sun});
        for (Sample& sample : samples)
            sample.touch.point =
                sample.touch.point - log_uniform(random, 1e-3, 1e3) * sample.touch.scale * precise(sun);
        return;
    }
    const Vec3 lamp =
        rounded(chosen.touch.point + log_uniform(random, 0.01, 100) * chosen.touch.scale * random_direction(random));
    const Vec3 axis = rounded(random_direction(random));
    const auto distance = [&](const Sample& sample) { return roundoff * length(sample.touch.point - precise(lamp)); };
    const auto angle = [&](const Sample& sample) {
        const Point ray = sample.touch.point - precise(lamp);
        return roundoff * std::atan2(length(cross(precise(axis), ray)), dot(precise(axis), ray));
    };
    const float range = random.below(3) == 0 ? infinity : float_above(distance(chosen));
    const bool spot = random.below(2) == 0;
    const float half_angle = spot ? float_above(angle(chosen)) : infinity;
    const bool cube = !spot && random.below(2) == 0;
    steps += spot ? ", spot" : cube ? ", cube" : ", lamp";
    volume = spot   ? volume.shadow_casters(SpotLight{lamp, axis, half_angle, range})
             : cube ? volume.cube_casters(PointLight{lamp, range})
                    : volume.shadow_casters(PointLight{lamp, range});
    std::erase_if(samples,
                  [&](const Sample& sample) { return distance(sample) > range || angle(sample) > half_angle; });
    for (Sample& sample : samples) {
        const Real share = std::clamp(random.uniform(-0.2, 1.2), 0.0, 1.0);
        sample.touch.point = share * sample.touch.point + (1 - share) * precise(lamp);
    }
}

void Chain::move_origin(Random& random) {
    steps += ", move";
    const DVec3 to = doubles(origin_ + any(random).touch.point);
    const Point shift = Point{to.x, to.y, to.z} - origin_;
    volume = volume.relative_to(to);
    origin_ = {to.x, to.y, to.z};
    for (Sample& sample : samples) {
        sample.touch.point = sample.touch.point - shift;
        sample.seen_at = sample.seen_at - shift;
        sample.eye.eye = sample.eye.eye - shift;
    }
}

// The other eye of a headset, or any other camera.
void Chain::add_eye(Random& random) {
    Rig rig = any(random).eye;
    rig.eye = rig.eye + origin_ + rig.near_distance * random.uniform(0, 2) * random_direction(random);
    rig.direction =
        unit(rig.direction) + (random.below(2) == 0 ? 0 : random.uniform(0, 0.5)) * random_direction(random);
    Chain other(random.below(4) == 0 ? ordinary_rig(random) : rig, random, random.below(2));
    steps += ", with (" + other.steps + ")";
    volume = random.below(2) == 0 ? Frustum::enclosing(volume, other.volume)
                                  : Frustum::enclosing(other.volume.relative_to(doubles(origin_)), volume);
    const Point shift = origin_ - other.origin_;
    for (Sample& sample : other.samples) {
        sample.touch.point = sample.touch.point - shift;
        sample.seen_at = sample.seen_at - shift;
        sample.eye.eye = sample.eye.eye - shift;
        samples.push_back(sample);
    }
}

std::string Chain::loss(Random& random) const {
    if (samples.empty()) return "";
    std::vector<Sphere> spheres;
    std::vector<Box> boxes;
    for (const Sample& sample : samples) {
        spheres.push_back(grazing_sphere(sample.touch, random));
        boxes.push_back(grazing_box(sample.touch, random));
    }
    const std::size_t chosen = random.below(samples.size());
    const Rig& eye = samples[chosen].eye;
    const Sphere& sphere = spheres[chosen];
    const Real distance = length(precise(sphere.center) - eye.eye);
    const Real height = length(eye.step_on_screen(eye.eye + unit(eye.direction), 0, 1));
    const Rules rules = {.min_distance = float_below(distance + sphere.radius),
                         .max_distance = float_above(std::max(distance - sphere.radius, Real{1e-30})),
                         .viewport_height = 1000,
                         .min_pixels = float_below(2 * sphere.radius * 1000 / height /
                                                   (eye.orthographic ? 1 : distance - sphere.radius))};
    const std::string with_rules = path_that_drops(volume, std::vector{sphere}, rules);
    return path_that_drops(volume, spheres) + path_that_drops(volume, boxes) +
           (with_rules.empty() ? "" : "rules: " + with_rules);
}

} // namespace frusta::test
