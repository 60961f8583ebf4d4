#include "cull/reporter.hpp"

#include "frustum/gauge.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace frusta::detail {

void Reporter::report(std::size_t view, const Objects& objects, std::size_t first, std::span<Word> bits,
                      bool untouched) {
    keep_layers(plan_[view].rules().layers, objects, first, bits);
    bool filter = (plan_[view].reads_bounds() && !untouched) || fills_draw_lists();
    if (!filter && is_list(results_.output())) return count(view, list_bits(bits, first, objects.ids, room(view)));

    const std::size_t span = bits.size() * run_size;
    if (plan_[view].sets_levels() && objects.ids == nullptr)
        prefetch(plan_[view].rules().lod.levels.data(), first + span, span);
    // Where many passed, filtering them all costs less than gathering those. A scene's columns fill whole vectors.
    const std::size_t size = std::min(span, objects.bounds.count - first);
    if (filter && are_plain_columns(objects.bounds) && (size == span || objects.ids != nullptr) &&
        3 * kernels().count_bits(bits) > size) {
        for (std::size_t i = 0; i < bits.size(); ++i) {
            if (bits[i] == 0) continue;
            bits[i] = filter_run(view, objects, in_place(objects.bounds, first + i * run_size), bits[i]);
        }
        if (is_list(results_.output())) return count(view, list_bits(bits, first, objects.ids, room(view)));
        filter = false;
    }
    report_in_lists(view, objects, first, bits, filter);
}

Word Reporter::filter_run(std::size_t view, const Objects& objects, const FilterInput& input, Word chosen) {
    const ViewStages& stages = plan_[view];
    Filter filter(stages, input, &bevels_);
    Word kept = filter.keep(chosen);
    if (kept == 0) return 0;
    RunLevels faces;
    if (const std::optional<CubeMap>& cube = stages.frustum().cube; cube && fills_draw_lists()) {
        // Each face's matrix rounds the lamp's position again.
        const double error = stages.frustum().widening.distance + 8 * float_error * manhattan(cube->center);
        kept &= kernels().cube_faces(gauge_at(cube->center, error), cube->faces, input.columns, faces);
    }
    RunLevels levels;
    if (stages.sets_levels())
        all_fitted_ &= plan_.set_levels(view, objects, filter, kept, levels) ||
                       (fills_draw_lists() && stages.rules().lod.levels.empty());
    if (fills_draw_lists()) describe(view, filter, kept, levels, faces);
    return kept;
}

// Writes all of a draw list's columns but the ids, where those will go.
HWY_NOINLINE void Reporter::describe(std::size_t view, Filter& filter, Word kept, const RunLevels& levels,
                                     const RunLevels& faces) {
    const auto count = static_cast<std::size_t>(std::popcount(kept));
    const std::span<std::uint32_t> ids = after(room(view), std::exchange(described_, described_ + count));
    if (count == 0 || count > ids.size()) return;
    const DrawColumns::Results to = DrawColumns::of(results_.output().draw_lists[view])->results;
    const auto first = ids.data() - to.ids;
    const auto write = [&](auto* column, bool known, auto value_at) {
        if (!known) return static_cast<void>(std::fill_n(column + first, count, 0));
        column += first;
        for (Word rest = kept; rest != 0;) *column++ = value_at(take_lowest(rest));
    };
    const FrustumData& frustum = filter.view.frustum();
    const float* nearest = frustum.eyes.empty() ? nullptr : filter.measures().nearest.data();
    write(to.distances, nearest != nullptr, [&](std::size_t i) { return nearest[i] > 0 ? nearest[i] : 0; });
    write(to.levels, filter.view.sets_levels(), [&](std::size_t i) { return static_cast<std::uint8_t>(levels[i]); });
    write(to.faces, frustum.cube.has_value(), [&](std::size_t i) { return static_cast<std::uint8_t>(faces[i]); });
}

// Halves the bits until the objects that passed fit a list.
void Reporter::report_in_lists(std::size_t view, const Objects& objects, std::size_t first, std::span<const Word> bits,
                               bool filter) {
    if (bits.size() <= words_for(longest_list) || kernels().count_bits(bits) <= longest_list)
        return report_by_list(view, objects, first, bits, filter);
    const std::size_t half = bits.size() / 2;
    report_in_lists(view, objects, first, bits.first(half), filter);
    report_in_lists(view, objects, first + half * run_size, bits.subspan(half), filter);
}

HWY_NOINLINE void Reporter::report_by_list(std::size_t view, const Objects& objects, std::size_t first,
                                           std::span<const Word> bits, bool filter) {
    std::array<std::uint32_t, longest_list + list_padding> list;
    std::size_t size = list_bits(bits, first, filter ? nullptr : objects.ids, list.data());
    if (filter && size != 0) size = filter_list(view, objects, {list.data(), size});
    append(view, {list.data(), size});
}

// Turns a list of indices into one of the indices or ids that the stages keep. The list needs its padding.
inline std::size_t Reporter::filter_list(std::size_t view, const Objects& objects, std::span<std::uint32_t> list) {
    std::fill_n(list.data() + list.size(), list_padding, list.back());
    Bits<longest_list> kept;
    Word any_dropped = 0;
    for (std::size_t done = 0; done < list.size(); done += run_size) {
        const std::size_t count = std::min(run_size, list.size() - done);
        Columns<run_size> columns;
        kept[done / run_size] =
            filter_run(view, objects, gathered(objects.bounds, &list[done], count, columns), low_bits(count));
        any_dropped |= kept[done / run_size] ^ low_bits(count);
    }
    const std::size_t size = any_dropped == 0
                                 ? list.size()
                                 : kernels().list_ids({kept.data(), words_for(list.size())}, list.data(), list.data());
    for (std::size_t i = 0; i < size && objects.ids != nullptr; ++i) list[i] = objects.ids[list[i]];
    return size;
}

void Reporter::append(std::size_t view, std::span<const std::uint32_t> kept) {
    const Output& output = results_.output();
    bool fits = true;
    const auto set_bits = [&](auto words, auto word_of, auto bit_of) {
        for (const std::uint32_t object : kept) {
            if (word_of(object) < words.size()) {
                words[word_of(object)] |= bit_of(object);
            } else {
                fits = false;
            }
        }
    };
    if (is_list(output)) {
        const std::span<std::uint32_t> to = room(view);
        std::copy_n(kept.begin(), std::min(kept.size(), to.size()), to.begin());
    } else if (output.form == Output::Form::bit_mask) {
        set_bits(
            output.words, [](std::uint32_t i) { return i / 64; }, [](std::uint32_t i) { return Word{1} << i % 64; });
    } else {
        set_bits(
            output.masks, [](std::uint32_t i) { return i; }, [view](std::uint32_t /*i*/) { return 1U << view; });
    }
    all_fitted_ &= fits;
    count(view, kept.size());
}

} // namespace frusta::detail
