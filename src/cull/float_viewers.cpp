#include "cull/stages.hpp"
#include "frusta/viewers.hpp"
#include "frustum/facing.hpp"
#include "frustum/gauge.hpp"

namespace frusta::detail {

FloatViewers float_viewers(const Frustum& frustum, const Rules& rules) {
    const FrustumData& data = data_of(frustum);
    const ViewStages stages(frustum, &rules);
    FloatViewers viewers = {};
    static_assert(viewers.eyes.size() == max_viewers);
    viewers.status = stages.status();
    viewers.knows_sizes = stages.knows_sizes();
    for (const Eye& eye : data.eyes) {
        const Gauge gauge = gauge_of(eye, rules);
        viewers.eyes[viewers.eye_count++] = {
            {gauge.position, gauge.position_error}, gauge.pixels_per_unit, eye.perspective};
    }
    for (const SightSource& source : sight_sources(data)) {
        const Gauge gauge = gauge_at(source.place, source.error);
        viewers.sources[viewers.source_count++] = {{gauge.position, gauge.position_error}, source.perspective};
    }
    viewers.widening = round_up(data.widening.distance);
    viewers.widening_on_screen = round_up(data.widening.share_of_screen);
    return viewers;
}

} // namespace frusta::detail
