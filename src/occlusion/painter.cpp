#include "occlusion/painter.hpp"

#include <algorithm>

namespace frusta::detail {
namespace {

// A piece that covers fewer cells is not welded to others.
constexpr double least_welded = 256;
// Of a mesh with more pieces, only the largest are drawn.
constexpr std::size_t most_pieces = 32768;

// The pieces that would be worth the price, were they as near as any part of the mesh is.
std::span<const std::uint32_t> promising_pieces(const ProjectedMesh& mesh, double price) {
    const PatchTree& tree = mesh.mesh;
    const double cell = mesh.nearest / (mesh.stretch * mesh.screen.cells_per_unit);
    const auto largest = std::span(tree.roots).first(std::min(tree.roots.size(), most_pieces));
    return {largest.begin(), std::ranges::partition_point(largest, [&](std::uint32_t root) {
                return worth_of_piece(tree.patches[root]) >= price * cell * cell;
            })};
}

double mean_depth(const ProjectedMesh& mesh, std::span<const std::uint32_t> patches) {
    double sum = 0;
    for (const std::uint32_t patch : patches) sum += mesh.to_screen.point(widen(mesh.mesh.patches[patch].center)).z;
    return sum / static_cast<double>(patches.size());
}

// About how many cells a piece covers.
double area_on_screen(const ProjectedMesh& mesh, const Patch& piece) {
    const Screen& screen = mesh.screen;
    const DVec3 center = mesh.to_screen.point(widen(piece.center));
    const double radius = mesh.stretch * piece.radius;
    const double w = screen.perspective ? center.z : 1;
    const double outside = std::max({-center.x, -center.y, center.x - screen.width * w, center.y - screen.height * w});
    if (outside > radius * screen.scale || w < -radius) return 0;
    const double size = mesh.stretch * piece.size * screen.cells_per_unit /
                        (screen.perspective ? std::max(w - radius, 0.0) + radius / 2 : 1);
    return size * size / (1 + 3 * piece.spread);
}

// A side of a panel that is seen almost edge on. It would cover no cell, and it parts the front from the next panel's.
bool is_sliver(const ProjectedMesh& mesh, const Patch& patch) {
    const DVec3 center = mesh.to_screen.point(widen(patch.center));
    const auto on_screen = [&](std::size_t i) {
        const DVec3 side = 2.0 * patch.axes[i].half_length * mesh.to_screen.direction(widen(patch.axes[i].direction));
        return mesh.screen.perspective ? 1 / center.z * (side - side.z / center.z * center) : DVec3{side.x, side.y, 0};
    };
    const DVec3 a = on_screen(0);
    const DVec3 b = on_screen(1);
    const double area = a.x * b.y - a.y * b.x;
    return area * area < 9 * std::max(dot(a, a), dot(b, b));
}

Box world_box_of(const ProjectedMesh& mesh, const Patch& patch) {
    const DVec3 center = mesh.world.point(widen(patch.center));
    DVec3 half = {};
    for (const Patch::Axis& axis : patch.axes)
        half = half + axis.half_length * absolute(mesh.world.direction(widen(axis.direction)));
    return {round_nearest(center - half), round_nearest(center + half)};
}

} // namespace

void Painter::start(DepthLayer& layer, const FrustumData& view, const OccluderSet& occluders, Effort& effort) {
    effort_ = &effort;
    outline_.reserve(occluders.most_leaves);
    pieces_.start(std::min(occluders.most_pieces, most_pieces));
    rasterizer_.start(layer, view, effort);
    seams_.clear();
}

void Painter::draw(const Instance& instance) {
    const ProjectedMesh mesh(instance, rasterizer_.layer().screen(), rasterizer_.clip_planes());
    effort_->spend(8);
    if (!mesh.can_be_drawn) return;
    const PatchTree& tree = instance.mesh;
    if (tree.roots.size() == 1) return draw_piece(mesh, tree.roots[0]);

    const auto roots = promising_pieces(mesh, effort_->price());
    effort_->spend(roots.size() / 2);
    if (effort_->over_budget()) return;
    pieces_.start(roots.size());
    for (const std::uint32_t root : roots) {
        const Patch& piece = tree.patches[root];
        const auto worth = static_cast<float>(area_on_screen(mesh, piece) / work_of_drawing(piece.leaf_count));
        pieces_.add_if(worth >= effort_->price(), worth, root);
    }
    pieces_.take(*effort_, [&](std::uint32_t root) {
        effort_->spend(6);
        if (!kernels().hides_box(rasterizer_.layer().test(), world_box_of(mesh, tree.patches[root])))
            draw_piece(mesh, root);
    });
}

void Painter::draw_piece(const ProjectedMesh& mesh, std::uint32_t root) {
    const Patch& piece = mesh.mesh.patches[root];
    effort_->spend(choice_.choose(mesh, root, effort_->price()));
    const Weld weld = area_on_screen(mesh, piece) < least_welded ? Weld::none
                      : is_block(piece)                          ? Weld::all_edges
                      : piece.edge_count != 0                    ? Weld::open_edges
                                                                 : Weld::none;
    std::span<const std::uint32_t> front = choice_.front.indices();
    std::span<const std::uint32_t> back = choice_.back.indices();
    // From outside, one side of a closed piece is behind the other. That is the front, if it is inside out.
    if (!front.empty() && !back.empty() && piece.edge_count == 0 &&
        length(mesh.towards_eye(piece)) > mesh.view.eye_weight * piece.radius)
        (mean_depth(mesh, front) > mean_depth(mesh, back) ? front : back) = {};
    draw_side(mesh, front, !mesh.anticlockwise, weld);
    draw_side(mesh, back, mesh.anticlockwise, weld);
}

void Painter::draw_side(const ProjectedMesh& mesh, std::span<const std::uint32_t> patches, bool reversed, Weld weld) {
    if (patches.empty()) return;
    effort_->spend(3 * patches.size());
    const Sheet sheet = {{patches_.data(), patches.size()}, {footprints_.data(), patches.size()}};
    std::ranges::transform(patches, sheet.patches.begin(),
                           [&mesh](std::uint32_t index) { return &mesh.mesh.patches[index]; });
    drawing_kernels().make_footprints(mesh.view, patches, footprints_.data());
    draw_in_layers(mesh, sheet, reversed, weld == Weld::open_edges);
    if (weld == Weld::all_edges) weld_block(mesh, sheet, reversed);
}

// Where a sheet overlaps itself, it is as far as its farther part. So draw its nearer half again, and so on.
void Painter::draw_in_layers(const ProjectedMesh& mesh, const Sheet& sheet, bool reversed, bool welds) {
    const std::size_t before = effort_->work();
    const std::size_t overlap = draw_sheet(mesh, sheet, reversed, welds);
    if (overlap == 0 || effort_->over_budget()) return;

    const std::span nearnesses(nearnesses_.data(), sheet.size());
    std::ranges::transform(sheet.footprints, nearnesses.begin(), &Footprint::least);
    const auto quarter = [&](std::size_t which) {
        const auto place = nearnesses.begin() + static_cast<std::ptrdiff_t>(which * (sheet.size() - 1) / 4);
        std::ranges::nth_element(nearnesses, place);
        return *place;
    };
    // That matters more, the farther apart the halves are.
    const double gain = mesh.screen.perspective ? std::min(quarter(3) / quarter(1) - 1, 16.0F) : 1;
    if (!(gain * static_cast<double>(overlap) > effort_->price() * static_cast<double>(effort_->work() - before)))
        return;
    const auto is_nearer = [middle = quarter(2)](const Patch& /*patch*/, const Footprint& print) {
        return print.least > middle;
    };
    draw_in_layers(mesh, sheet.split(is_nearer).first, reversed, false);
}

// Returns about how many cells it covers twice.
std::size_t Painter::draw_sheet(const ProjectedMesh& mesh, const Sheet& sheet, bool reversed, bool welds) {
    for (const Patch* patch : sheet.patches) effort_->spend(patch->edge_count / 4);
    if (effort_->over_budget()) return 0;
    outline_.trace(mesh, sheet, [&](const EdgeBatch& edges) {
        rasterizer_.add(edges, reversed, mesh.error);
        if (welds) seams_.add(edges, reversed, false);
        return !effort_->over_budget();
    });
    const std::size_t overlap = rasterizer_.finish(sheet.footprints);
    if (welds) seams_.finish(sheet.footprints, mesh.error, rasterizer_, *effort_);
    return overlap;
}

// A block has no open edges, but may meet another at any edge.
void Painter::weld_block(const ProjectedMesh& mesh, const Sheet& sheet, bool reversed) {
    const auto is_wide = [&](const Patch& patch, const Footprint& print) {
        return print.kind == Footprint::Kind::cut || !is_sliver(mesh, patch);
    };
    const Sheet wide = sheet.split(is_wide).first;
    outline_.trace(mesh, wide, [&](const EdgeBatch& edges) {
        effort_->spend(edges.size);
        seams_.add(edges, reversed, true);
        return !effort_->over_budget();
    });
    seams_.finish(wide.footprints, mesh.error, rasterizer_, *effort_);
}

} // namespace frusta::detail
