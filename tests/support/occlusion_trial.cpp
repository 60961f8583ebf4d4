#include "support/occlusion_trial.hpp"

#include "support/paths.hpp"

#include <numbers>

namespace frusta::test {
namespace {

// The quads of a surface with the parameters 0 to 1, less a share of them.
template <class Surface>
TriangleMesh tessellated(int quads, double holes, Random& random, Surface point) {
    const auto at = [&](int i, int j) { return rounded(point(1.0L * i / quads, 1.0L * j / quads)); };
    TriangleMesh mesh;
    for (int i = 0; i < quads; ++i)
        for (int j = 0; j < quads; ++j)
            if (random.uniform(0, 1) >= holes) mesh.add_quad(at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1));
    return mesh;
}

// The end is exactly the start.
Point on_circle(Real turns) {
    const auto angle = static_cast<double>(2 * std::numbers::pi * (turns < 1 ? turns : 0));
    return {std::cos(angle), std::sin(angle), 0};
}

TriangleMesh some_surface(Random& random) {
    const int quads = 3 + static_cast<int>(random.below(10));
    const double holes = random.below(2) == 0 ? 0 : 0.05;
    const Real waves = random.uniform(0, 3);
    const Real height = log_uniform(random, 0.001, 1);
    switch (random.below(3)) {
    case 0:
        return tessellated(quads, holes, random, [&](Real u, Real v) {
            const Point fold = height * on_circle(std::fmod(waves * (u + v / 3), 1.0L));
            return Point{2 * u - 1 + fold.x / 2, 2 * v - 1, fold.y};
        });
    case 1:
        return tessellated(quads, holes, random, [](Real u, Real v) {
            return (0.7 + 0.3 * on_circle(v).x) * on_circle(u) + Point{0, 0, 0.3 * on_circle(v).y};
        });
    default:
        return tessellated(quads, holes, random, [&](Real u, Real v) {
            return (0.2 + v * height) * on_circle(u) + Point{0, 0, 40 * v - 20};
        });
    }
}

// Any triangles among a few vertices, so that edges are shared by many of them, either way round.
TriangleMesh tangle(Random& random) {
    TriangleMesh mesh;
    for (int i = 0; i < 7; ++i) mesh.positions.push_back(rounded(random_direction(random)));
    for (int i = 0; i < 3 * 14; ++i) mesh.indices.push_back(static_cast<std::uint32_t>(random.below(7)));
    return mesh;
}

} // namespace

OcclusionTrial::OcclusionTrial(const Rig& rig, Random& random)
    : rig_(rig), random_(random), truth_(rig), frustum_(rig.frustum()) {
    if (random.below(2) == 0) {
        truth_.matrix = worst_rounding(truth_.matrix, random);
    } else {
        truth_.matrix = Mat4(rig.projection().as<float>()) * worst_rounding(rig.view(), random);
        frustum_ = rig.frustum_from_two_matrices();
    }
    if (rig.orthographic && random.below(4) != 0)
        frustum_ = frustum_.seen_from(rounded(rig.eye), rounded(rig.direction));
    if (random.below(8) == 0) {
        const Vec3 normal = rounded(unit(rig.direction) + random_direction(random));
        const Plane plane = {normal, static_cast<float>(-dot(precise(normal), some_place(false) * Point{0, 0, 0}))};
        frustum_ = frustum_.clipped(plane);
        clip_ = {precise(normal), plane.offset};
    }
    if (random.below(8) == 0) {
        Rig other = rig;
        other.eye = rig.eye + rig.near_distance * random_direction(random);
        frustum_ = Frustum::enclosing(other.frustum(), frustum_);
    }
}

Mat4 OcclusionTrial::some_place(bool turned) {
    const Real depth =
        log_uniform(random_, rig_.near_distance, std::min(rig_.far_distance, 1e4L * rig_.near_distance)) /
        rig_.view_scale.z;
    const Point ahead = rig_.eye + depth * unit(rig_.direction);
    const auto across = [&](Real x, Real y) { return rig_.step_on_screen(ahead, x, y); };
    const auto share = [&](Real low, Real high) { return low / (high - low) + random_.uniform(0, 1); };
    const Point center = ahead + across(share(rig_.left, rig_.right), share(rig_.bottom, rig_.top));
    const Real size = log_uniform(random_, 0.05, 2);
    const Point x = across(size, 0);
    const Point y = (dot(cross(x, across(0, 1)), rig_.direction) < 0 ? 1 : -1) * across(0, size);
    const Point z =
        -log_uniform(random_, 0.3, 3) * (random_.below(2) == 0 ? length(x) : size * depth) * unit(rig_.direction);
    Mat4 place;
    place.rows = {{{x.x, y.x, z.x, center.x}, {x.y, y.y, z.y, center.y}, {x.z, y.z, z.z, center.z}, {0, 0, 0, 1}}};
    Mat4 turn = random_affine(random_);
    for (std::size_t i = 0; i < 3; ++i) turn.rows[i][3] = 0;
    return Mat4((turned ? place * turn : place).as<double>());
}

void OcclusionTrial::add(const TriangleMesh& mesh, const Mat4& world) {
    occluders_.add(meshes_.emplace_back(mesh.positions, mesh.indices, mesh.faces), world.as<double>());
    if (meshes_.back().valid()) caster_.add(mesh, world);
}

void OcclusionTrial::add_in_parts(const TriangleMesh& mesh, const Mat4& world) {
    std::vector<TriangleMesh> parts(1 + random_.below(4), {mesh.positions, {}, mesh.faces});
    for (std::size_t i = 0, part = 0; i < mesh.indices.size(); ++i) {
        if (i % 3 == 0 && random_.below(12) == 0) part = random_.below(parts.size());
        parts[part].indices.push_back(mesh.indices[i]);
    }
    for (const TriangleMesh& part : parts) add(part, world);
}

void OcclusionTrial::add_something() {
    const Mat4 world = some_place(random_.below(2) == 0);
    const float gap = random_.below(3) == 0 ? 0 : static_cast<float>(log_uniform(random_, 1e-7, 0.01));
    const Faces faces = random_.below(3) == 0 ? Faces::both : Faces::front;
    const auto with_faces = [faces](TriangleMesh mesh) {
        mesh.faces = faces;
        return mesh;
    };
    switch (random_.below(8)) {
    case 0:
        add(with_faces(wall(-1, -gap, -1, 1, 0, 2)), world);
        return add(with_faces(wall(gap, 1, -1, 1, 0, 2)), world);
    case 1:
        for (const Box& panel :
             {Box{{-1, -1, -gap}, {-gap, 1, 0}}, Box{{gap, -1, -0.01F}, {1, 0, 0}}, Box{{gap, 0, -1}, {1, 1, 0}}}) {
            occluders_.move(occluders_.add(panel), world.as<double>());
            caster_.add(surface_of(panel), world);
        }
        return;
    case 2: {
        const Box box = transformed(Box{{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}}, world.as<double>());
        occluders_.add(box);
        return caster_.add(surface_of(box), Mat4());
    }
    case 3: return add_in_parts(with_faces(tangle(random_)), world);
    case 4: {
        TriangleMesh baked = with_faces(some_surface(random_));
        for (Vec3& position : baked.positions) position = rounded(world * precise(position));
        return add_in_parts(baked, Mat4());
    }
    default: return add_in_parts(with_faces(some_surface(random_)), world);
    }
}

std::optional<Sight> OcclusionTrial::sight_through(std::array<Real, 2> pixel) const {
    Sight sight = truth_.sight_through(pixel, rig_.direction);
    if (clip_) sight.cut(*clip_);
    return sight.from <= sight.to ? std::optional(sight) : std::nullopt;
}

std::array<Real, 2> OcclusionTrial::some_pixel() {
    std::array<Real, 2> pixel = {random_.uniform(-1.1, 1.1), random_.uniform(-1.1, 1.1)};
    if (!caster_.triangles.empty() && random_.below(4) != 0) {
        const RayCaster::Triangle& triangle = caster_.triangles[random_.below(caster_.triangles.size())];
        const std::size_t edge = random_.below(3);
        const Point point =
            triangle[edge] + std::max(random_.uniform(-0.2, 1), 0.0) * (triangle[(edge + 1) % 3] - triangle[edge]);
        const Real miss = log_uniform(random_, 1e-9, 0.03);
        const Real w = truth_.matrix.blend(0, 0, 1).at(point);
        const std::array<Real, 2> past = {truth_.matrix.blend(0, 1, 0).at(point) / w + miss * pixel[0],
                                          truth_.matrix.blend(1, 1, 0).at(point) / w + miss * pixel[1]};
        if (std::abs(past[0]) < 1.2 && std::abs(past[1]) < 1.2) pixel = past;
    }
    return {std::clamp(pixel[0], -1.0L, 1.0L), std::clamp(pixel[1], -1.0L, 1.0L)};
}

OcclusionTrial::Result OcclusionTrial::run(std::size_t lines, bool every_path) {
    const auto side = [this] { return 32U << random_.below(5); };
    Occlusion occlusion({side(), side(), random_.below(8) == 0 ? random_.below(3000) : SIZE_MAX,
                         random_.below(2) == 0 ? 1U : 1000000U});
    occlusion.draw(frustum_, occluders_);
    const std::array<Real, 2> cells = {occlusion.stats().width / 2.0L, occlusion.stats().height / 2.0L};

    Result result;
    std::vector<Box> boxes;
    std::vector<Sphere> spheres;
    for (std::size_t line = 0; line < lines; ++line) {
        const std::array<Real, 2> pixel = some_pixel();
        const std::optional<Sight> sight = sight_through(pixel);
        if (!sight) continue;
        // The last point in sight, and bounds that reach on from there.
        const Real end = std::min(caster_.end_of(*sight), sight->from + 1e6L * rig_.near_distance);
        const Real depth = end - sight->from;
        const Touch touch = {sight->at(end), unit(sight->direction + 0.5 * random_direction(random_)),
                             1e-3L * depth + 1e-9L};
        if (!(depth > 0 && length(touch.point) < 1e30)) continue;
        boxes.push_back(grazing_box(touch, random_));
        spheres.push_back(grazing_sphere(touch, random_));

        const auto centered = [&](std::size_t i) { return (std::floor(pixel[i] * cells[i]) + 0.5) / cells[i]; };
        const std::optional<Sight> at_center = sight_through({centered(0), centered(1)});
        result.lost_at_centers += at_center && caster_.end_of(*at_center) - at_center->from < depth / 2 ? 1 : 0;
        if (const Real far_behind = end + 4 * (depth + rig_.near_distance);
            far_behind < sight->to && caster_.end_of(*sight) == end) {
            ++result.behind;
            result.hidden += occlusion.hides(Sphere{rounded(sight->at(far_behind)), 0}) ? 1 : 0;
        }
    }
    result.visible = boxes.size();

    const auto hides = [&occlusion](const auto& bound) { return occlusion.hides(bound); };
    if (std::ranges::any_of(boxes, hides) || std::ranges::any_of(spheres, hides)) {
        result.loss = "hides()";
    } else if (every_path) {
        result.loss = path_that_drops(frustum_, boxes, {.occlusion = &occlusion}) +
                      path_that_drops(frustum_, spheres, {.occlusion = &occlusion});
    }
    return result;
}

} // namespace frusta::test
