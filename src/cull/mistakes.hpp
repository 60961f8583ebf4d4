// What a cull does with arguments that do not go together: it keeps every object.
#pragma once

#include "frusta/cull.hpp"
#include "frusta/scene.hpp"

namespace frusta::detail {

// Whether the output has a place for each view.
inline Status check(Views views, const Output& output) {
    using Form = Output::Form;
    if (views.size() > max_views) return Status::too_many_views;
    const bool matches = (output.form == Form::lists && output.lists.size() == views.size()) ||
                         (output.form == Form::buffers && output.buffers.size() == views.size()) ||
                         (output.form == Form::draw_lists && output.draw_lists.size() == views.size()) ||
                         (output.form == Form::bit_mask && views.size() == 1) || output.form == Form::view_masks;
    return matches ? Status::ok : Status::length_mismatch;
}

// And whether the parts of an array go together.
Status check(Views views, const Bounds& bounds, Strided<std::uint32_t> layers, const Output& output);

// Fills each part of the output with every object, and returns how many that makes. No bound is read. More than
// max_objects cannot be listed, so the output is then left empty.
std::size_t keep_everything(std::size_t objects, std::size_t views, const Output& output);
std::size_t keep_everything(const Scene& scene, std::size_t views, const Output& output);

void set_finest_levels(const Rules& rules);

// `objects` is a number or a Scene.
template <class Objects>
CullResult refuse(Status cause, const Objects& objects, Views views, const Output& output) {
    const std::size_t visible = keep_everything(objects, views.size(), output);
    for (std::size_t view = 0; view < views.size(); ++view)
        if (views.rules(view) != nullptr) set_finest_levels(*views.rules(view));
    return {cause, visible};
}

} // namespace frusta::detail
