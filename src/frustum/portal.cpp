// What is seen through a portal.
#include "frustum/reshape.hpp"

#include <algorithm>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

using Polygon = std::span<const Vec3>;

template <class Score>
DVec3 best_vertex(Polygon polygon, Score score) {
    DVec3 best = widen(polygon[0]);
    double best_score = score(best);
    for (const Vec3& vertex : polygon.subspan(1)) {
        const double own = score(widen(vertex));
        if (own > best_score) best = widen(vertex);
        best_score = std::max(best_score, own);
    }
    return best;
}

double lowest(Polygon polygon, DVec3 direction) {
    double result = endless;
    for (const Vec3& vertex : polygon) result = std::min(result, dot(direction, widen(vertex)));
    return result;
}

// The corners of a polygon's convex hull, anticlockwise about `normal`. Of a hull with more corners than there is room
// for, they are those that stand out most.
struct Rim {
    FixedList<DVec3, max_planes / 2> corners;
    DVec3 normal = splat(not_a_number); // not finite if the polygon has no area

    explicit Rim(Polygon polygon) {
        if (polygon.size() < 3) return;
        const auto farthest_from = [&](DVec3 from) {
            return best_vertex(polygon, [from](DVec3 p) { return dot(p - from, p - from); });
        };
        const DVec3 a = farthest_from(widen(polygon[0]));
        const DVec3 b = farthest_from(a);
        const DVec3 c = best_vertex(polygon, [&](DVec3 p) { return dot(cross(b - a, p - a), cross(b - a, p - a)); });
        normal = unit(cross(b - a, c - a));
        for (const DVec3& corner : {a, b, c}) corners.append(corner);
        while (!corners.full() && corners.size() < polygon.size() && add_corner(polygon)) {
        }
    }

    DVec3 after(std::size_t corner) const { return corners[corner + 1 < corners.size() ? corner + 1 : 0]; }

private:
    // Adds the vertex that gains the most area, if any does.
    bool add_corner(Polygon polygon) {
        std::size_t best_edge = 0;
        DVec3 best = {};
        double best_gain = 0;
        for (std::size_t edge = 0; edge < corners.size(); ++edge) {
            const DVec3 outwards = cross(after(edge) - corners[edge], normal);
            const DVec3 vertex = best_vertex(polygon, [&](DVec3 p) { return dot(outwards, p); });
            const double gain = std::min(dot(outwards, vertex - corners[edge]), dot(outwards, vertex - after(edge)));
            if (!(gain > best_gain)) continue;
            best_edge = edge;
            best = vertex;
            best_gain = gain;
        }
        if (best_gain == 0) return false;
        corners.append(best);
        std::rotate(corners.begin() + best_edge + 1, corners.end() - 1, corners.end());
        return true;
    }
};

// The lines of sight of one camera through a portal.
class Sight {
public:
    Sight(const Projection& camera, Polygon polygon, const Rim& rim)
        : camera_(camera), polygon_(polygon), rim_(rim), winding_(dot(rim.normal, ray(rim.corners[0])) < 0 ? -1 : 1),
          away_(winding_ * rim.normal) {}

    // Not when the eye stands in the doorway, where it may see through at any angle.
    bool is_clear() const {
        return std::ranges::all_of(polygon_,
                                   [this](Vec3 vertex) { return dot(away_, ray(widen(vertex))) > 2 * error_of_eye(); });
    }

    // The matrix of a parallel view does not pin its direction down exactly.
    double relative_error() const { return camera_.perspective() ? double_error : 8 * float_error; }

    // What is past all of the portal.
    Linear beyond() const { return {away_, lowest(polygon_, -away_)}; }

    // Cuts away what no line of sight through the portal reaches.
    void cut_outer(PlaneList& planes) const {
        if (!is_clear()) return;
        if (knows_direction()) cut(planes, {away_, -lowest(polygon_, away_)});
        for (std::size_t i = 0; i < rim_.corners.size(); ++i) {
            const DVec3 normal = normal_of_edge(i);
            if (!is_finite(normal)) continue;
            // Tilt and move the plane until it holds every line of sight, from every place where the eye may be.
            double tilt = 0;
            for (const Vec3& vertex : polygon_) tilt = std::max(tilt, tilt_to_hold(normal, widen(vertex)));
            const DVec3 tilted = unit(normal + tilt * away_);
            cut(planes, {tilted, error_at(i) - lowest(polygon_, tilted)});
        }
    }

    // Cuts away what may not be seen through the portal.
    void cut_inner(PlaneList& planes) const {
        if (!is_clear() || !knows_direction()) return planes.mark_incomplete();
        cut(planes, beyond());
        for (std::size_t i = 0; i < rim_.corners.size(); ++i) {
            const DVec3 normal = normal_of_edge(i);
            if (!is_finite(normal)) return planes.mark_incomplete();
            const DVec3 from = rim_.corners[i];
            const DVec3 to = rim_.after(i);
            const DVec3 tilted =
                unit(normal - std::max(tilt_to_hold(-normal, from), tilt_to_hold(-normal, to)) * away_);
            cut(planes, {tilted, -error_at(i) - std::max(dot(tilted, from), dot(tilted, to))});
        }
    }

    // A mirror shows nothing that is before it.
    void add_clips(FrustumData& data) const {
        if (!is_clear()) return;
        add_clip(data.openings, data.projections, beyond());
        if (!knows_direction()) add_clip(data.openings, data.projections, {-away_, lowest(polygon_, away_)});
    }

private:
    bool knows_direction() const { return camera_.kind != Projection::Kind::parallel_either_way; }
    double error_of_eye() const { return camera_.perspective() ? camera_.apex_error : 0; }
    double error_at(std::size_t corner) const { return relative_error() * manhattan(rim_.corners[corner]); }
    DVec3 ray(DVec3 point) const { return camera_.perspective() ? point - camera_.apex : camera_.forward; }

    DVec3 normal_of_edge(std::size_t i) const {
        return unit(winding_ * cross(ray(rim_.corners[i]), rim_.after(i) - rim_.corners[i]));
    }

    // How much of `away_` a plane's normal needs, so that the line of sight through a vertex does not leave the plane.
    double tilt_to_hold(DVec3 normal, DVec3 vertex) const {
        if (!camera_.perspective()) return 0;
        return (error_of_eye() - dot(normal, ray(vertex))) / (dot(away_, ray(vertex)) - error_of_eye());
    }

    const Projection& camera_;
    Polygon polygon_;
    const Rim& rim_;
    double winding_;
    DVec3 away_; // the portal's unit normal, on the far side from the eye
};

} // namespace

Frustum Frustum::through(std::span<const Vec3> polygon) const {
    return changed(*this, [&](FrustumData& data) {
        if (!std::ranges::all_of(polygon, [](Vec3 vertex) { return is_finite(widen(vertex)); }))
            return Status::not_finite;
        Volume& volume = data.volume;
        if (volume.empty) return Status::ok;
        const Rim rim(polygon);
        if (data.projections.empty() || !is_finite(rim.normal)) {
            volume.inner.mark_incomplete();
        } else {
            for (const Projection& camera : data.projections) {
                const Sight sight(camera, polygon, rim);
                volume.relative_error = std::max(volume.relative_error, sight.relative_error());
                sight.cut_inner(volume.inner);
                sight.add_clips(data);
            }
            cut_for_each(data.projections, volume, [&](const Projection& camera, PlaneList& planes) {
                Sight(camera, polygon, rim).cut_outer(planes);
            });
            if (volume.outer.size() > max_planes / 2) prune(volume.outer);
        }
        data.named.clear();
        finish_cutting(data);
        return Status::ok;
    });
}

} // namespace frusta
