// The distortion has no inverse in closed form, and iterations that invert it fail at the corners of a wide lens. So
// this grows a rectangle from the axis until the lens bends all of its outline off the image. What the lens sees is
// connected to the axis, so it lies inside.
#include "frustum/lens.hpp"

#include "geometry/vector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace frusta::detail {
namespace {

struct Pixel {
    double u, v;
};

class Lens {
public:
    explicit Lens(const Intrinsics& camera) : camera_(camera) {
        const double sin_x = std::sin(camera.distortion[12]);
        const double cos_x = std::cos(camera.distortion[12]);
        const double sin_y = std::sin(camera.distortion[13]);
        const double cos_y = std::cos(camera.distortion[13]);
        tilt_ = {{{cos_x, 0, 0}, {-sin_x * sin_y, cos_y, 0}, {sin_y, -cos_y * sin_x, cos_y * cos_x}}};
    }

    // Where it shows what a pinhole would show at this pixel.
    Pixel distorted(Pixel pixel) const {
        const auto [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tx, ty] = camera_.distortion;
        const double y = (pixel.v - camera_.cy) / camera_.fy;
        const double x = (pixel.u - camera_.cx - camera_.skew * y) / camera_.fx;
        const double r2 = x * x + y * y;
        const double radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
        const DVec3 bent = {x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x) + r2 * (s1 + r2 * s2),
                            y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y) + r2 * (s3 + r2 * s4), 1};
        const double scale = 1 / dot(tilt_[2], bent);
        const double across = scale * dot(tilt_[0], bent);
        const double down = scale * dot(tilt_[1], bent);
        return {camera_.fx * across + camera_.skew * down + camera_.cx, camera_.fy * down + camera_.cy};
    }

private:
    const Intrinsics& camera_;
    std::array<DVec3, 3> tilt_; // of the sensor, as rows
};

// How far a line may reach into the image once the lens has bent it. It is negative if the line stays outside.
double reach_into(const PixelRect& image, const Lens& lens, Pixel from, Pixel to) {
    constexpr int steps = 48;
    const auto point = [&](int step) {
        const double share = static_cast<double>(step) / steps;
        return lens.distorted({from.u + share * (to.u - from.u), from.v + share * (to.v - from.v)});
    };
    Pixel before = point(-1);
    Pixel a = point(0);
    Pixel b = point(1);
    double reach = -endless;
    for (int step = 2; step <= steps + 1; ++step) {
        // Between two points, a curve leaves its chord by an eighth of its second difference. This allows for four
        // times that, as measured at either end.
        const Pixel after = point(step);
        const auto bulge = [&](double Pixel::*axis) {
            return std::max(std::abs(before.*axis - 2 * a.*axis + b.*axis),
                            std::abs(a.*axis - 2 * b.*axis + after.*axis)) /
                   2;
        };
        const double inside =
            std::min(std::min(std::max(a.u, b.u) - image.left, image.right - std::min(a.u, b.u)) + bulge(&Pixel::u),
                     std::min(std::max(a.v, b.v) - image.top, image.bottom - std::min(a.v, b.v)) + bulge(&Pixel::v));
        if (std::isnan(inside)) return endless;
        reach = std::max(reach, inside);
        before = std::exchange(a, std::exchange(b, after));
    }
    return reach;
}

} // namespace

std::optional<PixelRect> undistorted_image(const Intrinsics& camera) {
    // With pixel centres at whole numbers the image starts at -0.5, and with centres at halves it ends at its size.
    PixelRect image = {-0.5, -0.5, camera.width, camera.height};
    if (std::ranges::all_of(camera.distortion, [](double k) { return k == 0; })) return image;
    // A cropped image may have the axis outside it.
    image = {std::min(image.left, camera.cx), std::min(image.top, camera.cy), std::max(image.right, camera.cx),
             std::max(image.bottom, camera.cy)};

    const Lens lens(camera);
    const double widest = 200 * std::max({std::abs(camera.fx), std::abs(camera.fy), camera.width, camera.height});
    PixelRect rect = {camera.cx, camera.cy, camera.cx, camera.cy};
    for (double least_share = 1e-4;; least_share *= 1.04) {
        const auto [left, top, right, bottom] = rect;
        const double size = std::max({right - left, bottom - top, camera.width, camera.height});
        if (!(size < widest)) return std::nullopt;
        // Half of the way, since the lens may magnify. The least step grows, so that the search ends.
        const auto step = [&](Pixel from, Pixel to) {
            const double reach = reach_into(image, lens, from, to);
            return reach < 0 ? 0 : std::min(reach / 2, size / 8) + least_share * size;
        };
        const PixelRect steps = {step({left, top}, {left, bottom}), step({left, top}, {right, top}),
                                 step({right, top}, {right, bottom}), step({left, bottom}, {right, bottom})};
        if (steps.left + steps.top + steps.right + steps.bottom == 0) return rect;
        rect = {left - steps.left, top - steps.top, right + steps.right, bottom + steps.bottom};
    }
}

} // namespace frusta::detail
