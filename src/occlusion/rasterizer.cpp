#include "occlusion/rasterizer.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace frusta::detail {
namespace {

constexpr Rect no_cells = {INT32_MAX, INT32_MAX, -1, -1};

// Where a line has this value of a coordinate.
DVec3 point_at(DVec3 from, DVec3 to, double DVec3::*coordinate, double value) {
    DVec3 point = from + (value - from.*coordinate) / (to.*coordinate - from.*coordinate) * (to - from);
    point.*coordinate = value;
    return point;
}

// Leaves the part of a line that has a coordinate between two values. False if there is none.
bool clip(DVec3& from, DVec3& to, double DVec3::*coordinate, double low, double high) {
    if (std::max(from.*coordinate, to.*coordinate) < low || std::min(from.*coordinate, to.*coordinate) > high)
        return false;
    const auto clipped = [&](DVec3 end) {
        const double value = std::clamp(end.*coordinate, low, high);
        return value == end.*coordinate ? end : point_at(from, to, coordinate, value);
    };
    std::tie(from, to) = std::pair(clipped(from), clipped(to));
    return true;
}

OutlineEdge outline_edge(DVec3 from, DVec3 to) {
    return {static_cast<float>(from.x), static_cast<float>(from.y), static_cast<float>(to.x), static_cast<float>(to.y),
            static_cast<float>(std::max(from.z, to.z))};
}

// These go by the number of things, unless those are large on the screen.
std::size_t work_of(std::span<const OutlineEdge> edges) {
    std::size_t cells = 0;
    for (const OutlineEdge& edge : edges)
        cells += static_cast<std::size_t>(std::abs(edge.to_x - edge.from_x) + std::abs(edge.to_y - edge.from_y));
    return std::max(2 * edges.size(), cells / 64);
}

std::size_t work_of(std::span<const Footprint> footprints) {
    std::size_t tiles = 0;
    for (const Footprint& print : footprints) {
        const auto [left, bottom, right, top] = print.tiles;
        tiles += static_cast<std::size_t>(std::max(right + 1 - left, 0) * std::max(top + 1 - bottom, 0));
    }
    return std::max(footprints.size(), tiles / 128);
}

} // namespace

void Rasterizer::start(DepthLayer& layer, const FrustumData& view, Effort& effort) {
    const DepthGrid& grid = layer.grid();
    if (grid.width != sheet_.width || grid.height != sheet_.height) {
        sheet_ = {};
        const auto rows = static_cast<std::size_t>(grid.height);
        sheet_ = {
            grid.width,
            grid.height,
            strips_.filled(rows * static_cast<std::size_t>(grid.width / strip_size * SheetGrid::values_per_strip), 0),
            touched_strips_.filled(rows / tile_size, 0),
            windings_left_.filled(rows, 0),
            least_.filled(grid.tiles_with_spare(), infinity)};
    }
    kernels_ = &drawing_kernels();
    layer_ = &layer;
    effort_ = &effort;
    changed_ = no_cells;
    clip_planes_.clear();
    clip_tests_.clear();
    add_clip_plane(layer.screen().near_plane);
    for (const Clips* clips : {&view.cutaways, &view.openings})
        for (const Linear& plane : *clips) add_clip_plane({plane.normal, at(plane, layer.screen().eye)});
}

void Rasterizer::add_clip_plane(const Linear& plane) {
    const Screen& screen = layer_->screen();
    const auto& [x, y, depth] = screen.columns;
    const Linear inner = {
        {dot(plane.normal, x), dot(plane.normal, y), dot(plane.normal, depth) - screen.relative_error},
        plane.offset - screen.error};
    // Only a plane that lines of sight can enter clips anything before what they show.
    const double by_nearness = screen.perspective ? inner.offset : -inner.normal.z;
    if (by_nearness > 0) return;
    clip_planes_.append(
        {round_nearest(inner.normal), round_down(inner.offset - 4 * float_error * std::abs(inner.offset))});
    const DVec3 side = {inner.normal.x, inner.normal.y, screen.perspective ? inner.normal.z : inner.offset};
    const double rounding = 8 * float_error * dot(absolute(side), {1.0 * screen.width, 1.0 * screen.height, 1});
    const double lowest_corner = side.z + tile_size * (std::min(side.x, 0.0) + std::min(side.y, 0.0));
    clip_tests_.append({{static_cast<float>(tile_size * side.x), static_cast<float>(tile_size * side.y),
                         round_down(lowest_corner - rounding)},
                        static_cast<float>(by_nearness)});
}

// Rows count their crossings from the left, so what lies to the left of the guard band is moved onto it. What lies past
// its other sides is left out.
void Rasterizer::add(const EdgeBatch& edges, bool reversed, double error) {
    const Screen& screen = layer_->screen();
    const EdgeProjection view = {screen.perspective ? 1.0 : 0.0, error * screen.scale, 1.0 * screen.width + guard_band,
                                 1.0 * screen.height + guard_band, reversed};
    std::array<std::uint16_t, EdgeBatch::capacity> crossing;
    const ProjectedEdges counts = kernels_->project_edges(edges, view, edges_.data(), crossing.data());
    edge_count_ = counts.within;
    for (const std::size_t i : std::span(crossing).first(counts.crossing)) {
        const Edge edge = edges[i];
        clip_and_append(view.projected(reversed ? edge.to : edge.from), view.projected(reversed ? edge.from : edge.to));
    }
    if (counts.any_past_right) changed_.right = screen.width - 1;
    const std::span outline(edges_.data(), edge_count_);
    effort_->spend(edges.size / 2 + work_of(outline));
    kernels_->add_outline(sheet_, outline, changed_);
}

void Rasterizer::clip_and_append(DVec3 from, DVec3 to) {
    if (!clip(from, to, &DVec3::y, -guard_band, sheet_.height + guard_band)) return;
    const auto append_on_left = [this](DVec3 a, DVec3 b) {
        edges_[edge_count_++] = outline_edge({-guard_band, a.y, 0}, {-guard_band, b.y, 0});
    };
    if (std::max(from.x, to.x) < -guard_band) return append_on_left(from, to);
    DVec3 start = from;
    DVec3 end = to;
    if (!clip(start, end, &DVec3::x, -guard_band, sheet_.width + guard_band)) return;
    edges_[edge_count_++] = outline_edge(start, end);
    if (from.x < -guard_band) append_on_left(from, start);
    if (to.x < -guard_band) append_on_left(end, to);
}

std::size_t Rasterizer::finish(std::span<const Footprint> footprints) {
    const Rect changed = std::exchange(changed_, no_cells);
    if (changed.bottom > changed.top) return 0;
    effort_->spend(work_of(footprints) +
                   static_cast<std::size_t>((changed.top - changed.bottom + tile_size) *
                                            std::max(changed.right - changed.left + strip_size, 0)) /
                       256);
    // With no footprints, a commit only clears the sheet.
    if (!effort_->over_budget()) kernels_->add_footprints(sheet_, changed, footprints, clip_tests_);
    return kernels_->commit(sheet_, changed, layer_->grid());
}

} // namespace frusta::detail
