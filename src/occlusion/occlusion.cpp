#include "frusta/occlusion.hpp"

#include "occlusion/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

struct OcclusionState : DepthLayers {
    explicit OcclusionState(std::pmr::memory_resource* memory) : DepthLayers(memory), search(memory) {}

    Frustum view;
    std::uint32_t own_layers = 0; // for that view
    Occlusion::Stats stats;
    Search search;
};

OcclusionState& state_of(DepthLayers* layers) { return static_cast<OcclusionState&>(*layers); }

// Where every mesh is an occluder, there are about as many objects as pieces of them. A few pieces are more likely the
// walls or the ground of a larger world.
std::size_t objects_in(const OccluderSet* occluders) {
    return occluders != nullptr && occluders->pieces() >= 256 ? occluders->pieces() : 50000;
}

// More objects pay for a finer grid.
std::pair<int, int> grid_size(const OcclusionOptions& options, const Projection& camera, std::size_t objects) {
    const double cells = objects > 250000 ? 896 * 512 : objects > 4000 ? 640 * 352 : 448 * 256;
    const double aspect = std::clamp(length(camera.right) / length(camera.up), 0.25, 4.0);
    const auto side = [](std::uint32_t given, double chosen) {
        const double wanted = std::clamp<double>(given != 0 ? given : chosen, strip_size, longest_side);
        return static_cast<int>(std::floor(wanted / strip_size + 0.5)) * strip_size;
    };
    return {side(options.width, std::sqrt(cells * aspect)), side(options.height, std::sqrt(cells / aspect))};
}

template <class Bound, class Test>
bool hides_bound(const DepthLayers* layers, const Bound& bound, Test hides) {
    if (layers == nullptr) return false;
    const auto& state = static_cast<const OcclusionState&>(*layers);
    const auto find = [&](const DepthTest& test, Word /*objects*/) { return Word{hides(test, bound)}; };
    return state.own_layers != 0 && state.in_all(data_of(state.view), state.own_layers, 1, find) != 0 &&
           state.view.intersects(bound);
}

} // namespace

Occlusion::Occlusion(Occlusion&& other) noexcept
    : options_(other.options_), memory_(other.memory_), layers_(std::exchange(other.layers_, nullptr)) {}

Occlusion& Occlusion::operator=(Occlusion&& other) noexcept {
    Occlusion taken(std::move(other));
    options_ = taken.options_;
    std::swap(memory_, taken.memory_);
    std::swap(layers_, taken.layers_);
    return *this;
}

Occlusion::~Occlusion() {
    if (layers_ != nullptr) std::pmr::polymorphic_allocator<>(memory_).delete_object(&state_of(layers_));
}

Status Occlusion::draw(const Frustum& view, const Occluders& occluders) {
    if (layers_ == nullptr) layers_ = std::pmr::polymorphic_allocator<>(memory_).new_object<OcclusionState>(memory_);
    OcclusionState& state = state_of(layers_);
    state.count = state.own_layers = 0;
    state.stats = {};
    if (!view.valid()) return view.status();
    const OneWayProjections cameras = one_way_projections(data_of(view));
    if (cameras.empty()) return Status::no_eye;

    const OccluderSet* set = OccluderSet::of(occluders);
    const std::size_t objects = options_.objects != 0 ? options_.objects : objects_in(set);
    const auto [width, height] = grid_size(options_, cameras[0], objects);
    while (state.layers.size() < cameras.size()) state.layers.emplace_back(memory_);
    state.view = view;
    state.origin = view.origin();
    state.cutaways = data_of(view).cutaways;
    Stats stats = {.width = static_cast<std::uint32_t>(width), .height = static_cast<std::uint32_t>(height)};
    const auto lock = set != nullptr ? set->lock_for_drawing() : std::shared_lock<std::shared_mutex>();
    for (const Projection& camera : cameras) {
        DepthLayer& layer = state.layers[state.count];
        layer.start(camera, width, height);
        ++state.count;
        if (set == nullptr || !data_of(view).cutaways.complete() || !data_of(view).openings.complete()) continue;
        Effort effort(options_.budget, objects);
        stats.occluders += state.search.draw(*set, view, camera, *this, layer, effort);
        stats.work += effort.work();
    }
    state.own_layers = state.layers_for(data_of(view)).value_or(0);
    state.stats = stats;
    return Status::ok;
}

bool Occlusion::hides(const Box& box) const { return hides_bound(layers_, box, kernels().hides_box); }

bool Occlusion::hides(const Sphere& sphere) const { return hides_bound(layers_, sphere, kernels().hides_sphere); }

Occlusion::Stats Occlusion::stats() const { return layers_ != nullptr ? state_of(layers_).stats : Stats{}; }

Status Occlusion::read_depths(std::span<float> depths) const {
    const auto [drawn, work, width, height] = stats();
    if (depths.size() < std::size_t{width} * height) return Status::output_too_small;
    for (std::uint32_t y = 0; y < height; ++y)
        for (std::uint32_t x = 0; x < width; ++x)
            depths[std::size_t{y} * width + x] = layers_->layers[0].depth_at(static_cast<int>(x), static_cast<int>(y));
    return Status::ok;
}

} // namespace frusta
