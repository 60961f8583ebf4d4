// Copies bounds of any layout into columns.

// Calls `use` with the reader for a layout.
template <class Use>
HWY_INLINE auto with_reader(const Bounds& bounds, Use use) {
    using Shape = Bounds::Shape;
    const Structs structs = {bounds.structs, bounds.stride};
    if (bounds.layout == Bounds::Layout::structs) {
        if (bounds.shape == Shape::point)
            return bounds.stride == sizeof(Vec3) ? use(PackedPoints{{structs, bounds.count}})
                                                 : use(PointStructs(structs, bounds.count));
        if (bounds.shape == Shape::sphere)
            return bounds.stride == sizeof(Sphere) ? use(PackedSpheres{{structs}}) : use(SphereStructs{structs});
        if (for_javascript || bounds.shape == Shape::box)
            return bounds.stride == sizeof(Box) ? use(PackedBoxes{{structs}}) : use(BoxStructs{structs});
        return bounds.stride == sizeof(Box) ? use(Centered<PackedBoxes>{{{structs}}})
                                            : use(Centered<BoxStructs>{{structs}});
    }
    if (bounds.layout == Bounds::Layout::columns) {
        if (bounds.shape == Shape::point) return use(PointColumnReader{{bounds.columns}});
        if (bounds.shape == Shape::sphere) return use(SphereColumnReader{{bounds.columns}});
        const BoxColumnReader columns = {{bounds.columns}};
        return for_javascript || bounds.shape == Shape::box ? use(columns) : use(Centered<BoxColumnReader>{columns});
    }
    if (bounds.layout == Bounds::Layout::table)
        return bounds.are_spheres() ? use(SphereTable{TableValues(bounds)}) : use(BoxTable{TableValues(bounds)});
    if (bounds.shape == Shape::sphere) return use(SphereInstances{parts_of(bounds)});
    return use(BoxInstances{parts_of(bounds)});
}

// For JavaScript, only the commonest layouts have loops of their own. The others are read as picks.
template <class Reader>
inline constexpr bool has_own_loops = !for_javascript || std::same_as<Reader, PackedPoints> ||
                                      std::same_as<Reader, PackedSpheres> || std::same_as<Reader, PackedBoxes> ||
                                      std::same_as<Reader, BoxColumnReader> || std::same_as<Reader, SphereColumnReader>;

// Columns of `pitch` floats, one after another.
struct ColumnBlock {
    float* first;
    std::size_t pitch;

    HWY_INLINE ColumnBlock(float* values, std::size_t floats) : first(values), pitch(floats) {}
    template <std::size_t Count>
    HWY_INLINE ColumnBlock(Columns<Count>& columns) : first(columns.values.data()), pitch(Count) {}

    HWY_INLINE float* operator()(std::size_t column) const { return first + column * pitch; }

    HWY_INLINE std::array<const float*, 6> pointers() const {
        return {(*this)(0), (*this)(1), (*this)(2), (*this)(3), (*this)(4), (*this)(5)};
    }

    HWY_INLINE void store(const SphereLanes<D>& sphere, std::size_t at) const {
        hn::Store(sphere.x, D(), (*this)(0) + at);
        hn::Store(sphere.y, D(), (*this)(1) + at);
        hn::Store(sphere.z, D(), (*this)(2) + at);
        hn::Store(sphere.radius, D(), (*this)(3) + at);
    }

    HWY_INLINE void store(const BoxLanes<D>& box, std::size_t at) const {
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 6; ++i) hn::Store(box.values[i], D(), (*this)(i) + at);
    }
};

// The indices ascend, and are read up to a whole number of vectors.
template <class Reader>
HWY_NOINLINE void copy_picks(const Reader& reader, const std::uint32_t* indices, std::size_t count, ColumnBlock to,
                             std::size_t at) {
    for (std::size_t i = 0; i < count; i += lanes) {
        // Gathering from columns is slow, and the objects that a scene keeps are mostly consecutive.
        if constexpr (requires { reader.columns; }) {
            if (i + lanes <= count && indices[i + lanes - 1] - indices[i] == lanes - 1) {
                to.store(reader.read(From{indices[i]}), at + i);
                continue;
            }
        }
        to.store(reader.read(Picks{indices + i}), at + i);
    }
}

// Fills the last vector with copies of the last bound, so that nothing past it is read.
template <class Reader>
HWY_NOINLINE void copy_run(const Reader& given, std::size_t first, std::size_t count, ColumnBlock to) {
    std::size_t done = 0;
    if constexpr (has_own_loops<Reader>) {
        const Reader reader = given; // a copy that the stores cannot change
        for (; done + lanes <= count; done += lanes) to.store(reader.read(From{first + done}), done);
    }
    const auto last = hn::Set(DU(), static_cast<std::uint32_t>(first + count - 1));
    for (; done < count; done += run_size) {
        std::array<std::uint32_t, run_size> indices;
        const std::size_t some = std::min(run_size, count - done);
        for (std::size_t i = 0; i < some; i += lanes)
            hn::StoreU(hn::Min(hn::Iota(DU(), static_cast<std::uint32_t>(first + done + i)), last), DU(), &indices[i]);
        copy_picks(given, indices.data(), some, to, done);
    }
}

inline void fetch(const Bounds& bounds, std::size_t first, std::size_t count) {
    with_reader(bounds, [&](const auto& reader) HWY_ATTR {
        for (std::size_t i = 0; i < count; i += lanes) reader.fetch(first + i);
    });
}

inline ColumnView copy_columns(const Bounds& bounds, std::size_t first, std::size_t count, float* to,
                               std::size_t pitch) {
    const ColumnBlock block(to, pitch);
    with_reader(bounds, [&](const auto& reader) HWY_ATTR { copy_run(reader, first, count, block); });
    if (bounds.are_spheres()) return {{block(0), block(1), block(2), block(3)}, count, true};
    return {block.pointers(), count, false};
}

inline void gather(const Bounds& bounds, const std::uint32_t* indices, std::size_t count, Columns<run_size>& to) {
    with_reader(bounds, [&](const auto& reader) HWY_ATTR { copy_picks(reader, indices, count, to, 0); });
}

inline void gather_spheres(const Bounds& bounds, const std::uint32_t* indices, std::size_t count,
                           Columns<run_size>& to) {
    copy_picks(SpheresOfBoxInstances{parts_of(bounds)}, indices, count, to, 0);
}

template <class Reader>
HWY_INLINE Box box_around(const Reader& reader, std::size_t count) {
    const auto box_at = [&reader](std::size_t first) HWY_ATTR {
        const auto bound = reader.read(From{first});
        if constexpr (Reader::spheres) {
            return from_centered({{bound.x, bound.y, bound.z, bound.radius, bound.radius, bound.radius}});
        } else {
            return bound;
        }
    };
    BoxLanes<D> all = box_at(0);
    auto longest = hn::Zero(DU());
    for (std::size_t first = 0; first < count; first += lanes) {
        const BoxLanes<D> box = box_at(first);
        longest = hn::Max(longest, box.longest_side_bits());
        all.include(box);
    }
    return BoxLanes<D>::are_ordinary(longest) ? all.around_lanes() : unknown_box;
}

inline Box box_of_columns(const ColumnView& columns) {
    return columns.spheres ? box_around(SphereColumnReader{{columns.columns}}, columns.count)
                           : box_around(BoxColumnReader{{columns.columns}}, columns.count);
}
