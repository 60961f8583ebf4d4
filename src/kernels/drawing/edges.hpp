// Takes the edges of a mesh to the screen. Highway has no doubles on some targets, so these are plain loops, which the
// compiler turns into vectors.

// It goes by way of the world, so that meshes which share a vertex there share it on the screen.
inline void place_edges(const EdgeView& given, std::span<const BoundaryEdge> edges, EdgeBatch& batch) {
    const EdgeView view = given; // a copy that the stores cannot change
    const std::size_t count = 2 * edges.size();
    std::array<std::array<float, EdgeBatch::ends + lanes>, 3> own;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const Vec3 from = view.positions[edges[i].from];
        const Vec3 to = view.positions[edges[i].to];
        own[0][2 * i] = from.x;
        own[1][2 * i] = from.y;
        own[2][2 * i] = from.z;
        own[0][2 * i + 1] = to.x;
        own[1][2 * i + 1] = to.y;
        own[2][2 * i + 1] = to.z;
        batch.is_open[batch.size + i] = edges[i].neighbour == no_leaf;
    }
    for (std::size_t i = 0, first = 2 * batch.size; i < count; ++i) {
        const DVec3 point = view.world.point({own[0][i], own[1][i], own[2][i]}) - view.eye;
        batch.x[first + i] = dot(view.rows[0], point);
        batch.y[first + i] = dot(view.rows[1], point);
        batch.depth[first + i] = dot(view.rows[2], point);
    }
    batch.size += edges.size();
}

inline ProjectedEdges project_edges(const EdgeBatch& batch, const EdgeProjection& given, OutlineEdge* within,
                                    std::uint16_t* crossing) {
    const EdgeProjection view = given;
    const std::size_t count = batch.size;
    std::array<float, EdgeBatch::ends> x;
    std::array<float, EdgeBatch::ends> y;
    std::array<float, EdgeBatch::ends> error;
    std::array<std::uint32_t, EdgeBatch::ends> sides; // a bit for each side of the guard band that it is past
    for (std::size_t i = 0; i < 2 * count; ++i) {
        const DVec3 point = view.projected({batch.x[i], batch.y[i], batch.depth[i]});
        x[i] = static_cast<float>(point.x);
        y[i] = static_cast<float>(point.y);
        error[i] = static_cast<float>(point.z);
        sides[i] = (point.x < -guard_band ? 1 : 0) + (point.x > view.right ? 2 : 0) + (point.y < -guard_band ? 4 : 0) +
                   (point.y > view.top ? 8 : 0);
    }
    std::size_t within_count = 0;
    std::size_t crossing_count = 0;
    std::uint32_t all_sides = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t from = 2 * i + (view.reversed ? 1 : 0);
        const std::size_t to = from ^ 1;
        within[within_count] = {x[from], y[from], x[to], y[to], std::max(error[from], error[to])};
        crossing[crossing_count] = static_cast<std::uint16_t>(i);
        const std::uint32_t either = sides[from] | sides[to];
        within_count += either == 0 ? 1 : 0;
        crossing_count +=
            static_cast<std::size_t>(either != 0) & static_cast<std::size_t>((sides[from] & sides[to]) <= 1);
        all_sides |= either;
    }
    return {within_count, crossing_count, (all_sides & 2) != 0};
}
