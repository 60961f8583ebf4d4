// Frusta from a camera's intrinsics.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace frusta::test {
namespace {

constexpr Intrinsics pinhole = {.fx = 460, .fy = 455, .cx = 367, .cy = 248, .width = 752, .height = 480};

// OpenCV's model, from a ray at a depth of 1 to its pixel.
std::array<Real, 2> pixel_of(const Intrinsics& camera, Real x, Real y) {
    const auto& k = camera.distortion;
    const Real r2 = x * x + y * y;
    const Real r4 = r2 * r2;
    const Real gain = (1 + k[0] * r2 + k[1] * r4 + k[4] * r2 * r4) / (1 + k[5] * r2 + k[6] * r4 + k[7] * r2 * r4);
    Point p = {gain * x + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x) + k[8] * r2 + k[9] * r4,
               gain * y + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y + k[10] * r2 + k[11] * r4, 1};
    const auto tilted = [&k](Point a) {
        a = {a.x, std::cos(k[12]) * a.y + std::sin(k[12]) * a.z, std::cos(k[12]) * a.z - std::sin(k[12]) * a.y};
        return Point{std::cos(k[13]) * a.x - std::sin(k[13]) * a.z, a.y, std::sin(k[13]) * a.x + std::cos(k[13]) * a.z};
    };
    const Point axis = tilted({0, 0, 1});
    p = tilted(p);
    p = axis.z / p.z * p - axis;
    return {camera.fx * p.x + camera.skew * p.y + camera.cx, camera.fy * p.y + camera.cy};
}

bool shows(const Intrinsics& camera, Real x, Real y) {
    const auto [u, v] = pixel_of(camera, x, y);
    return u >= -0.5 && u <= camera.width && v >= -0.5 && v <= camera.height;
}

// For each of many directions, the last ray from the axis outwards that is still on the image.
std::vector<Point> rim_of(const Intrinsics& camera) {
    std::vector<Point> rim;
    for (int i = 0; i < 360; ++i) {
        const Point way = {std::cos(i * std::numbers::pi / 180), std::sin(i * std::numbers::pi / 180), 0};
        Real reach = 0;
        for (Real step = 0.1; step > 1e-7; step /= 4)
            while (reach < 50 && shows(camera, (reach + step) * way.x, (reach + step) * way.y)) reach += step;
        rim.push_back(reach * way + Point{0, 0, 1});
    }
    return rim;
}

std::size_t kept_of(const Frustum& frustum, const std::vector<DVec3>& points) {
    const DVec3 eye = frustum.eye().value();
    IndexList list;
    return cull(frustum.relative_to(eye), Bounds(points, eye), list).visible;
}

TEST(Intrinsics, HoldAllThatALensSees) {
    for (int seed = 0; seed < 60; ++seed) {
        Random random(seed);
        Intrinsics camera = pinhole;
        camera.fx *= random.uniform(0.7, 2);
        camera.cx += random.uniform(-200, 200);
        camera.skew = seed % 3 == 0 ? 20 : 0;
        constexpr std::array<double, 14> sizes = {0.4,  0.2,  0.01, 0.01, 0.1,  0.5, 0.1,
                                                  0.05, 0.01, 0.01, 0.01, 0.01, 0.1, 0.1};
        for (std::size_t i = 0; i < std::array{0U, 1U, 4U, 5U, 8U, 14U}[seed % 6]; ++i)
            camera.distortion[i] = random.uniform(-sizes[i], sizes[i]);
        const Rig pose = {
            .eye = 5e6 * random_direction(random), .direction = random_direction(random), .left_handed = true};
        const Mat4 view = pose.view();
        std::vector<DVec3> points;
        for (const Point& ray : rim_of(camera)) {
            const Point p = (points.size() % 2 == 0 ? 0.5 + 1e-8 : 80 - 1e-8) * ray;
            points.push_back(doubles(pose.eye + p.x * view.blend(0, 1, 0).normal + p.y * view.blend(1, 1, 0).normal +
                                     p.z * view.blend(2, 1, 0).normal));
        }
        EXPECT_EQ(kept_of(Frustum::from_intrinsics(camera, view.as<double>(), 0.5, 80), points), points.size()) << seed;
    }
}

TEST(Intrinsics, HoldLittleMore) {
    for (const auto& distortion : {std::array<double, 14>{}, {-0.28, 0.07}, {0.1, -0.02, 0.001, -0.002, 0.01}}) {
        Intrinsics camera = pinhole;
        camera.distortion = distortion;
        const Frustum frustum = Frustum::from_intrinsics(camera, {}, 1, 2);
        const std::vector<Point> rim = rim_of(camera);
        const Vec3 top_left = frustum.corner(Side::left, Side::top, Side::near_plane).value();
        const Vec3 bottom_right = frustum.corner(Side::right, Side::bottom, Side::near_plane).value();
        EXPECT_LT(top_left.x / std::ranges::min(rim, {}, &Point::x).x, 1.02);
        EXPECT_LT(top_left.y / std::ranges::min(rim, {}, &Point::y).y, 1.02);
        EXPECT_LT(bottom_right.x / std::ranges::max(rim, {}, &Point::x).x, 1.02);
        EXPECT_LT(bottom_right.y / std::ranges::max(rim, {}, &Point::y).y, 1.02);
        EXPECT_EQ(kept_of(frustum, {{0, 0, 0.999}, {0, 0, 2.001}, {0, 0, -1.5}}), 0U);
        // Sizes are in the image's own pixels.
        const Sphere ball = {{0, 0, 1.5}, 0.015F};
        EXPECT_EQ(fate(frustum, ball, {.viewport_height = 480, .min_pixels = 9.1F}), "kept");
        EXPECT_EQ(fate(frustum, ball, {.viewport_height = 480, .min_pixels = 9.5F}), "dropped");
    }
}

TEST(Intrinsics, HoldAllThatIsAheadOfALensThatSeesIt) {
    Intrinsics camera = pinhole;
    camera.distortion[5] = 5; // every ray lands near the middle
    const Frustum frustum = Frustum::from_intrinsics(camera, {}, 0.1, 10);
    EXPECT_EQ(kept_of(frustum, {{1e6, 0, 1}, {0, -1e6, 1}}), 2U);
    EXPECT_EQ(kept_of(frustum, {{0, 0, -1}, {0, 0, 11}}), 0U);
    EXPECT_EQ(fate(frustum, Sphere{{100, 0, 1}, 1}, {.max_distance = 50}), "dropped");
}

TEST(Intrinsics, RefuseWhatIsNoCamera) {
    const Matrix pose = Rig{.eye = {1, 2, 3}}.view().as<double>();
    EXPECT_EQ(Frustum::from_intrinsics(pinhole, Matrix::from_transposed(pose)).status(), Status::no_view);
    EXPECT_EQ(Frustum::from_intrinsics({}, pose).status(), Status::no_view);
    EXPECT_EQ(Frustum::from_intrinsics(pinhole, pose, 2, 1).status(), Status::no_view);
    EXPECT_EQ(Frustum::from_intrinsics({500, 500, 320, 240, 640, 480, {NAN}}, pose).status(), Status::not_finite);

    const frusta_intrinsics camera = {500, 500, 320, 240, 640, 480, {}, 0, 0, 0, {}};
    frusta_frustum frustum;
    std::array<double, 3> eye;
    ASSERT_EQ(frusta_from_intrinsics(&frustum, &camera, pose.elements.data()), FRUSTA_OK);
    EXPECT_TRUE(frusta_get_eye(eye.data(), &frustum) && eye == (std::array<double, 3>{1, 2, 3}));
    EXPECT_EQ(frusta_from_intrinsics(&frustum, &camera, nullptr), FRUSTA_BAD_ARGUMENT);
    EXPECT_FALSE(frusta_get_eye(eye.data(), &frustum));
}

} // namespace
} // namespace frusta::test
