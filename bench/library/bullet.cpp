#include "peers.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

namespace frusta::bench {
namespace {

btVector3 vector_of(Vec3 v) { return {v.x, v.y, v.z}; }
btDbvtVolume volume_of(const Box& box) { return btDbvtVolume::FromMM(vector_of(box.min), vector_of(box.max)); }

struct InSphere final : btDbvt::ICollide {
    btVector3 center;
    float radius;
    std::vector<std::uint32_t>& kept;

    InSphere(const Sphere& sphere, std::vector<std::uint32_t>& list)
        : center(vector_of(sphere.center)), radius(sphere.radius), kept(list) {}

    using ICollide::Process;
    void Process(const btDbvtNode* leaf) override {
        btVector3 nearest = center;
        nearest.setMax(leaf->volume.Mins());
        nearest.setMin(leaf->volume.Maxs());
        if (nearest.distance2(center) <= radius * radius) kept.push_back(static_cast<std::uint32_t>(leaf->dataAsInt));
    }
};

struct AlongRay final : btDbvt::ICollide {
    SlabTest test;

    explicit AlongRay(const Ray& ray) : test(ray) {}

    float entry(const btDbvtNode* node) const { return test.entry(node->volume.Mins(), node->volume.Maxs()); }
    using ICollide::Process;
    void Process(const btDbvtNode* leaf) override { test.nearest = entry(leaf); }
    bool Descent(const btDbvtNode* node) override { return entry(node) < test.nearest; }
};

} // namespace

struct BulletTree::State : btDbvt::ICollide {
    btDbvt tree;
    std::vector<btDbvtNode*> leaves;
    std::vector<std::uint32_t> kept;
    btNodeStack stack;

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

Kept BulletTree::overlapping(const Sphere& sphere) {
    state_->kept.clear();
    InSphere policy(sphere, state_->kept);
    state_->tree.collideTVNoStackAlloc(state_->tree.m_root, btDbvtVolume::FromCR(policy.center, sphere.radius),
                                       state_->stack, policy);
    return state_->kept;
}

float BulletTree::raycast(const Ray& ray, bool with_own_test) {
    AlongRay policy(ray);
    if (with_own_test) {
        const auto [x, y, z] = policy.test.inverse;
        std::array<unsigned, 3> signs = {x < 0, y < 0, z < 0};
        const btVector3 none(0, 0, 0);
        state_->tree.rayTestInternal(state_->tree.m_root, vector_of(ray.origin), none, {x, y, z}, signs.data(),
                                     policy.test.nearest, none, none, state_->stack, policy);
    } else {
        btDbvt::collideTU(state_->tree.m_root, policy);
    }
    return policy.test.nearest;
}

} // namespace frusta::bench
