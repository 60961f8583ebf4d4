// Grows the leaves from triangles, and then each level of the tree from the one below, by flooding across edges.
#include "occlusion/patches.hpp"

#include "frusta/fit.hpp"
#include "geometry/extent.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace frusta::detail {
namespace {

struct Surface {
    DVec3 area_vector = {};
    double area = 0;

    void add(const Surface& other) { *this = {area_vector + other.area_vector, area + other.area}; }

    // Whether the angle between the mean normals has at least this cosine, which is above 0. With no normal, it has.
    bool turns_like(const Surface& other, double cosine) const {
        const double product = dot(area_vector, other.area_vector);
        return product >= 0 && product * product >= cosine * cosine * dot(area_vector, area_vector) *
                                                        dot(other.area_vector, other.area_vector);
    }
};

// Finds the box around a patch, along its mean normal and the longest edge of its boundary.
class BoxFit {
public:
    BoxFit(const Surface& surface, DVec3 longest_edge) {
        const bool closed = !(length(surface.area_vector) > 1e-6 * surface.area);
        const DVec3 normal = closed ? DVec3{0, 0, 1} : unit(surface.area_vector);
        const DVec3 across = cross(normal, longest_edge);
        const DVec3 second = length(across) > 1e-3 * length(longest_edge) ? unit(across) : perpendicular(normal);
        axes_ = {round_nearest(cross(second, normal)), round_nearest(second), round_nearest(normal)};
        // Rounded axes are not quite at right angles, so their inverse is not their transpose.
        rows_ = inverse_columns(widen(axes_[0]), widen(axes_[1]), widen(axes_[2]));
    }

    void include(Vec3 point) { include(coordinates_of(point), {}); }

    void include(const Patch& patch) {
        DVec3 reach = {};
        for (const auto& [direction, half] : patch.axes) reach = reach + half * absolute(coordinates_of(direction));
        include(coordinates_of(patch.center), reach);
    }

    void store(Patch& patch) const {
        const DVec3 middle = 0.5 * (low_ + high_);
        const DVec3 center = middle.x * widen(axes_[0]) + middle.y * widen(axes_[1]) + middle.z * widen(axes_[2]);
        patch.center = round_nearest(lesser(greater(center, splat(-largest_float)), splat(largest_float)));
        const DVec3 rounded = coordinates_of(patch.center);
        const DVec3 half =
            greater(high_ - rounded, rounded - low_) + splat(double_error * manhattan(Extent(low_, high_).size()));
        patch.axes = {{{axes_[0], round_up(half.x)}, {axes_[1], round_up(half.y)}, {axes_[2], round_up(half.z)}}};
        patch.radius = round_up(length(half) * (1 + 16 * float_error));
    }

private:
    DVec3 coordinates_of(Vec3 v) const {
        return {dot(rows_[0], widen(v)), dot(rows_[1], widen(v)), dot(rows_[2], widen(v))};
    }

    void include(DVec3 center, DVec3 reach) {
        low_ = lesser(low_, center - reach);
        high_ = greater(high_, center + reach);
    }

    std::array<Vec3, 3> axes_;
    std::array<DVec3, 3> rows_;
    DVec3 low_ = splat(endless), high_ = splat(-endless);
};

class Builder {
public:
    Builder(const Topology& topology, PatchTree& tree)
        : topology_(topology), tree_(tree), memory_(tree.patches.get_allocator()), surfaces_(memory_),
          parents_(memory_), members_(memory_) {}

    void build() {
        grow_leaves();
        std::pmr::vector<std::uint32_t> level(tree_.patches.size(), memory_);
        std::iota(level.begin(), level.end(), 0);
        for (std::size_t height = 0; !level.empty(); ++height) level = grow_level(level, height);
        number_leaves();
        std::ranges::sort(tree_.roots, {},
                          [this](std::uint32_t root) { return std::pair(-worth_of_piece(tree_.patches[root]), root); });
    }

private:
    Surface surface_of(std::uint32_t triangle) const {
        return {topology_.area_vectors[triangle], length(topology_.area_vectors[triangle])};
    }

    // A leaf takes any number of triangles in one plane, and a few that bend if they are a small part of the mesh.
    void grow_leaves() {
        const std::uint32_t count = topology_.triangle_count();
        for (std::uint32_t triangle = 0; triangle < count; ++triangle) tree_.area += surface_of(triangle).area;
        std::pmr::vector<std::uint32_t> leaf_of(count, no_neighbour, memory_);
        for (std::uint32_t seed = 0; seed < count; ++seed) {
            if (leaf_of[seed] != no_neighbour) continue;
            const auto leaf = leaf_of[seed] = static_cast<std::uint32_t>(tree_.patches.size());
            Surface surface = surface_of(seed);
            members_.assign(1, seed);
            for (std::size_t i = 0; i < 3 * members_.size(); ++i) {
                const std::uint32_t other = topology_.neighbours[std::size_t{3} * members_[i / 3] + i % 3];
                if (other == no_neighbour || leaf_of[other] != no_neighbour) continue;
                const Surface added = surface_of(other);
                const bool may_bend = members_.size() < 16 && surface.area + added.area < tree_.area / 256;
                if (!surface.turns_like(added, may_bend ? 0.87 : 1 - 1e-6)) continue;
                leaf_of[other] = leaf;
                members_.push_back(other);
                surface.add(added);
            }

            const std::size_t first_edge = tree_.edges.size();
            for (const std::uint32_t triangle : members_) {
                for (std::uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
                    const std::uint32_t other = topology_.neighbours[edge];
                    if (other == no_neighbour || leaf_of[other] != leaf)
                        tree_.edges.push_back({topology_.corners[edge], topology_.end_of(edge), other});
                }
            }
            add_patch(surface, first_edge, tree_.children.size(), [this](BoxFit& fit) {
                for (const std::uint32_t triangle : members_)
                    for (std::uint32_t i = 0; i < 3; ++i)
                        fit.include(topology_.positions[topology_.corners[3 * triangle + i]]);
            });
        }
        // Until the leaves are numbered, an edge names its neighbour as a patch.
        for (BoundaryEdge& edge : tree_.edges)
            if (edge.neighbour != no_neighbour) edge.neighbour = leaf_of[edge.neighbour];
    }

    // The patch at the top of the tree so far that a leaf belongs to.
    std::uint32_t top_of(std::uint32_t patch) {
        while (parents_[patch] != patch) patch = parents_[patch] = parents_[parents_[patch]];
        return patch;
    }

    // Joins neighbours that face about the same way, more freely on each level. A small patch joins in any case, so
    // that a wall takes in its ledges. Returns the patches that may still grow.
    std::pmr::vector<std::uint32_t> grow_level(const std::pmr::vector<std::uint32_t>& level, std::size_t height) {
        constexpr std::array least_cosines = {0.87, 0.75, 0.55, 0.2};
        const bool takes_any = height >= least_cosines.size();
        const std::size_t most_children = usual_children << (takes_any ? height - least_cosines.size() : 0);
        const auto first_new = static_cast<std::uint32_t>(tree_.patches.size());
        std::pmr::vector<std::uint32_t> next(memory_);
        for (const std::uint32_t seed : level) {
            if (parents_[seed] != seed) continue;
            const auto group = static_cast<std::uint32_t>(tree_.patches.size());
            Surface surface = surfaces_[seed];
            members_.assign(1, seed);
            parents_.push_back(group);
            parents_[seed] = group;
            bool has_neighbour = false;
            for (std::size_t i = 0; i < members_.size() && members_.size() < most_children; ++i) {
                for (const BoundaryEdge& edge : tree_.edges_of(tree_.patches[members_[i]])) {
                    if (edge.neighbour == no_neighbour || members_.size() == most_children) continue;
                    has_neighbour = true;
                    const std::uint32_t other = top_of(edge.neighbour);
                    if (other >= first_new) continue;
                    const Surface& added = surfaces_[other];
                    if (!takes_any && added.area > surface.area / 4 &&
                        !surface.turns_like(added, least_cosines[height]))
                        continue;
                    parents_[other] = group;
                    members_.push_back(other);
                    surface.add(added);
                }
            }
            if (members_.size() > 1) {
                add_group(surface, group);
                next.push_back(group);
                continue;
            }
            parents_.pop_back();
            parents_[seed] = seed;
            (has_neighbour ? next : tree_.roots).push_back(seed);
        }
        return next;
    }

    void add_group(const Surface& surface, std::uint32_t group) {
        const std::size_t first_edge = tree_.edges.size();
        const std::size_t first_child = tree_.children.size();
        for (const std::uint32_t member : members_) {
            tree_.children.push_back(member);
            const Patch& child = tree_.patches[member];
            for (std::uint32_t i = child.first_edge; i < child.first_edge + child.edge_count; ++i) {
                const BoundaryEdge edge = tree_.edges[i];
                if (edge.neighbour == no_neighbour || top_of(edge.neighbour) != group) tree_.edges.push_back(edge);
            }
        }
        add_patch(surface, first_edge, first_child, [this](BoxFit& fit) {
            for (const std::uint32_t member : members_) fit.include(tree_.patches[member]);
        });
    }

    // Its edges and children are the last ones.
    template <class Include>
    void add_patch(const Surface& surface, std::size_t first_edge, std::size_t first_child, Include include_contents) {
        Patch patch = {};
        patch.first_edge = static_cast<std::uint32_t>(first_edge);
        patch.edge_count = static_cast<std::uint32_t>(tree_.edges.size() - first_edge);
        patch.first_child = static_cast<std::uint32_t>(first_child);
        patch.child_count = static_cast<std::uint32_t>(tree_.children.size() - first_child);
        patch.size = static_cast<float>(std::sqrt(surface.area));
        const double flatness = surface.area > 0 ? length(surface.area_vector) / surface.area : 0;
        patch.spread = static_cast<float>(std::sqrt(std::max(1 - flatness * flatness, 0.0)));

        DVec3 longest = {};
        for (const BoundaryEdge& edge : tree_.edges_of(patch)) {
            const DVec3 along = widen(topology_.positions[edge.to]) - widen(topology_.positions[edge.from]);
            if (dot(along, along) > dot(longest, longest)) longest = along;
        }
        BoxFit fit(surface, longest);
        include_contents(fit);
        fit.store(patch);
        parents_.resize(tree_.patches.size() + 1, static_cast<std::uint32_t>(tree_.patches.size()));
        tree_.patches.push_back(patch);
        surfaces_.push_back(surface);
    }

    // A patch comes after its children.
    void number_leaves() {
        for (Patch& patch : tree_.patches) {
            patch.leaf_count = patch.child_count == 0 ? 1 : 0;
            for (const std::uint32_t child : tree_.children_of(patch))
                patch.leaf_count += tree_.patches[child].leaf_count;
            patch.size_for_work = patch.size / std::sqrt(std::sqrt(static_cast<float>(patch.leaf_count)));
        }
        const auto number = [this](std::span<const std::uint32_t> patches, std::uint32_t first) {
            for (const std::uint32_t patch : patches) {
                tree_.patches[patch].first_leaf = first;
                first += tree_.patches[patch].leaf_count;
            }
            return first;
        };
        tree_.leaf_count = number(tree_.roots, 1) - 1;
        for (std::size_t i = tree_.patches.size(); i-- > 0;)
            number(tree_.children_of(tree_.patches[i]), tree_.patches[i].first_leaf);
        for (BoundaryEdge& edge : tree_.edges)
            edge.neighbour = edge.neighbour != no_neighbour ? tree_.patches[edge.neighbour].first_leaf : no_leaf;
    }

    const Topology& topology_;
    PatchTree& tree_;
    std::pmr::polymorphic_allocator<> memory_;
    std::pmr::vector<Surface> surfaces_;      // for each patch
    std::pmr::vector<std::uint32_t> parents_; // for each patch, one above it, or itself
    std::pmr::vector<std::uint32_t> members_; // of the patch that is growing
};

} // namespace

PatchTree::PatchTree(const Topology& topology, Faces sides)
    : faces(sides), positions(topology.positions.get_allocator()), patches(positions.get_allocator()),
      children(positions.get_allocator()), edges(positions.get_allocator()), roots(positions.get_allocator()),
      bounds(bounding_box(topology.positions)) {
    edges.reserve(2 * topology.corners.size());
    Builder(topology, *this).build();
    positions = topology.positions;
    children.resize(children.size() + usual_children);
    patches.shrink_to_fit();
    edges.shrink_to_fit();
}

} // namespace frusta::detail
