// Points, and tables of floats and doubles.
#include "support/cameras.hpp"
#include "support/guarded.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

namespace frusta::test {
namespace {

using Shape = Bounds::Shape;

// Lays out rows of values so that the last byte is the last that can be read.
template <class Scalar>
BoundTable laid_out(const Guarded& memory, Shape shape, const std::vector<std::array<double, 6>>& rows,
                    std::ptrdiff_t row_step, std::ptrdiff_t value_step) {
    const auto count = static_cast<std::ptrdiff_t>(rows.size());
    const auto values = static_cast<std::ptrdiff_t>(values_in(shape));
    Scalar* first = memory.last<Scalar>(1).data() - std::max<std::ptrdiff_t>((count - 1) * row_step, 0) -
                    std::max<std::ptrdiff_t>((values - 1) * value_step, 0);
    BoundTable table = {
        shape, std::same_as<Scalar, double>, {}, rows.size(), row_step * std::ptrdiff_t{sizeof(Scalar)}};
    for (std::ptrdiff_t value = 0; value < values; ++value) {
        table.first[value] = first + value * value_step;
        for (std::ptrdiff_t i = 0; i < count; ++i)
            first[i * row_step + value * value_step] = static_cast<Scalar>(rows[i][value]);
    }
    return table;
}

// Calls visit(table) for floats and doubles, each in rows, wide rows, columns, and backwards and sparse.
template <class Visit>
void for_each_table(Shape shape, const std::vector<std::array<double, 6>>& rows, Visit visit) {
    const Guarded memory;
    const auto values = static_cast<std::ptrdiff_t>(values_in(shape));
    const auto count = static_cast<std::ptrdiff_t>(rows.size());
    for (const auto& [row_step, value_step] : {std::pair<std::ptrdiff_t, std::ptrdiff_t>{values, 1},
                                               {values + 5, 1},
                                               {1, count},
                                               {-values, 1},
                                               {2 * values, -2}}) {
        SCOPED_TRACE(testing::Message() << count << " rows, steps " << row_step << " and " << value_step);
        visit(laid_out<float>(memory, shape, rows, row_step, value_step));
        visit(laid_out<double>(memory, shape, rows, row_step, value_step));
    }
}

TEST(BoundTable, KeepsWhatThePlainBoundsDoInEveryLayout) {
    const Frustum frustum = Rig{.eye = {0, 0, 50}}.frustum();
    const std::vector<Box> boxes = random_boxes(200, 50, 5, 3);
    for_each_instruction_set([&](const std::string& set) {
        for (const Shape shape : {Shape::point, Shape::sphere, Shape::box, Shape::centered_box}) {
            for (const Rules& rules : {Rules{}, Rules{.exact = true, .max_distance = 70}}) {
                std::vector<std::array<double, 6>> rows;
                Indices expected;
                for (const auto& [low, high] : boxes) {
                    const Vec3 size = {high.x - low.x, high.y - low.y, high.z - low.z};
                    const Vec3 rest = shape == Shape::box ? high : size;
                    const Sphere sphere = {low, shape == Shape::point ? 0 : size.x};
                    const Box box = shape == Shape::box ? Box{low, high} : bounding_box(CenteredBox{low, size});
                    const Verdict verdict =
                        values_in(shape) < 6 ? explain(frustum, sphere, rules) : explain(frustum, box, rules);
                    if (verdict.reason == Verdict::Reason::kept)
                        expected.push_back(static_cast<std::uint32_t>(rows.size()));
                    rows.push_back({low.x, low.y, low.z, rest.x, rest.y, rest.z});
                    if (rows.size() > 18 && rows.size() % 16 > 1) continue;
                    for_each_table(shape, rows, [&](const BoundTable& table) {
                        std::array<IndexList, 2> lists;
                        cull(View{frustum, rules}, table, lists[0]);
                        ASSERT_EQ(to_vector(lists[0]), expected) << set << ", shape " << static_cast<int>(shape);
                        cull(std::array{ViewRef{&frustum}, ViewRef{&frustum, &rules}}, table, lists);
                        ASSERT_EQ(to_vector(lists[1]), expected) << set << ", shape " << static_cast<int>(shape);
                    });
                }
            }
        }
    });
}

TEST(BoundTable, RoundsOutwardsAfterTakingOffItsOrigin) {
    Random random(5);
    const DVec3 origin = {5e5, 5e6, 300};
    std::vector<std::array<double, 6>> rows(100);
    for (auto& row : rows) {
        for (std::size_t i = 0; i < 6; ++i)
            row[i] = std::array{origin.x, origin.y, origin.z}[i % 3] + random.uniform(-100, 100);
    }
    const auto local = [&](std::size_t i, std::size_t first) {
        return Point{rows[i][first], rows[i][first + 1], rows[i][first + 2]} - Point{origin.x, origin.y, origin.z};
    };
    for_each_instruction_set([&](const std::string& set) {
        for (const Shape shape : {Shape::point, Shape::box}) {
            for_each_table(shape, rows, [&](BoundTable table) {
                if (!table.doubles) return;
                table.origin = origin;
                std::vector<Sphere> spheres(rows.size());
                std::vector<Box> boxes(rows.size());
                ASSERT_EQ(copy_bounds(table, spheres), shape == Shape::point ? Status::ok : Status::length_mismatch);
                ASSERT_EQ(copy_bounds(table, boxes), shape == Shape::box ? Status::ok : Status::length_mismatch);
                for (std::size_t i = 0; i < rows.size(); ++i) {
                    const Box box = merged(boxes[i], boxes[i]); // which puts the corners in order
                    if (shape == Shape::point) {
                        ASSERT_TRUE(holds(spheres[i], local(i, 0)) && spheres[i].radius < 1e-4) << set;
                    } else {
                        ASSERT_TRUE(holds(box, local(i, 0)) && holds(box, local(i, 3))) << set;
                        ASSERT_LT(length(precise(boxes[i].min) - local(i, 0)), 1e-4) << set;
                    }
                }
            });
        }
    });
}

TEST(BoundTable, KeepsWhatIsUnknownAndDropsAnEmptyBox) {
    const double endless = std::numeric_limits<double>::infinity();
    const std::vector<std::array<double, 6>> rows = {{NAN, 0, 500, 1, 1, 501},
                                                     {endless, endless, endless, -endless, -endless, -endless},
                                                     {-1e300, -1e300, -1e300, 1e300, 1e300, 1e300},
                                                     {0, 0, 500, 1, 1, 501}};
    for_each_instruction_set([&](const std::string& set) {
        const Guarded memory;
        IndexList list;
        cull(Rig().frustum(), laid_out<double>(memory, Shape::box, rows, 6, 1), list);
        EXPECT_EQ(to_vector(list), (Indices{0, 2})) << set;
    });
}

TEST(Points, OnTheSurfaceOfAViewAreKept) {
    int seed = 0;
    for_each_instruction_set([&](const std::string& set) {
        for (int i = 0; i < 100; ++i) {
            Random random(++seed);
            const Rig rig = hard_rig(random);
            const Frustum frustum =
                Frustum::from_matrices(rig.view().as<double>(), rig.projection().as<double>(), rig.depth, {0, 0, 0});
            std::vector<DVec3> points;
            for (int k = 0; k < 100; ++k) {
                if (const auto touch = TrueView(rig).touch(random)) points.push_back(doubles(touch->point));
            }
            const DVec3 eye = frustum.eye().value_or(DVec3{0, 0, 0});
            IndexList list;
            ASSERT_EQ(cull(frustum, points, list).visible, points.size()) << set << ", seed " << seed;
            ASSERT_EQ(cull(frustum.relative_to(eye), Bounds(points, eye), list).visible, points.size())
                << set << ", seed " << seed;
        }
    });
}

TEST(Points, ComeAsArraysOrColumnsAndFromC) {
    const Frustum frustum = Rig().frustum();
    const std::vector<Vec3> points = {{0, 0, 5}, {0, 0, -5}, {6, 0, -5}, {NAN, 0, 0}};
    const std::array<std::array<float, 4>, 3> columns = {{{0, 0, 6, NAN}, {0, 0, 0, 0}, {5, -5, -5, 0}}};
    IndexList list;
    for (const Bounds& bounds :
         {Bounds(points), Bounds(PointColumns{columns[0].data(), columns[1].data(), columns[2].data(), 4})}) {
        cull(frustum, bounds, list);
        EXPECT_EQ(to_vector(list), (Indices{1, 3}));
        overlapping(Sphere{{6, 0, 0}, 5}, bounds, list);
        EXPECT_EQ(to_vector(list), (Indices{2, 3}));
    }

    const frusta_frustum c_frustum = to_c(frustum);
    const frusta_view view = {&c_frustum, nullptr};
    const std::array<double, 6> far_away = {1e9, 0, 5, 1e9, 0, -5};
    frusta_table table = {{&far_away[0], &far_away[1], &far_away[2]}, 3 * sizeof(double), true, {1e9, 0, 0}, {}};
    frusta_bounds bounds = {};
    bounds.shape = FRUSTA_POINT;
    bounds.count = 2;
    bounds.structs = points.data();
    for (const frusta_table* given : {static_cast<frusta_table*>(nullptr), &table}) {
        std::uint64_t bits = 0;
        frusta_output output = {nullptr, &bits, nullptr, 1, 0, {}};
        bounds.table = given;
        EXPECT_TRUE(frusta_cull(&view, 1, &bounds, &output, nullptr) == FRUSTA_OK && bits == 2);
        std::array<frusta_sphere, 2> spheres;
        EXPECT_TRUE(frusta_copy_bounds(spheres.data(), &bounds) == FRUSTA_OK && spheres[1].center.z == -5);
    }
    table.first[2] = nullptr;
    EXPECT_EQ(frusta_copy_bounds(&table, &bounds), FRUSTA_BAD_ARGUMENT);
}

} // namespace
} // namespace frusta::test
