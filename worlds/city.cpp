#include "worlds/city.hpp"

#include "worlds/random.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

// Only arithmetic and square roots shape the city, and no call has two random arguments, so every platform and
// compiler builds the same one.
namespace frusta::worlds {
namespace {

using Kind = City::Kind;

constexpr double block_pitch = 80;
constexpr double half_pavement = 32;
constexpr double kerb = 0.2;
constexpr double fewest_objects_per_block = 40; // on average, with room to spare

// Hills and valleys from 0 to 1, one unit apart.
double smooth_noise(double x, double z, std::uint64_t seed) {
    const auto corner = [&](double i, double j) {
        return Random(seed + static_cast<std::uint64_t>(static_cast<std::int64_t>(i * 65537 + j))).uniform(0, 1);
    };
    const auto blend = [](double a, double b, double t) { return a + (b - a) * t * t * (3 - 2 * t); };
    const double i = std::floor(x);
    const double j = std::floor(z);
    return blend(blend(corner(i, j), corner(i + 1, j), x - i), blend(corner(i, j + 1), corner(i + 1, j + 1), x - i),
                 z - j);
}

class Builder {
public:
    Builder(City& city, std::size_t objects, std::uint64_t seed)
        : city_(city), objects_(objects), random_(seed), land_(random_.next()) {}

    bool done() const { return city_.boxes.size() == objects_; }

    void block(double column, double row) {
        x_ = column * block_pitch;
        z_ = row * block_pitch;
        const double river_column = 5 + 0.25 * row + 22 * (smooth_noise(0, row / 17, land_ + 1) - 0.5);
        if (std::abs(column - river_column) < 1.4 && column * column + row * row > 4) return river();

        add(Kind::street, 0, 0, block_pitch / 2, block_pitch / 2, -1, 0);
        traffic();
        if (smooth_noise(column / 3.5, row / 3.5, land_ * 3) > 0.8) return park();

        add(Kind::pavement, 0, 0, half_pavement, half_pavement, 0, kerb);
        const double district = std::max(0.0, smooth_noise(column / 7, row / 7, land_) * 2.2 - 1.35);
        const double downtown = 1 / (1 + (column * column + row * row) / 40);
        const double density = std::max(district, downtown);
        if (random_.uniform(0.15, 1.1) < density) {
            towers(density);
        } else {
            houses(density);
        }
        kerbside();
    }

private:
    void add(Kind kind, double x, double z, double half_x, double half_z, double bottom, double top) {
        if (done()) return;
        const auto point = [&](double px, double py, double pz) {
            return Vec3{static_cast<float>(x_ + px), static_cast<float>(py), static_cast<float>(z_ + pz)};
        };
        city_.boxes.push_back({point(x - half_x, bottom, z - half_z), point(x + half_x, top, z + half_z)});
        city_.kinds.push_back(kind);
    }

    // Places a box on one of the block's four sides, `along` it and `out` from the block's centre.
    void add_on_side(Kind kind, int side, double along, double out, double half_length, double half_width, double top) {
        if (side >= 2) out = -out;
        if (side % 2 == 0) return add(kind, along, out, half_length, half_width, 0, top);
        add(kind, out, along, half_width, half_length, 0, top);
    }

    void tree(double x, double z, double size) {
        const double radius = size * random_.uniform(0.7, 1.3);
        add(Kind::trunk, x, z, 0.25, 0.25, kerb, radius);
        add(Kind::foliage, x, z, radius, radius, radius, 3 * radius);
    }

    void river() {
        add(Kind::water, 0, 0, block_pitch / 2, block_pitch / 2, -2, -0.5);
        if (random_.below(4) == 0) add(Kind::car, random_.uniform(-30, 30), 0, 2.5, 11, -0.5, 2); // a barge
    }

    void park() {
        add(Kind::lawn, 0, 0, half_pavement + 3, half_pavement + 3, 0, kerb);
        for (int i = 0; i < 40; ++i) {
            const double x = random_.uniform(-30, 30);
            tree(x, random_.uniform(-30, 30), 3);
        }
    }

    void traffic() {
        for (int side = 0; side < 4; ++side) {
            for (int place = -3; place <= 3; ++place) {
                if (random_.below(2) == 0) continue;
                add_on_side(Kind::car, side, 9 * place + random_.uniform(-2, 2), 37, 2.2, 0.9, 1.5);
            }
        }
    }

    void kerbside() {
        for (int side = 0; side < 4; ++side) {
            const double edge = side < 2 ? 30.5 : -30.5;
            for (int place = -2; place <= 2; ++place) {
                const double along = 12.0 * place;
                switch (random_.below(4)) {
                case 0: add_on_side(Kind::furniture, side, along, 31, 0.12, 0.12, 7); break; // a lamp
                case 1: add_on_side(Kind::furniture, side, along, 31, 1, 0.3, 0.9); break;   // a bench
                default: tree(side % 2 == 0 ? along : edge, side % 2 == 0 ? edge : along, 2); break;
                }
            }
        }
    }

    void houses(double density) {
        for (int i = -1; i <= 1; ++i) {
            for (int j = -1; j <= 1; ++j) {
                const double x = 18.5 * i;
                const double z = 18.5 * j;
                if ((i == 0 && j == 0) || random_.below(12) == 0) {
                    tree(x, z, 4);
                    continue;
                }
                const double half_x = random_.uniform(6.5, 9);
                const double half_z = random_.uniform(6.5, 9);
                const double height = 5 + random_.uniform(0.15, 1) * (13 + 60 * density);
                add(Kind::house, x, z, half_x, half_z, kerb, height);
                add(Kind::roof, x, z, half_x - 0.8, half_z - 0.8, height, height + 0.8);
            }
        }
    }

    void towers(double density) {
        for (const double x : {-14.5, 14.5}) {
            for (const double z : {-14.5, 14.5}) {
                const double luck = random_.uniform(0.2, 1);
                const double height = 25 + 300 * density * luck * luck * luck;
                double half_x = random_.uniform(9.5, 13);
                double half_z = random_.uniform(9.5, 13);
                double bottom = kerb;
                for (const double share : {random_.uniform(0.55, 0.85), 1.0}) {
                    add(Kind::tower, x, z, half_x, half_z, bottom, height * share);
                    bottom = height * share;
                    half_x *= 0.78;
                    half_z *= 0.78;
                }
                add(Kind::roof, x, z, half_x * 0.7, half_z * 0.7, height, height + 3);
                if (height > 170) add(Kind::furniture, x, z, 0.6, 0.6, height + 3, height * 1.15); // a mast
            }
        }
    }

    City& city_;
    std::size_t objects_;
    Random random_;
    std::uint64_t land_;
    double x_ = 0, z_ = 0; // the centre of the block being built
};

std::vector<std::pair<int, int>> blocks_from_the_centre(std::size_t objects) {
    const int reach = 2 + static_cast<int>(std::sqrt(static_cast<double>(objects) / fewest_objects_per_block) / 2);
    std::vector<std::pair<int, int>> blocks;
    for (int column = -reach; column <= reach; ++column) {
        for (int row = -reach; row <= reach; ++row) blocks.emplace_back(column, row);
    }
    std::ranges::sort(blocks, {}, [](std::pair<int, int> block) {
        return std::tuple(block.first * block.first + block.second * block.second, block);
    });
    return blocks;
}

double dot(DVec3 a, DVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

DVec3 unit(DVec3 v) {
    const double length = std::sqrt(dot(v, v));
    return {v.x / length, v.y / length, v.z / length};
}

double radius_of(std::size_t objects) { return 30 + 4.5 * std::sqrt(static_cast<double>(objects)); }

Camera camera_on_foot(std::size_t objects) {
    const double radius = radius_of(objects);
    const auto street_near = [](double position) { return block_pitch * (std::floor(position / block_pitch) + 0.5); };
    return {{street_near(-0.2 * radius) + 2, 1.8, street_near(0.025 * radius)},
            unit({1, 0.19, -0.12}),
            {0, 1, 0},
            0.9,
            16.0 / 9,
            0.1,
            radius};
}

// Looks over the roofs at the centre, with the far plane where a tenth of the boxes lie before it.
Camera camera_over(const std::vector<Box>& boxes) {
    constexpr double half_height = 0.4; // of the screen, at a depth of 1
    constexpr double aspect = 16.0 / 9;
    const double radius = radius_of(boxes.size());
    const DVec3 eye = {0.17 * radius, 15 + 0.055 * radius, 0.22 * radius};
    const DVec3 forward = unit({-0.53, -0.21, -0.85});
    const DVec3 right = unit({-forward.z, 0, forward.x});
    const DVec3 up = {-right.z * forward.y, right.z * forward.x - right.x * forward.z, right.x * forward.y};

    std::vector<double> depths;
    for (const Box& box : boxes) {
        const DVec3 p = {(box.min.x + box.max.x) / 2 - eye.x, (box.min.y + box.max.y) / 2 - eye.y,
                         (box.min.z + box.max.z) / 2 - eye.z};
        const double depth = dot(p, forward);
        if (std::max(std::abs(dot(p, up)), std::abs(dot(p, right)) / aspect) < half_height * depth) {
            depths.push_back(depth);
        }
    }
    double far_distance = 2 * radius;
    if (const std::size_t tenth = boxes.size() / 10; tenth < depths.size()) {
        std::nth_element(depths.begin(), depths.begin() + static_cast<std::ptrdiff_t>(tenth), depths.end());
        far_distance = depths[tenth];
    }
    return {eye, forward, {0, 1, 0}, 2 * std::atan(half_height), aspect, far_distance / 500, far_distance};
}

} // namespace

City city(std::size_t objects, std::uint64_t seed) {
    City result;
    result.boxes.reserve(objects);
    result.kinds.reserve(objects);
    Builder builder(result, objects, seed);
    for (const auto& [column, row] : blocks_from_the_centre(objects)) {
        if (builder.done()) break;
        builder.block(column, row);
    }
    result.camera = camera_over(result.boxes);
    result.on_foot = camera_on_foot(objects);
    return result;
}

} // namespace frusta::worlds
