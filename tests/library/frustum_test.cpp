// Making frusta, reading them, and testing one bound.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <glm/matrix.hpp>
#include <gtest/gtest.h>

#include <numbers>

namespace frusta::test {
namespace {

template <class Bound>
void expect_on_every_path(const Frustum& frustum, const Bound& bound, bool kept) {
    ASSERT_TRUE(frustum.valid());
    EXPECT_EQ(fate(frustum, bound), kept ? "kept" : "dropped") << "z " << Strided<float>(&bound, 3)[2];
}

void expect_kept(const Frustum& frustum, const auto& bound) { expect_on_every_path(frustum, bound, true); }
void expect_dropped(const Frustum& frustum, const auto& bound) { expect_on_every_path(frustum, bound, false); }

void expect_near(const std::optional<Vec3>& actual, Vec3 expected) {
    ASSERT_TRUE(actual);
    EXPECT_LT(length(precise(*actual) - precise(expected)), 1e-4 * (1 + length(precise(expected))));
}

TEST(Cameras, LeftHanded) {
    const Frustum frustum = Rig{.eye = {0, 1, -5},
                                .direction = {0, 0, 1},
                                .left = -16 / 9.0,
                                .right = 16 / 9.0,
                                .near_distance = 0.01,
                                .left_handed = true}
                                .frustum();
    EXPECT_EQ(frustum.classify(Sphere{{0, 1, 0}, 1}), Containment::inside);
    EXPECT_FALSE(frustum.intersects(Vec3{0, 1, -4.995F}));
    expect_dropped(frustum, Sphere{{0, 1, -4.995F}, 0});
    expect_dropped(frustum, Sphere{{50, 1, -5}, 1});
}

TEST(Cameras, EveryDepthConvention) {
    for (int variant = 0; variant < 16; ++variant) {
        SCOPED_TRACE(variant);
        const bool endless = (variant & 1) != 0;
        const Frustum frustum = Rig{.view_scale = {(variant & 8) != 0 ? -1.0 : 1.0, 1, 1},
                                    .far_distance = endless ? infinity : 100,
                                    .depth = (variant & 2) != 0 ? Depth::minus_one_to_one : Depth::zero_to_one,
                                    .reversed_z = (variant & 4) != 0}
                                    .frustum();
        expect_dropped(frustum, Sphere{{0, 0, -0.7F}, 0.1F});
        expect_kept(frustum, Sphere{{0, 0, -1.5F}, 0.1F});
        expect_dropped(frustum, Sphere{{0, 0, 10}, 1});
        expect_kept(frustum, Sphere{{0, 0, -101}, 1});
        expect_on_every_path(frustum, Sphere{{0, 0, -102}, 1}, endless);
        expect_on_every_path(frustum, Sphere{{0, 0, -1e30F}, 1}, endless);
        expect_kept(frustum, Box{{-1, 0, -11}, {1, 0, -9}});
        expect_kept(frustum, Box{{0, 0, -10}, {0, 0, -10}});
        EXPECT_EQ(frustum.classify(Box{{-1000, -1000, -1000}, {1000, 1000, 1000}}), Containment::partial);
        EXPECT_TRUE(frustum.intersects_exact(Box{{-1000, -0.1F, -10.1F}, {1000, 0.1F, -9.9F}}));

        const float right = (variant & 8) != 0 ? -1 : 1;
        expect_near(frustum.corner(Side::right, Side::top, Side::near_plane), {right, 1, -1});
        EXPECT_EQ(frustum.plane(Side::far_plane).has_value(), !endless);
        EXPECT_EQ(frustum.corner(Side::left, Side::top, Side::far_plane).has_value(), !endless);
        if (!endless)
            expect_near(frustum.corner(Side::left, Side::bottom, Side::far_plane), {-100 * right, -100, -100});
    }
}

TEST(Cameras, OrthographicAndOffCentre) {
    const Frustum box = Rig{.left = -10,
                            .right = 10,
                            .bottom = -10,
                            .top = 10,
                            .near_distance = -50,
                            .far_distance = 50,
                            .orthographic = true}
                            .frustum();
    expect_kept(box, Sphere{{0, 0, 30}, 1});
    expect_dropped(box, Sphere{{12, 0, 0}, 1});
    expect_dropped(box, Box{{11, -infinity, -infinity}, {12, infinity, infinity}});
    expect_near(box.corner(Side::left, Side::top, Side::near_plane), {-10, 10, 50});

    const Frustum off_centre = Rig{.left = 0.2}.frustum();
    expect_dropped(off_centre, Sphere{{0, 0, -10}, 1});
    expect_kept(off_centre, Sphere{{6, 0, -10}, 1});
}

TEST(Cameras, NoiseDoesNotMakeAnOrthographicOneLoose) {
    auto matrix = TrueView({.direction = {1, 2, 3}, .orthographic = true}).matrix.as<float>();
    matrix[3] = 1e-9F;
    const Frustum frustum = Frustum::from_matrix(matrix, Depth::zero_to_one);
    expect_kept(frustum, Sphere{{1, 2, 3}, 0});
    expect_dropped(frustum, Sphere{{1, 3.3F, 3}, 0});
}

TEST(Cameras, ThatDefineNoViewKeepEverything) {
    const std::array<std::pair<Frustum, Status>, 9> cases = {{
        {Frustum::from_matrix(TrueView({.view_scale = {1e80, 1e80, 1e80}}).matrix.as<double>(), Depth::zero_to_one),
         Status::not_finite},
        {Rig{.far_distance = 1}.frustum(), Status::not_finite},
        {Rig{.left = 0, .right = 0}.frustum(), Status::not_finite},
        {Rig{.view_scale = {0, 1, 1}}.frustum(), Status::no_view},
        {Frustum::from_matrix(std::array<float, 16>{}, Depth::zero_to_one), Status::no_view},
        {Frustum::from_camera({.vertical_fov = 1, .aspect = 1, .near_distance = 1, .far_distance = 1}),
         Status::no_view},
        {Frustum::from_camera({.direction = {0, 1, 0}, .vertical_fov = 1, .aspect = 1}), Status::no_view},
        {Frustum::from_planes(std::vector(33, Plane{{1, 0, 0}, 0})), Status::too_many_planes},
        {Frustum().shadow_casters(PointLight{}).widened(1).slice(1, 2), Status::no_view},
    }};
    for (const auto& [frustum, cause] : cases) {
        EXPECT_FALSE(frustum.valid());
        EXPECT_STREQ(describe(frustum.status()), describe(cause));
        EXPECT_EQ(frustum.classify(Sphere{{0, 0, -10}, 1}), Containment::partial);
        EXPECT_FALSE(frustum.plane(Side::left));
        for (const auto& result : cull_every_way(frustum, random_boxes(99, 1e6, 1, 1)))
            EXPECT_EQ(result.kept.size(), 99U);
        for (const auto& result : cull_every_way(frustum, random_spheres(99, 1e6, 1, 1)))
            EXPECT_EQ(result.kept.size(), 99U);
    }
}

TEST(Cameras, StillCullAtTheSidesWithTheDepthRowLost) {
    const Rig far_away = {.eye = {1e6, 0, 1e6}, .near_distance = 1e-3, .far_distance = 1e5};
    expect_kept(far_away.frustum(), Sphere{{1e6F, 0, 999900}, 1});
    expect_dropped(far_away.frustum(), Sphere{{1000120, 0, 999900}, 1});
    for (const bool orthographic : {false, true}) {
        Mat4 matrix = TrueView({.direction = {0, -1, -1}, .orthographic = orthographic}).matrix;
        matrix.rows[2] = {};
        const Frustum frustum = Frustum::from_matrix(matrix.as<float>(), Depth::zero_to_one);
        expect_kept(frustum, Sphere{{0, -1e4F, -1e4F}, 1});
        expect_dropped(frustum, Sphere{{20, -5, -5}, 1});
    }
}

TEST(Matrices, OfEveryUsualTypeArePassedAsTheyAre) {
    struct Named {
        float m11, m12, m13, m14, m21, m22, m23, m24, m31, m32, m33, m34, m41, m42, m43, m44;
    };
    const auto floats = TrueView({.eye = {1, 2, 3}}).matrix.as<float>();
    float flat[16];
    float square[4][4];
    std::memcpy(flat, floats.data(), sizeof flat);
    std::memcpy(square, floats.data(), sizeof square);
    const auto glm_matrix = std::bit_cast<glm::mat4>(floats);
    for (const Matrix& matrix : std::initializer_list<Matrix>{
             flat, square, glm_matrix, glm::dmat4(glm_matrix), std::bit_cast<Named>(floats), std::span(floats),
             Matrix::from_pointer(floats.data()), Matrix::from_transposed(glm::transpose(glm_matrix))})
        EXPECT_EQ(matrix.elements, Mat4(floats).as<double>());
    static_assert(!std::is_convertible_v<std::array<int, 16>, Matrix> &&
                  !std::is_convertible_v<std::array<double, 8>, Matrix>);
    struct NamedDoubles {
        double m[4][4];
    };
    struct TwoOfGlm {
        glm::mat4 view, projection;
    };
    struct TwoArrays {
        float view[16], projection[16];
    };
    struct alignas(8) TwoNamed {
        Named view, projection;
    };
    struct HalfOfDoubles {
        double values[8];
    };
    static_assert(std::is_convertible_v<NamedDoubles, Matrix> && !std::is_convertible_v<TwoOfGlm, Matrix> &&
                  !std::is_convertible_v<TwoArrays, Matrix> && !std::is_convertible_v<TwoNamed, Matrix> &&
                  !std::is_convertible_v<std::array<Named, 2>, Matrix> &&
                  !std::is_convertible_v<HalfOfDoubles, Matrix>);
    static_assert(sizeof(Sphere) == 16 && sizeof(Box) == 24 && sizeof(OrientedBox) == 48);
}

TEST(Planes, AreReadByNameWithoutTheMargin) {
    const Frustum frustum = Frustum::from_camera({.position = {0, 0, 5},
                                                  .vertical_fov = std::numbers::pi / 2,
                                                  .aspect = 1,
                                                  .near_distance = 1,
                                                  .far_distance = 100});
    const float half = std::sqrt(0.5F);
    expect_near(frustum.plane(Side::left)->normal, {half, 0, -half});
    expect_near(frustum.plane(Side::top, Facing::outwards)->normal, {0, half, half});
    EXPECT_EQ(frustum.plane(Side::near_plane)->offset, 4);
    EXPECT_EQ(frustum.plane(Side::far_plane, Facing::outwards)->offset, -95);
    expect_near(frustum.corner(Side::left, Side::right, Side::top), {0, 0, 5});
    EXPECT_FALSE(frustum.corner(Side::left, Side::near_plane, Side::far_plane));
}

TEST(Bounds, OfEveryKindAreClassified) {
    const Frustum frustum = Rig().frustum();
    for_each_instruction_set([&](const std::string& set) {
        for (const auto& [x, expected] :
             {std::pair{0.0F, Containment::inside}, {20.0F, Containment::partial}, {30.0F, Containment::outside}}) {
            const Vec3 center = {x, 0, -20};
            EXPECT_EQ(frustum.classify(Sphere{center, 3}), expected) << set;
            EXPECT_EQ(frustum.classify(Cube{center, 3}), expected) << set;
            EXPECT_EQ(frustum.classify(CenteredBox{center, {3, 1, 2}}), expected) << set;
            EXPECT_EQ(frustum.classify(Box{{x - 3, -1, -22}, {x + 3, 1, -18}}), expected) << set;
            EXPECT_EQ(frustum.classify(OrientedBox{center, {Vec3{2, 2, 0}, {-1, 1, 0}, {0, 0, 1}}}), expected) << set;
            EXPECT_EQ(frustum.classify(center), expected) << set;
        }
    });
}

// Cuts a polygon down to the inside of a plane.
std::vector<Point> clip(const std::vector<Point>& polygon, const HalfSpace& plane) {
    std::vector<Point> result;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Point a = polygon[i];
        const Point b = polygon[(i + 1) % polygon.size()];
        if (plane.at(a) >= 0) result.push_back(a);
        if ((plane.at(a) >= 0) != (plane.at(b) >= 0))
            result.push_back(a + plane.at(a) / (plane.at(a) - plane.at(b)) * (b - a));
    }
    return result;
}

// For a box too small to hold the whole view: whether some face has a part in view.
bool truly_intersects(const TrueView& view, const OrientedBox& box, Real scale) {
    for (std::size_t face = 0; face < 6; ++face) {
        const auto axis = [&](std::size_t i) { return scale * precise(box.half_axes[(face + i) % 3]); };
        const Point middle = precise(box.center) + (face < 3 ? 1 : -1) * axis(0);
        std::vector polygon = {middle + axis(1) + axis(2), middle + axis(1) - axis(2), middle - axis(1) - axis(2),
                               middle - axis(1) + axis(2)};
        for (const HalfSpace& plane : view.planes()) polygon = clip(polygon, plane);
        if (!polygon.empty()) return true;
    }
    return false;
}

TEST(ExactTest, DropsBoxesOffCornersAndNoOthers) {
    const Box off_corner = {{105, -5, -150}, {300, 5, -60}};
    EXPECT_TRUE(Rig().frustum().intersects(off_corner));
    EXPECT_FALSE(Rig().frustum().intersects_exact(off_corner));
    Random random(1);
    int refined = 0;
    for (int i = 0; i < 6000; ++i) {
        const Rig rig = {
            .direction = random_direction(random), .left = -0.5, .far_distance = i % 2 == 0 ? 100 : infinity};
        OrientedBox box = {rounded(random.uniform(0, 180) * random_direction(random)), {}};
        for (Vec3& axis : box.half_axes) axis = rounded(random.uniform(1, 50) * random_direction(random));
        const Frustum frustum = rig.frustum();
        const bool kept = frustum.intersects_exact(box);
        ASSERT_EQ(truly_intersects(TrueView(rig), box, kept ? 1.01 : 1), kept) << i;
        refined += frustum.intersects(box) && !kept ? 1 : 0;
    }
    EXPECT_GT(refined, 100);
}

TEST(ExactTest, DecidesBoxesThatDwarfTheView) {
    const Frustum upwards = Rig{.direction = {1, 3, 1}}.frustum();
    const Frustum level = Rig{.direction = {1, 0, 1}}.frustum();
    const Frustum ahead = Rig().frustum();
    for (const float big : {1e9F, 1e30F, infinity}) {
        const Box ground = {{-big, -big, -big}, {big, -2, big}};
        EXPECT_TRUE(upwards.intersects(ground));
        EXPECT_FALSE(upwards.intersects_exact(ground));
        EXPECT_TRUE(level.intersects_exact(ground));
        EXPECT_FALSE(ahead.intersects_exact(Box{{105, -big, -big}, {big, big, -60}}));
        EXPECT_TRUE(ahead.intersects_exact(Box{{100, -big, -big}, {big, big, -60}}));
        const View exact = {upwards, {.exact = true}};
        IndexList list;
        for_each_instruction_set(
            [&](const std::string& set) { EXPECT_EQ(cull(exact, std::array{ground}, list).visible, 0U) << set; });
        EXPECT_EQ(explain(upwards, ground, exact.rules).reason, Verdict::Reason::off_corner);
    }
}

TEST(ExactTest, MeasuresSpheresToEdgesAndCorners) {
    const Frustum frustum = Rig().frustum();
    // 13 from the corner (100, 100, -100), and 5 from the edge of the far and right planes.
    for (const Sphere& touching : {Sphere{{103, 104, -112}, 13}, Sphere{{103, 0, -104}, 5}}) {
        const Sphere smaller = {touching.center, 0.99F * touching.radius};
        EXPECT_TRUE(frustum.intersects_exact(touching));
        EXPECT_TRUE(frustum.intersects(smaller));
        EXPECT_FALSE(frustum.intersects_exact(smaller));
    }
}

} // namespace
} // namespace frusta::test
