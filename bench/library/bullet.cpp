#include "peers.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

namespace frusta::bench {
namespace {

btVector3 vector_of(Vec3 v) { return {v.x, v.y, v.z}; }
btDbvtVolume volume_of(const Box& box) { return btDbvtVolume::FromMM(vector_of(box.min), vector_of(box.max)); }

} // namespace

struct BulletTree::State : btDbvt::ICollide {
    btDbvt tree;
    std::vector<btDbvtNode*> leaves;
    std::vector<std::uint32_t> kept;

    using ICollide::Process;
    void Process(const btDbvtNode* leaf) override { kept.push_back(static_cast<std::uint32_t>(leaf->dataAsInt)); }
};

BulletTree::BulletTree(std::span<const Box> boxes) : state_(std::make_unique<State>()) {
    state_->leaves.reserve(boxes.size());
    for (const Box& box : boxes) {
        state_->leaves.push_back(state_->tree.insert(volume_of(box), nullptr));
        state_->leaves.back()->dataAsInt = static_cast<int>(state_->leaves.size() - 1);
    }
}

BulletTree::~BulletTree() = default;

void BulletTree::optimize() { state_->tree.optimizeTopDown(); }

void BulletTree::move(std::uint32_t index, const Box& box) {
    btDbvtVolume volume = volume_of(box);
    state_->tree.update(state_->leaves[index], volume);
}

Kept BulletTree::cull(const Planes& planes) {
    std::array<btVector3, 6> normals;
    std::array<btScalar, 6> offsets;
    for (std::size_t i = 0; i < 6; ++i) {
        normals[i] = vector_of(planes[i].normal);
        offsets[i] = planes[i].offset;
    }
    state_->kept.clear();
    btDbvt::collideKDOP(state_->tree.m_root, normals.data(), offsets.data(), 6, *state_);
    return state_->kept;
}

} // namespace frusta::bench
