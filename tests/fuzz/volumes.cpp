// libFuzzer's entry point. It follows one visible point from any matrix through a chain of volumes, and every path
// must keep every bound that holds the point.
#include "fuzz/require.hpp"
#include "support/cameras.hpp"
#include "support/chains.hpp"
#include "support/paths.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <bit>
#include <limits>

namespace frusta::test {
namespace {

constexpr float huge = std::numeric_limits<float>::max();
constexpr Real roundoff = 1 + 1e-17L; // the reference's own

Point absolute(Point p) { return {std::abs(p.x), std::abs(p.y), std::abs(p.z)}; }
bool is_in_range(Point p) { return length(p) < 1e36; }

class Trial {
public:
    explicit Trial(FuzzedDataProvider& input) : input_(input), random_(input.ConsumeIntegral<std::uint32_t>()) {}

    void run() {
        use_instruction_set(input_.PickValueInArray(all_instruction_sets));
        if (input_.ConsumeIntegralInRange(0, 3) == 3) {
            const Chain chain(hard_rig(random_), random_, input_.ConsumeIntegralInRange(1, 8));
            const std::string loss = chain.loss(random_);
            return require(loss.empty(), loss + " after " + chain.steps);
        }
        if (input_.ConsumeIntegralInRange(0, 15) == 15) return look_through_any_lens();
        world_scale_ = any_scale();
        const TrueView view = any_view();
        volume_ = Frustum::from_matrix(view.matrix.as<float>(), view.depth);
        const auto touch = view.touch(random_);
        if (!touch || !sees(view, touch->point)) return;
        touch_ = *touch;
        if (perspective_ && input_.ConsumeBool()) cut_to_depth(view);
        for (int steps = input_.ConsumeIntegralInRange(0, 3); steps > 0 && is_in_range(touch_.point); --steps) derive();
        if (is_in_range(touch_.point)) check_bounds();
    }

private:
    // Often 1, and else up to about 1e24 either way.
    Real any_scale() { return input_.ConsumeBool() ? std::ldexp(Real{1}, input_.ConsumeIntegralInRange(-80, 80)) : 1; }

    float any_float() {
        if (input_.ConsumeBool()) return std::bit_cast<float>(input_.ConsumeIntegral<std::uint32_t>());
        return input_.PickValueInArray(
            {0.0F, -0.0F, 1.0F, -1.0F, 1e-45F, -1e-39F, huge, -huge, infinity, -infinity, NAN});
    }

    TrueView any_view() {
        Rig rig = input_.ConsumeBool() ? hard_rig(random_) : ordinary_rig(random_);
        if (input_.ConsumeIntegralInRange(0, 7) == 7) rig.near_distance = 0;
        perspective_ = !rig.orthographic;
        TrueView view(rig);
        if (input_.ConsumeBool()) view.matrix = view.matrix * random_affine(random_);
        const Real scale = any_scale();
        for (auto& row : view.matrix.rows)
            for (std::size_t i = 0; i < 4; ++i) row[i] *= i < 3 ? scale / world_scale_ : scale;
        for (int spoilt = input_.ConsumeIntegralInRange(0, 15) - 11; spoilt > 0; --spoilt) {
            view.matrix.rows[input_.ConsumeIntegralInRange(0, 3)][input_.ConsumeIntegralInRange(0, 3)] = any_float();
            perspective_ = false;
        }
        view.matrix = worst_rounding(view.matrix, random_);
        return view;
    }

    // Whatever the coefficients are, the search ends, and the axis is in view if it is on the image.
    void look_through_any_lens() {
        const auto any = [this](double usual) {
            return input_.ConsumeIntegralInRange(0, 7) == 7 ? any_float() : usual;
        };
        Intrinsics camera = {any(500), any(500), any(320), any(240), any(640), any(480), {}, any(0)};
        for (double& k : camera.distortion) k = input_.ConsumeBool() ? any(random_.uniform(-1, 1)) : 0;
        const Frustum frustum = Frustum::from_intrinsics(camera, {}, 1, 100);
        const bool shows_axis =
            camera.cx >= 0 && camera.cx <= camera.width && camera.cy >= 0 && camera.cy <= camera.height;
        require(!shows_axis || frustum.intersects(Vec3{0, 0, 50}), "the axis of a lens");
    }

    // As far as the reference's own rounding can tell.
    static bool sees(const TrueView& view, Point p) {
        return std::ranges::all_of(view.planes(), [p](const HalfSpace& plane) {
            return plane.at(p) >= -1e-15L * (dot(absolute(plane.normal), absolute(p)) + std::abs(plane.offset));
        });
    }

    // On the point, near it, far from it, or anywhere at all.
    Vec3 any_place() {
        if (input_.ConsumeIntegralInRange(0, 7) == 7) return {any_float(), any_float(), any_float()};
        const Real distance = input_.ConsumeBool() ? 0 : touch_.scale * log_uniform(random_, 1e-6, 1e6);
        return rounded(touch_.point + distance * random_direction(random_));
    }

    void cut_to_depth(const TrueView& view) {
        const HalfSpace w = view.matrix.blend(0, 0, 1);
        const Real depth = w.at(touch_.point) / length(w.normal);
        volume_ = volume_.slice(float_below(depth), float_above(depth));
    }

    // Replaces the volume, and moves the point to where the new one has to reach.
    void derive() {
        Point& point = touch_.point;
        const auto distance = static_cast<float>(touch_.scale * log_uniform(random_, 1e-6, 1e6));
        switch (input_.ConsumeIntegralInRange(0, 7)) {
        case 0: {
            const Vec3 sun = rounded(precise(any_place()) - precise(any_place()));
            volume_ = volume_.shadow_casters(DirectionalLight{sun});
            if (volume_.valid()) point = point - distance * unit(precise(sun));
            break;
        }
        case 1:
        case 2: {
            const Vec3 lamp = any_place();
            const Point ray = point - precise(lamp);
            const float range = input_.ConsumeBool() ? infinity : float_above(roundoff * length(ray));
            const Vec3 axis = rounded(random_direction(random_));
            const float angle =
                float_above(roundoff * std::atan2(length(cross(precise(axis), ray)), dot(precise(axis), ray)));
            volume_ = input_.ConsumeBool() ? volume_.shadow_casters(SpotLight{lamp, axis, angle, range})
                                           : volume_.shadow_casters(PointLight{lamp, range});
            const Real share = std::clamp(random_.uniform(-0.2, 1.2), 0.0, 1.0);
            if (volume_.valid()) point = share * point + (1 - share) * precise(lamp);
            break;
        }
        case 3:
            volume_ = volume_.widened(distance);
            if (volume_.valid()) point = point + distance * touch_.outwards;
            break;
        case 4: volume_ = volume_.widened_by_pixels(input_.ConsumeBool() ? any_float() : 2, 1920, 1080); break;
        case 5: {
            const Vec3 normal = rounded(random_direction(random_));
            volume_ = volume_.clipped({normal, float_above(-dot(precise(normal), point))});
            break;
        }
        case 6: {
            const TrueView view = any_view();
            const Frustum other = Frustum::from_matrix(view.matrix.as<float>(), view.depth);
            volume_ = input_.ConsumeBool() ? Frustum::enclosing(volume_, other)
                                           : Frustum::enclosing(other.relative_to(volume_.origin()), volume_);
            break;
        }
        default: {
            const DVec3 from = volume_.origin();
            const Vec3 to = any_place();
            volume_ = volume_.relative_to({to.x, to.y, to.z});
            if (volume_.valid()) point = point + (Point{from.x, from.y, from.z} - precise(to));
        }
        }
    }

    template <class Bound>
    void require_kept(const Bound& bound) {
        require(volume_.intersects_exact(bound), "the exact test");
        if constexpr (BatchShape<Bound>) {
            const std::vector bounds(65, bound);
            IndexList list;
            require(cull(View{volume_, {.exact = true}}, bounds, list).visible == bounds.size(), "the exact batch");
            if (random_.below(32) != 0) return; // a scene costs more than all the rest
            for (const auto& [path, kept] : cull_every_way(volume_, bounds))
                require(kept.size() == bounds.size(), path);
        }
    }

    // The same bound in a model that is a power of two larger, and turned, which loses nothing to rounding.
    template <class Bound>
    void require_kept_as_instance(const Bound& bound) {
        const Real scale = any_scale();
        Mat4 world;
        world.rows = {{{0, scale, 0, 0}, {0, 0, -scale, 0}, {scale, 0, 0, 0}, {0, 0, 0, 1}}};
        bool exact = true;
        const auto shrunk = [&](float value) {
            const auto result = static_cast<float>(value / scale);
            exact &= result * scale == value || std::isnan(value);
            return result;
        };
        const auto local = [&](Vec3 v) { return Vec3{shrunk(v.z), shrunk(v.x), shrunk(-v.y)}; };
        Bound model;
        if constexpr (std::same_as<Bound, Sphere>) {
            model = {local(bound.center), shrunk(bound.radius)};
        } else {
            model = {local(bound.min), local(bound.max)};
        }
        if (!exact) return;
        const std::vector matrices(input_.ConsumeBool() ? 65 : 1, world.as<float>());
        IndexList list;
        require(cull(volume_, instances(model, matrices), list).visible == matrices.size(), "an instance");
        require(volume_.intersects_exact(transformed(model, matrices[0])), "transformed");
    }

    // The point itself, and as a box with no size, about any origin.
    void require_kept_in_doubles() {
        const std::vector points(65, doubles(touch_.point));
        const DVec3 shift = input_.ConsumeBool() ? doubles(precise(any_place())) : DVec3{0, 0, 0};
        const DVec3 from = volume_.origin();
        const Frustum moved = volume_.relative_to({from.x + shift.x, from.y + shift.y, from.z + shift.z});
        const auto& [x, y, z] = points[0];
        const BoundTable boxes = {Bounds::Shape::box, true,          {&x, &y, &z, &x, &y, &z},
                                  points.size(),      sizeof(DVec3), shift};
        if (!is_in_range(touch_.point - Point{shift.x, shift.y, shift.z})) return;
        IndexList list;
        for (const Bounds& bounds : {Bounds(points, shift), Bounds(boxes)})
            require(cull(View{moved, {.exact = input_.ConsumeBool()}}, bounds, list).visible == points.size(),
                    "doubles");
    }

    void check_bounds() {
        require_kept_in_doubles();
        Sphere sphere = grazing_sphere(touch_, random_);
        Box box = grazing_box(touch_, random_);
        if (input_.ConsumeBool()) {
            if (is_in_range(precise(box.min)) && is_in_range(precise(box.max))) require_kept(centered_around(box));
            require_kept(grazing_oriented_box(touch_, random_));
            return;
        }
        // Growing a bound, turning it inside out or spoiling it with a NaN must not hide it.
        for (int changes = input_.ConsumeIntegralInRange(0, 3); changes > 0; --changes) {
            const float value = any_float();
            if (std::abs(value) > std::abs(sphere.radius) || std::isnan(value)) sphere.radius = value;
            const auto axis = input_.PickValueInArray({&Vec3::x, &Vec3::y, &Vec3::z});
            if (value < box.min.*axis || std::isnan(value)) box.min.*axis = value;
            if (value > box.max.*axis) box.max.*axis = value;
        }
        if (input_.ConsumeBool()) std::swap(box.min.y, box.max.y);
        require_kept(sphere);
        require_kept(box);
        require_kept_as_instance(sphere);
        require_kept_as_instance(box);
    }

    FuzzedDataProvider& input_;
    Random random_;
    Real world_scale_ = 1;
    bool perspective_ = false; // for sure
    Frustum volume_;
    Touch touch_ = {};
};

} // namespace
} // namespace frusta::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    FuzzedDataProvider input(data, size);
    frusta::test::Trial(input).run();
    return 0;
}
