// Looks at the patches of a mesh, one in each lane. A NaN never makes a footprint smaller or nearer.

using Lanes3 = std::array<V, 3>;

HWY_INLINE V dot_lanes(const Lanes3& a, const Lanes3& b) {
    return hn::MulAdd(a[2], b[2], hn::MulAdd(a[1], b[1], hn::Mul(a[0], b[0])));
}
HWY_INLINE Lanes3 absolute_lanes(const Lanes3& a) { return {hn::Abs(a[0]), hn::Abs(a[1]), hn::Abs(a[2])}; }
HWY_INLINE Lanes3 lanes_of(Vec3 v) { return {hn::Set(D(), v.x), hn::Set(D(), v.y), hn::Set(D(), v.z)}; }

// The boxes of some patches, in their own space and on the screen.
struct PatchLanes {
    Lanes3 own_center, normal, half;
    V spread;
    Lanes3 center;
    std::array<Lanes3, 3> axes;
    Lanes3 error;

    // It reads a whole vector of indices.
    HWY_INLINE PatchLanes(const PatchView& view, const std::uint32_t* indices) {
        const Quads first = quads_at(view, indices, offsetof(Patch, center));
        own_center = {first.a, first.b, first.c};
        spread = first.d;
        Lanes3 size = absolute_lanes(own_center);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const Quads axis = quads_at(view, indices, offsetof(Patch, axes) + i * sizeof(Patch::Axis));
            normal = {axis.a, axis.b, axis.c};
            half[i] = axis.d;
            FRUSTA_UNROLL
            for (std::size_t k = 0; k < 3; ++k) {
                axes[i][k] = dot_lanes(lanes_of(view.to_screen[k].normal), normal);
                size[k] = hn::MulAdd(half[i], hn::Abs(normal[k]), size[k]);
            }
        }
        error = lanes_of(view.error);
        FRUSTA_UNROLL
        for (std::size_t k = 0; k < 3; ++k) {
            const Lanes3 row = lanes_of(view.to_screen[k].normal);
            const V offset = hn::Set(D(), view.to_screen[k].offset);
            center[k] = hn::Add(dot_lanes(row, own_center), offset);
            // Nothing below is rounded more than a dozen times.
            error[k] = hn::MulAdd(hn::Add(dot_lanes(absolute_lanes(row), size), hn::Abs(offset)),
                                  hn::Set(D(), 16 * 0x1p-24F), error[k]);
        }
    }

    static HWY_INLINE Quads quads_at(const PatchView& view, const std::uint32_t* indices, std::size_t offset) {
        return load_quads([&](std::size_t lane) {
            return reinterpret_cast<const std::byte*>(view.patches + indices[lane]) + offset;
        });
    }

    // How far the box reaches from its centre along a vector, which along(point) takes the product with.
    template <class Along>
    HWY_INLINE V reach(Along along, V along_error) const {
        return hn::Add(dot_lanes(half, absolute_lanes({along(axes[0]), along(axes[1]), along(axes[2])})), along_error);
    }
    HWY_INLINE V reach(const Lanes3& vector) const {
        return reach([&](const Lanes3& point) HWY_ATTR { return dot_lanes(vector, point); },
                     dot_lanes(absolute_lanes(vector), error));
    }
    HWY_INLINE V thickness() const {
        return reach([](const Lanes3& point) HWY_ATTR { return point[2]; }, error[2]);
    }

    // Whether all of the box is on one side of a column or row of the screen: the greater side if `sign` is 1.
    HWY_INLINE auto is_past(const PatchView& view, std::size_t axis, V position, float sign) const {
        const V slant = view.perspective ? position : hn::Zero(D());
        const auto across = [&](const Lanes3& point) HWY_ATTR { return hn::NegMulAdd(slant, point[2], point[axis]); };
        const V middle = hn::Sub(across(center), hn::Sub(position, slant));
        return hn::Gt(hn::Mul(hn::Set(D(), sign), middle), reach(across, hn::MulAdd(slant, error[2], error[axis])));
    }
};

// A patch is divided if its depth is unsure or it may show both its sides, and it is large enough for that to pay.
inline PatchVerdicts judge_patches(const PatchView& view, std::span<const std::uint32_t> indices, float least_size) {
    PatchVerdicts verdicts = {0, 0, 0};
    for (std::size_t i = 0; i < indices.size(); i += lanes) {
        const PatchLanes patch(view, &indices[i]);
        const auto [radius, size, size_for_work, children] =
            PatchLanes::quads_at(view, &indices[i], offsetof(Patch, radius));
        const auto is_off = [&](std::size_t axis, int cells) HWY_ATTR {
            return hn::Or(patch.is_past(view, axis, hn::Zero(D()), -1),
                          patch.is_past(view, axis, hn::Set(D(), static_cast<float>(cells)), 1));
        };
        const V thickness = patch.thickness();
        const V depth = view.perspective ? patch.center[2] : hn::Set(D(), 1);
        const Word behind = view.perspective ? bits_of(D(), hn::Lt(depth, hn::Neg(thickness))) : 0;
        const Word on_screen = low_bits(std::min(lanes, indices.size() - i)) & ~behind &
                               ~bits_of(D(), hn::Or(is_off(0, view.width), is_off(1, view.height)));

        const V weight = hn::Set(D(), view.eye_weight);
        Lanes3 towards_eye = lanes_of(view.eye);
        FRUSTA_UNROLL
        for (std::size_t k = 0; k < 3; ++k) towards_eye[k] = hn::NegMulAdd(weight, patch.own_center[k], towards_eye[k]);
        const V facing = dot_lanes(patch.normal, towards_eye);
        const auto faces_by = [facing](V least) HWY_ATTR { return bits_of(D(), hn::Gt(hn::Abs(facing), least)); };
        const Word front = bits_of(D(), hn::Gt(facing, hn::Zero(D())));
        const Word wanted = view.both_sides ? ~Word{0} : front;
        const Word one_sided =
            faces_by(hn::Mul(patch.spread, hn::MulAdd(weight, radius, hn::Sqrt(dot_lanes(towards_eye, towards_eye)))));
        const Word shallow = faces_by(hn::Mul(patch.half[2], hn::Set(D(), view.facing_per_thickness)));
        const Word is_near = view.perspective ? bits_of(D(), hn::Lt(depth, thickness)) : 0;
        const Word pays = is_near | bits_of(D(), hn::Ge(size_for_work, hn::Mul(depth, hn::Set(D(), least_size))));
        const Word has_children = bits_of(DU(), hn::Ne(hn::BitCast(DU(), children), hn::Zero(DU())));

        const Word divide = has_children & pays & ~(one_sided & (shallow | ~wanted));
        verdicts.divide |= (on_screen & divide) << i;
        verdicts.front |= (on_screen & ~divide & front) << i;
        verdicts.back |= (on_screen & ~divide & ~front & wanted) << i;
    }
    return verdicts;
}

// The corners before the eye propose each side of the rectangle. It stands if the whole box is on its inside.
HWY_INLINE std::array<V, 4> tiles_of(const PatchView& view, const PatchLanes& box) {
    const std::array cells = {hn::Set(D(), static_cast<float>(view.width)),
                              hn::Set(D(), static_cast<float>(view.height))};
    const auto doubt = [&](std::size_t k) HWY_ATTR {
        return hn::Mul(hn::Set(D(), 2),
                       view.perspective ? hn::MulAdd(cells[k], box.error[2], box.error[k]) : box.error[k]);
    };
    std::array<V, 4> sides = {cells[0], cells[1], hn::Zero(D()), hn::Zero(D())};
    FRUSTA_UNROLL
    for (std::size_t corner = 0; corner < 8; ++corner) {
        Lanes3 point = box.center;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const V step = (corner >> i & 1) != 0 ? box.half[i] : hn::Neg(box.half[i]);
            point = {hn::MulAdd(step, box.axes[i][0], point[0]), hn::MulAdd(step, box.axes[i][1], point[1]),
                     hn::MulAdd(step, box.axes[i][2], point[2])};
        }
        const V nearness = view.perspective ? quotient(hn::Set(D(), 1), point[2]) : hn::Set(D(), 1);
        const auto before_eye = hn::Gt(nearness, hn::Zero(D()));
        FRUSTA_UNROLL
        for (std::size_t k = 0; k < 2; ++k) {
            sides[k] =
                hn::IfThenElse(before_eye, hn::Min(sides[k], hn::Mul(hn::Sub(point[k], doubt(k)), nearness)), sides[k]);
            sides[k + 2] = hn::IfThenElse(
                before_eye, hn::Max(sides[k + 2], hn::Mul(hn::Add(point[k], doubt(k)), nearness)), sides[k + 2]);
        }
    }
    const V by_tile = hn::Set(D(), 1.0F / tile_size);
    const V padding = hn::Set(D(), 1.0F / 64);
    FRUSTA_UNROLL
    for (std::size_t k = 0; k < 2; ++k) {
        const V last = hn::Sub(cells[k], padding);
        const V low = hn::Min(hn::Max(hn::Sub(sides[k], padding), hn::Zero(D())), last);
        const V high = hn::Min(hn::Max(hn::Add(sides[k + 2], padding), hn::Zero(D())), last);
        sides[k] = hn::BitCast(
            D(), hn::ConvertTo(DI(), hn::Mul(by_tile, hn::IfThenElseZero(box.is_past(view, k, low, 1), low))));
        sides[k + 2] = hn::BitCast(
            D(), hn::ConvertTo(DI(), hn::Mul(by_tile, hn::IfThenElse(box.is_past(view, k, high, -1), high, last))));
    }
    return sides;
}

// The least value in each tile of f[0] * x + f[1] * y + f[2], which is a function of cells.
HWY_INLINE Lanes3 least_in_tiles(const PatchView& view, const Lanes3& f) {
    const V size =
        dot_lanes(absolute_lanes(f), lanes_of({static_cast<float>(view.width), static_cast<float>(view.height), 1}));
    const V x = hn::Mul(f[0], hn::Set(D(), tile_size));
    const V y = hn::Mul(f[1], hn::Set(D(), tile_size));
    const V lowest = hn::NegMulAdd(size, hn::Set(D(), 16 * 0x1p-24F),
                                   hn::Add(f[2], hn::Add(hn::Min(x, hn::Zero(D())), hn::Min(y, hn::Zero(D())))));
    const auto usable = hn::Lt(size, hn::Set(D(), 1e30F));
    return {hn::IfThenElseZero(usable, x), hn::IfThenElseZero(usable, y),
            hn::IfThenElse(usable, lowest, hn::Set(D(), -infinity))};
}

// The box has dot(normal, p) <= limit. For the nearness n of its points, that comes to f(x, y) <= weight * n.
HWY_INLINE Quads face_of(const PatchView& view, const Lanes3& normal, V limit) {
    const V weight = view.perspective ? limit : normal[2];
    const V scale = quotient(hn::Set(D(), 1), hn::Abs(weight));
    const auto [x, y, at_zero] = least_in_tiles(view, {hn::Mul(scale, normal[0]), hn::Mul(scale, normal[1]),
                                                       hn::Mul(scale, view.perspective ? normal[2] : hn::Neg(limit))});
    return {x, y, at_zero, hn::IfThenElseZero(hn::Lt(weight, hn::Zero(D())), hn::Set(D(), 1))};
}

HWY_INLINE Lanes3 unit_normal(const Lanes3& a, const Lanes3& b) {
    const auto term = [&](std::size_t i, std::size_t j)
                          HWY_ATTR { return hn::MulSub(a[i], b[j], hn::Mul(a[j], b[i])); };
    const Lanes3 normal = {term(1, 2), term(2, 0), term(0, 1)};
    const V scale =
        quotient(hn::Set(D(), 1), hn::Add(hn::Add(hn::Abs(normal[0]), hn::Abs(normal[1])), hn::Abs(normal[2])));
    return {hn::Mul(scale, normal[0]), hn::Mul(scale, normal[1]), hn::Mul(scale, normal[2])};
}

inline void make_footprints(const PatchView& view, std::span<const std::uint32_t> indices, Footprint* footprints) {
    using Kind = Footprint::Kind;
    constexpr std::size_t quad = 4 * sizeof(float);
    for (std::size_t i = 0; i < indices.size(); i += lanes) {
        std::array<std::array<float, 4 * lanes>, sizeof(Footprint) / quad> parts;
        const auto store = [&parts](std::size_t offset, const Quads& quads) HWY_ATTR {
            hn::StoreInterleaved4(quads.a, quads.b, quads.c, quads.d, D(), parts[offset / quad].data());
        };
        const PatchLanes box(view, &indices[i]);
        const auto [left, bottom, right, top] = tiles_of(view, box);
        store(offsetof(Footprint, tiles), {left, bottom, right, top});

        const V thickness = box.thickness();
        const V nearest = hn::Sub(box.center[2], thickness);
        const auto nearness_at = [&view](V depth) HWY_ATTR {
            return view.perspective ? quotient(hn::Set(D(), 1), depth) : hn::Neg(depth);
        };
        const V depth_allowed =
            hn::Mul(hn::Set(D(), shallow_in_cells / 2), view.perspective ? nearest : hn::Set(D(), 1));
        const auto kind_if = [](auto mask, Kind kind) HWY_ATTR {
            return hn::IfThenElseZero(hn::RebindMask(DI(), mask), hn::Set(DI(), static_cast<int>(kind)));
        };
        const auto is_cut = hn::Lt(nearest, hn::Set(D(), view.perspective ? 2 * view.least_depth : -infinity));
        auto kind = hn::Max(
            kind_if(is_cut, Kind::cut),
            kind_if(hn::Gt(hn::Mul(thickness, hn::Set(D(), view.cells_per_unit)), depth_allowed), Kind::with_faces));
        for (const Plane& clip : view.clips) {
            const Lanes3 normal = lanes_of(clip.normal);
            kind = hn::Max(kind, kind_if(hn::Lt(hn::Add(dot_lanes(normal, box.center), hn::Set(D(), clip.offset)),
                                                box.reach(normal)),
                                         Kind::clipped));
        }
        store(offsetof(Footprint, least),
              {nearness_at(hn::Add(box.center[2], thickness)),
               hn::IfThenElse(is_cut, hn::Set(D(), infinity), nearness_at(nearest)),
               hn::Set(D(), view.perspective ? 0.99F / view.least_depth : infinity), hn::BitCast(D(), kind)});

        const bool any_faces = !hn::AllTrue(DI(), hn::Eq(kind, hn::Zero(DI())));
        FRUSTA_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (!any_faces) break;
            const Lanes3 normal = unit_normal(box.axes[(axis + 1) % 3], box.axes[(axis + 2) % 3]);
            const V middle = dot_lanes(normal, box.center);
            const V reach = box.reach(normal);
            store(offsetof(Footprint, faces) + 2 * axis * quad, face_of(view, normal, hn::Add(reach, middle)));
            store(offsetof(Footprint, faces) + (2 * axis + 1) * quad,
                  face_of(view, {hn::Neg(normal[0]), hn::Neg(normal[1]), hn::Neg(normal[2])}, hn::Sub(reach, middle)));
        }
        for (std::size_t lane = 0; lane < std::min(lanes, indices.size() - i); ++lane) {
            FRUSTA_UNROLL
            for (std::size_t part = 0; part < parts.size(); ++part)
                std::memcpy(reinterpret_cast<std::byte*>(&footprints[i + lane]) + part * quad, &parts[part][4 * lane],
                            quad);
        }
    }
}
