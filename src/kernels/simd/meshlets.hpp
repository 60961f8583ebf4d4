// Tests meshlets by their spheres and cones.

// A NaN fails the comparison, and so does a cone whose squares overflow.
HWY_INLINE Word facing_away(const LocalView::Source& source, const MeshletGroup& group, std::size_t at) {
    const auto load = [at](const auto& column) HWY_ATTR { return hn::Load(D(), &column[at]); };
    const V weight = hn::Set(D(), source.weight);
    const V x = hn::MulSub(weight, load(group.apex_x), hn::Set(D(), source.place.x));
    const V y = hn::MulSub(weight, load(group.apex_y), hn::Set(D(), source.place.y));
    const V z = hn::MulSub(weight, load(group.apex_z), hn::Set(D(), source.place.z));
    const V least = hn::NegMulAdd(weight, load(group.error), hn::Set(D(), -source.error));
    const V along =
        hn::MulAdd(z, load(group.axis_z), hn::MulAdd(y, load(group.axis_y), hn::MulAdd(x, load(group.axis_x), least)));
    const V squared = hn::MulAdd(z, z, hn::MulAdd(y, y, hn::Mul(x, x)));
    return bits_of(D(), hn::Gt(hn::Mul(along, hn::Abs(along)), hn::Mul(load(group.cutoff_squared), squared)));
}

HWY_INLINE Word outside_of(const Plane& plane, const MeshletGroup& group, std::size_t at) {
    const auto load = [at](const auto& column) HWY_ATTR { return hn::Load(D(), &column[at]); };
    const PlaneLanes<D> lanes_of_plane = {hn::Set(D(), plane.normal.x), hn::Set(D(), plane.normal.y),
                                          hn::Set(D(), plane.normal.z), hn::Set(D(), plane.offset)};
    return bits_of(D(), hn::Gt(lanes_of_plane.at(load(group.x), load(group.y), load(group.z)), load(group.radius)));
}

// The groups fill whole runs.
inline void scan_meshlets(const LocalView& view, const MeshletGroup* groups, std::size_t count, Word* bits) {
    for (std::size_t first = 0; first < count; first += run_size) {
        const auto in_run = [run = groups + first / meshlets_in_group](auto test, const auto& against) HWY_ATTR {
            Word all = 0;
            FRUSTA_UNROLL
            for (std::size_t i = 0; i < run_size; i += lanes)
                all |= test(against, run[i / meshlets_in_group], i % meshlets_in_group) << i;
            return all;
        };
        Word kept = low_bits(count - first);
        for (std::size_t i = 0; i < view.plane_count && kept != 0; ++i) kept &= ~in_run(outside_of, view.planes[i]);
        Word away = view.source_count != 0 ? kept : 0;
        for (std::size_t i = 0; i < view.source_count && away != 0; ++i) away &= in_run(facing_away, view.sources[i]);
        bits[first / run_size] = kept & ~away;
    }
}
