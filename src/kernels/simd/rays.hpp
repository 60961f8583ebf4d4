// The slab test.

// Holds the sphere, with `share` of its size and its distance from the origin to spare.
HWY_INLINE BoxLanes<D> box_around(const SphereLanes<D>& sphere, float share) {
    const V radius = hn::Abs(sphere.radius);
    const std::array center = {sphere.x, sphere.y, sphere.z};
    BoxLanes<D> box;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        const V reach = hn::MulAdd(hn::Add(radius, hn::Abs(center[i])), hn::Set(D(), share), radius);
        box.values[i] = hn::Sub(center[i], reach);
        box.values[i + 3] = hn::Add(center[i], reach);
    }
    return box;
}

// A ray that runs along a face gives a NaN for that face, which limits nothing.
HWY_INLINE Word crosses(const Slabs& ray, const BoxLanes<D>& box, float* distances) {
    V entry = hn::Zero(D());
    V exit = hn::Set(D(), largest_float);
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        const auto backwards = hn::Lt(hn::Set(D(), ray.inverse[i]), hn::Zero(D()));
        const auto distance_to = [&](V if_backwards, V otherwise) HWY_ATTR {
            return hn::Mul(hn::Sub(hn::IfThenElse(backwards, if_backwards, otherwise), hn::Set(D(), ray.origin[i])),
                           hn::Set(D(), ray.inverse[i]));
        };
        const V in = distance_to(box.values[i + 3], box.values[i]);
        const V out = distance_to(box.values[i], box.values[i + 3]);
        entry = hn::IfThenElse(hn::Gt(in, entry), in, entry);
        exit = hn::IfThenElse(hn::Lt(out, exit), out, exit);
    }
    hn::StoreU(entry, D(), distances);
    exit = hn::Mul(exit, hn::Set(D(), 1 + slab_error));
    return bits_of(D(),
                   hn::And(hn::Le(entry, hn::Min(exit, hn::Set(D(), ray.to))), hn::Ge(exit, hn::Set(D(), ray.from))));
}

inline std::uint32_t crossed_children(const Slabs& given, const Node& node, std::array<float, node_width>& distances) {
    const Slabs ray = given; // a copy that the stores cannot change
    const BoxColumnReader children = {{node.view(false).columns}};
    Word all = 0;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < node_width; i += lanes) all |= crosses(ray, children.read(From{i}), &distances[i]) << i;
    return static_cast<std::uint32_t>(all);
}

inline Word crossed(const Slabs& given, const ColumnView& columns, RunValues& distances) {
    const Slabs ray = given;
    Word all = 0;
    for_vectors(columns, [&](const auto& bound, std::size_t i) HWY_ATTR {
        BoxLanes<D> box;
        if constexpr (requires { bound.radius; }) {
            box = box_around(bound, 0x1.2p-23F);
        } else {
            box = bound;
        }
        Word empty = 0;
        make_ordinary(box, empty);
        all |= (crosses(ray, box, &distances[i]) & ~empty) << i;
    });
    return all & low_bits(columns.count);
}
