#pragma once

#include "tools/model/culler.hpp"
#include "tools/viewer/state.hpp"

#include <string>

namespace frusta::tools {

/// What gives the other commands this view. No options give an orthographic camera that was moved.
std::string camera_as_options(const Model& model, const ViewerState& state);

/// Shows the figures and the keys. Returns the keys that its check boxes stand for, where they were clicked.
std::string show_panel(const std::string& name, const Culler& culler, const ViewerState& state,
                       const FrameStats& stats);

/// The state in one line, which task bars and screen readers can show where the panel cannot.
std::string window_title(const std::string& name, const Culler& culler, const ViewerState& state,
                         const FrameStats& stats);

} // namespace frusta::tools
