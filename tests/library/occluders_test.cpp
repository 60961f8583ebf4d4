// Preparing, editing and drawing occluders: mistakes, memory and threads.
#include "support/paths.hpp"
#include "support/ray_caster.hpp"

#include <gtest/gtest.h>

namespace frusta::test {
namespace {

const TriangleMesh panel = wall(-5, 5, -5, 5, -10, 4);
const Sphere ahead = {{0, 0, -20}, 1};
const Sphere aside = {{16, 0, -20}, 1};

std::array<float, 16> shifted_by(float x) { return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1}; }

std::string hidden_by(const Occluders& occluders) {
    Occlusion occlusion;
    occlusion.draw(camera_a.frustum(), occluders);
    return std::string(occlusion.hides(ahead) ? "ahead" : "") + (occlusion.hides(aside) ? "aside" : "");
}

TEST(OccluderMesh, NamesWhatIsWrongAndThenHidesNothing) {
    const auto expect = [](const TriangleMesh& given, Status status) {
        const OccluderMesh mesh(given.positions, given.indices);
        EXPECT_EQ(mesh.status(), status);
        Occluders occluders;
        EXPECT_TRUE(occluders.contains(occluders.add(mesh)));
        EXPECT_EQ(hidden_by(occluders), "");
    };
    TriangleMesh mesh = panel;
    mesh.indices.back() = static_cast<std::uint32_t>(mesh.positions.size());
    expect(mesh, Status::bad_index);
    mesh.indices.pop_back();
    expect(mesh, Status::length_mismatch);
    mesh = panel;
    mesh.positions[0].y = std::numeric_limits<float>::quiet_NaN();
    expect(mesh, Status::not_finite);
    expect({}, Status::ok);
    expect({panel.positions, {0, 0, 1}}, Status::ok);
    // It is refused before any index is read.
    EXPECT_EQ(OccluderMesh(panel.positions, {panel.indices.data(), 3 * (max_occluder_triangles + 1)}).status(),
              Status::too_many_triangles);
}

TEST(Occluders, CanBeAddedMovedAndRemoved) {
    OccluderMesh mesh(panel.positions, panel.indices);
    Occluders occluders;
    EXPECT_EQ(hidden_by(occluders), "");
    const Handle first = occluders.add(mesh);
    const OccluderMesh followed = std::move(mesh);
    EXPECT_EQ(hidden_by(occluders), "ahead");
    EXPECT_TRUE(occluders.move(first, shifted_by(8)));
    EXPECT_EQ(hidden_by(occluders), "aside");

    const Box block = {{-5, -5, -11}, {5, 5, -10}};
    const Handle second = occluders.add(block);
    EXPECT_EQ(hidden_by(occluders), "aheadaside");
    EXPECT_TRUE(occluders.remove(first));
    EXPECT_EQ(hidden_by(occluders), "ahead");
    for (int twice = 0; twice < 2; ++twice) EXPECT_TRUE(occluders.move(second, shifted_by(8)));
    EXPECT_EQ(hidden_by(occluders), "aside");
    EXPECT_TRUE(occluders.move(second, block));

    occluders.add(followed, shifted_by(100));
    for (const Handle stale : {first, Handle(), Handle{7, 4}})
        EXPECT_FALSE(occluders.contains(stale) || occluders.move(stale, block) || occluders.move(stale, Matrix()) ||
                     occluders.remove(stale));
    EXPECT_EQ(occluders.size(), 2U);
    EXPECT_EQ(hidden_by(occluders), "ahead");
    occluders.clear();
    EXPECT_FALSE(occluders.contains(second));
    EXPECT_EQ(hidden_by(occluders), "");
}

TEST(Occlusion, ASteadyFrameAllocatesNothing) {
    CountingResource memory;
    CountingResource fallback;
    std::pmr::memory_resource* const usual = std::pmr::set_default_resource(&fallback);
    {
        const OccluderMesh mesh(panel.positions, panel.indices, Faces::both, &memory);
        Occluders occluders(&memory);
        for (const Box& box : random_boxes(5000, 100, 5, 1)) occluders.add(box);
        const Handle door = occluders.add(mesh);
        Occlusion occlusion(&memory);
        Random random(1);
        for (int frame = 0; frame < 100; ++frame) {
            if (frame == 1) memory.allocations = 0;
            occluders.move(door, shifted_by(static_cast<float>(frame)));
            occlusion.draw(Rig{.eye = 50 * random_direction(random), .direction = random_direction(random)}.frustum(),
                           occluders);
        }
        EXPECT_EQ(memory.allocations, 0U);
    }
    std::pmr::set_default_resource(usual);
    EXPECT_EQ(fallback.allocations + memory.bytes, 0U);
}

TEST(Occlusion, AFailedAllocationLosesNothing) {
    for (std::size_t failing = 0;; ++failing) {
        CountingResource memory;
        memory.fail_at = failing;
        {
            const auto again_if_it_throws = [](auto call) {
                try {
                    call();
                } catch (const std::bad_alloc&) {
                    call();
                }
            };
            OccluderMesh mesh;
            Occluders occluders(&memory);
            Occlusion occlusion(&memory);
            again_if_it_throws([&] { mesh = OccluderMesh(panel.positions, panel.indices, Faces::front, &memory); });
            again_if_it_throws([&] { occluders.add(mesh); });
            again_if_it_throws([&] { occlusion.draw(camera_a.frustum(), occluders); });
            EXPECT_EQ(occluders.size(), 1U);
            EXPECT_TRUE(occlusion.hides(ahead) && !occlusion.hides(aside)) << failing;
        }
        EXPECT_EQ(memory.bytes, 0U);
        if (memory.allocations <= failing) break;
    }
}

TEST(Occlusion, ThreadsMayDrawTheSameOccludersAtOnce) {
    const std::vector<Box> boxes = random_boxes(6000, 100, 10, 1);
    Occluders occluders;
    Handle last;
    for (const Box& box : boxes) last = occluders.add(box);
    std::array<Indices, 12> kept;
    auto draw = [&](std::uint32_t task) {
        EXPECT_TRUE(occluders.contains(last));
        Occlusion occlusion;
        occlusion.draw(camera_a.frustum(), occluders);
        IndexList list;
        cull(View{camera_a.frustum(), {.occlusion = &occlusion}}, boxes, list);
        kept[task] = to_vector(list);
    };
    Threads()(kept.size(),
              {[](void* call, std::uint32_t task) { (*static_cast<decltype(draw)*>(call))(task); }, &draw});
    EXPECT_FALSE(kept[0].empty());
    for (const Indices& own : kept) EXPECT_EQ(own, kept[0]);
}

TEST(C, DrawsOccluders) {
    const auto prepare = [](frusta_occluder_mesh** out, std::size_t positions) {
        return frusta_occluder_mesh_create(out, panel.positions.data(), positions, 0, panel.indices.data(),
                                           panel.indices.size(), FRUSTA_FRONT_FACES, nullptr);
    };
    frusta_occluder_mesh* mesh = nullptr;
    EXPECT_EQ(prepare(&mesh, 3), FRUSTA_BAD_INDEX);
    EXPECT_EQ(mesh, nullptr);
    ASSERT_EQ(prepare(&mesh, panel.positions.size()), FRUSTA_OK);
    frusta_occluders* occluders = nullptr;
    frusta_occlusion* occlusion = nullptr;
    ASSERT_EQ(frusta_occluders_create(&occluders, nullptr), FRUSTA_OK);
    ASSERT_EQ(frusta_occlusion_create(&occlusion, nullptr), FRUSTA_OK);
    const frusta_occlusion_options options = {64, 96, 0, 0, {}};
    EXPECT_EQ(frusta_occlusion_set_options(occlusion, &options), FRUSTA_OK);

    const frusta_frustum view = to_c(camera_a.frustum());
    const frusta_sphere sphere = {{0, 0, -20}, 1};
    const frusta_box box = {{0, 0, -21}, {1, 1, -20}};
    const auto hides = [&] {
        EXPECT_EQ(frusta_occlusion_draw(occlusion, &view, occluders), FRUSTA_OK);
        EXPECT_EQ(frusta_occlusion_hides_box(occlusion, &box), frusta_occlusion_hides_sphere(occlusion, &sphere));
        return frusta_occlusion_hides_box(occlusion, &box);
    };
    frusta_handle handle;
    EXPECT_EQ(frusta_occluders_add_mesh(occluders, mesh, nullptr, &handle), FRUSTA_OK);
    EXPECT_TRUE(hides());
    EXPECT_EQ(frusta_occluders_move(occluders, handle, shifted_by(8).data()), FRUSTA_OK);
    EXPECT_FALSE(hides());
    const frusta_box block = {{-5, -5, -11}, {5, 5, -10}};
    EXPECT_EQ(frusta_occluders_move_box(occluders, handle, &block), FRUSTA_OK);
    EXPECT_TRUE(hides());
    EXPECT_EQ(frusta_occluders_remove(occluders, handle), FRUSTA_OK);
    EXPECT_EQ(frusta_occluders_remove(occluders, handle), FRUSTA_STALE_HANDLE);
    EXPECT_EQ(frusta_occluders_add_box(occluders, &block, &handle), FRUSTA_OK);
    EXPECT_TRUE(frusta_occluders_contains(occluders, handle) && hides());

    frusta_occlusion_stats stats;
    EXPECT_EQ(frusta_occlusion_get_stats(&stats, occlusion), FRUSTA_OK);
    std::vector<float> depths(std::size_t{stats.width} * stats.height);
    EXPECT_EQ(frusta_occlusion_read_depths(occlusion, depths.data(), depths.size()), FRUSTA_OK);
    EXPECT_NEAR(depths.at(48 * 64 + 32), 10, 0.01);

    EXPECT_EQ(frusta_occlusion_draw(occlusion, &view, nullptr), FRUSTA_BAD_ARGUMENT);
    EXPECT_FALSE(frusta_occlusion_hides_box(occlusion, &box));
    EXPECT_EQ(frusta_occluders_clear(occluders), FRUSTA_OK);
    EXPECT_EQ(frusta_occluders_size(occluders), 0U);
    frusta_occlusion_destroy(occlusion);
    frusta_occluders_destroy(occluders);
    frusta_occluder_mesh_destroy(mesh);
}

} // namespace
} // namespace frusta::test
