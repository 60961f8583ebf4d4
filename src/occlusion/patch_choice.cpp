#include "occlusion/patch_choice.hpp"

#include <algorithm>
#include <cstring>

namespace frusta::detail {
namespace {

// Dividing a patch takes about this much work, times the square root of its leaves.
constexpr double work_of_dividing = 300;
// Past this many patches, each has to be larger, so that there is still room for those near the eye.
constexpr float crowd = max_chosen_patches / 4.0F;

} // namespace

void PatchList::append_children(const PatchTree& tree, const Patch& patch) {
    // A copy of a fixed length spares a branch that could not be predicted.
    std::memcpy(&indices_[size_], &tree.children[patch.first_child], usual_children * sizeof(std::uint32_t));
    if (patch.child_count > usual_children) std::ranges::copy(tree.children_of(patch), &indices_[size_]);
    size_ += patch.child_count;
}

std::size_t PatchChoice::choose(const ProjectedMesh& mesh, std::uint32_t root, double price) {
    const PatchTree& tree = mesh.mesh;
    const auto least_size =
        static_cast<float>(std::sqrt(work_of_dividing * price) / (mesh.stretch * mesh.screen.cells_per_unit));
    const auto has_room_for = [this](const Patch& patch) {
        return waiting_.size() + patch.child_count <= max_chosen_patches;
    };
    front.clear();
    back.clear();
    waiting_.clear();
    // The outline of a closed piece is empty.
    if (const Patch& piece = tree.patches[root]; piece.child_count != 0 && piece.spread > 0.5F && has_room_for(piece)) {
        waiting_.append_children(tree, piece);
    } else {
        waiting_.append(root);
    }
    for (std::size_t done = 0; done < waiting_.size();) {
        waiting_.pad();
        const auto some = waiting_.indices().subspan(done, std::min(run_size, waiting_.size() - done));
        done += some.size();
        const float crowding = static_cast<float>(waiting_.size()) / crowd;
        PatchVerdicts verdicts =
            drawing_kernels().judge_patches(mesh.view, some, least_size * std::max(crowding * crowding, 1.0F));
        while (verdicts.divide != 0) {
            const std::size_t i = take_lowest(verdicts.divide);
            const Patch& patch = tree.patches[some[i]];
            if (has_room_for(patch)) {
                waiting_.append_children(tree, patch);
            } else if (mesh.shows_front(patch)) {
                front.append(some[i]);
            } else if (mesh.view.both_sides) {
                back.append(some[i]);
            }
        }
        while (verdicts.front != 0) front.append(some[take_lowest(verdicts.front)]);
        while (verdicts.back != 0) back.append(some[take_lowest(verdicts.back)]);
    }
    front.pad();
    back.pad();
    return waiting_.size();
}

} // namespace frusta::detail
