// One device for all the tests, and worlds on which the GPU and the CPU must agree exactly.
#pragma once

#include "host/job.hpp"
#include "support/cameras.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <memory>

namespace frusta::vulkan {

using Indices = std::vector<std::uint32_t>;
using Affine = std::array<float, 16>;

// Closes the device before the statics of the validation layers are destroyed.
struct Shared : testing::Environment {
    static inline std::unique_ptr<host::Gpu> device;
    static inline std::deque<Culler> cullers;

    void TearDown() override {
        cullers.clear();
        device.reset();
    }
};
inline const testing::Environment* const shared = testing::AddGlobalTestEnvironment(new Shared);

inline host::Gpu& gpu() {
    if (!Shared::device) Shared::device = std::make_unique<host::Gpu>(host::Work::drawing);
    return *Shared::device;
}

// Compiling is most of the tests' time, so each set of options is compiled once.
inline const Culler& culler(const Options& options) {
    const auto found = std::ranges::find(Shared::cullers, options, &Culler::options);
    return found != Shared::cullers.end() ? *found : Shared::cullers.emplace_back(gpu().handles(), options);
}

template <class Range>
std::uint32_t count_of(const Range& range) {
    return static_cast<std::uint32_t>(std::size(range));
}

template <class Bound>
constexpr Shape shape_of = std::same_as<Bound, Sphere> ? Shape::sphere : Shape::box;

// Each view's list. The bounds are local where there are matrices.
template <class Bound>
std::vector<Indices> gpu_lists(Views views, const std::vector<Bound>& bounds, Options options = {},
                               const std::vector<Affine>& matrices = {}) {
    options.shape = shape_of<Bound>;
    if (!matrices.empty()) options.matrices = MatrixLayout::columns_4x4;
    const host::Buffer bound_buffer = gpu().upload(bounds);
    const host::Buffer matrix_buffer = gpu().upload(matrices);
    const host::Job job(gpu(), culler(options),
                        {.capacity = count_of(bounds), .bounds = {bound_buffer}, .matrices = {matrix_buffer}});
    job.cull(views);
    std::vector<Indices> lists(views.size());
    for (std::uint32_t view = 0; view < lists.size(); ++view) lists[view] = job.visible(view);
    return lists;
}

inline Indices cpu_list(Views view, const Bounds& bounds, const CullOptions& options = {}) {
    IndexList list;
    EXPECT_EQ(cull(view, bounds, list, options).status, frusta::Status::ok);
    return {list.begin(), list.end()};
}

inline Frustum camera_a() { return test::Rig{}.frustum(); }

// Whole coordinates and odd sizes keep these clear of the rounding margin of cameras such as A. They come in clumps,
// so that some clusters lie inside a view, some outside and some across its edge.
template <class Bound>
std::vector<Bound> lattice(std::size_t count) {
    test::Random random(count);
    const auto whole = [&](std::size_t reach) {
        return static_cast<float>(random.below(2 * reach + 1)) - static_cast<float>(reach);
    };
    std::vector<Bound> bounds(count);
    Vec3 clump = {0, 0, -5};
    for (std::size_t i = 0; i < count; ++i) {
        if (i % 200 == 199) clump = {whole(80), whole(80), whole(110)};
        const Vec3 p = {clump.x + whole(6), clump.y + whole(6), clump.z + whole(6)};
        if constexpr (std::same_as<Bound, Sphere>) {
            bounds[i] = {p, 1.3F + whole(1)};
        } else {
            bounds[i] = {{p.x - 0.1F, p.y - 1.2F, p.z - 0.15F}, {p.x + 2.1F, p.y + 0.2F, p.z + 1.15F + whole(1)}};
        }
    }
    return bounds;
}

} // namespace frusta::vulkan
