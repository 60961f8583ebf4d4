// Passes over vertex positions.

// Calls visit(x, y, z, first) for every point, some of them twice. Lane i holds point first + i, or else the last.
template <class Visit>
HWY_INLINE void for_points(Strided<Vec3> points, Visit visit) {
    const PointStructs reader({points.data, points.stride}, points.count);
    for (std::size_t first = 0; first < points.count; first += lanes) {
        reader.fetch(first + block_size);
        const SphereLanes<D> point =
            first + lanes <= points.count ? reader.read(From{first}) : reader.read(UpTo{first, points.count - 1});
        visit(point.x, point.y, point.z, first);
    }
}

inline Box box_of_points(Strided<Vec3> points) {
    const V infinite = hn::Set(D(), infinity);
    BoxLanes<D> box = {{infinite, infinite, infinite, hn::Neg(infinite), hn::Neg(infinite), hn::Neg(infinite)}};
    V sizes = hn::Zero(D()); // NaN only if a coordinate is
    for_points(points, [&](V x, V y, V z, std::size_t /*first*/) HWY_ATTR {
        box.include({{x, y, z, x, y, z}});
        sizes = hn::Add(sizes, manhattan(D(), x, y, z));
    });
    return hn::AllFalse(D(), hn::IsNaN(sizes)) ? box.around_lanes() : unknown_box;
}

inline std::size_t farthest_point(Strided<Vec3> points, Vec3 center, Vec3 scale) {
    std::size_t farthest = 0;
    float greatest = 0;
    for_points(points, [&](V x, V y, V z, std::size_t first) HWY_ATTR {
        x = hn::Mul(hn::Sub(x, hn::Set(D(), center.x)), hn::Set(D(), scale.x));
        y = hn::Mul(hn::Sub(y, hn::Set(D(), center.y)), hn::Set(D(), scale.y));
        z = hn::Mul(hn::Sub(z, hn::Set(D(), center.z)), hn::Set(D(), scale.z));
        const V squared = squared_length(x, y, z);
        if (HWY_LIKELY(hn::AllTrue(D(), hn::Le(squared, hn::Set(D(), greatest))))) return;
        std::array<float, lanes> each;
        hn::StoreU(squared, D(), each.data());
        for (std::size_t i = 0; i < lanes; ++i) {
            if (each[i] <= greatest || std::isnan(greatest)) continue;
            greatest = each[i];
            farthest = first + i;
        }
    });
    return farthest;
}
