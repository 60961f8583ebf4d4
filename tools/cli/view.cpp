#include "tools/cli/commands.hpp"
#include "tools/model/text.hpp"
#include "tools/viewer/viewer.hpp"

#include <fmt/format.h>

namespace frusta::tools {

int run_view(Subject& subject, const Options& options, std::FILE* out) {
    ViewerState start;
    start.camera = subject.camera.viewpoint;
    start.scene_camera = subject.camera.index;
    start.occlusion = options.occlusion;
    start.playback = {subject.clip, options.time.value_or(0), !options.time};
    Viewer viewer(subject.name, subject.model, start);
    if (options.spheres) viewer.show_spheres(*options.spheres);
    print_notes(subject.model.notes, out);
    if (!options.measure) {
        viewer.run();
        return 0;
    }
    for (const bool culling : {true, false}) {
        const FrameStats frame = viewer.measure(culling, *options.measure);
        fmt::print(out, "Culling {:<4} {} in {}, {}, a frame in {}\n",
                   culling ? "on:" : "off:", counted(frame.kept, "object"), counted(frame.draw_calls, "draw call"),
                   culling ? "culled in " + duration(frame.cull_seconds) : "no culling", duration(frame.frame_seconds));
    }
    return 0;
}

} // namespace frusta::tools
