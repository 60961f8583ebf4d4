#pragma once

#include "tools/draw/overlay.hpp"
#include "tools/draw/renderer.hpp"
#include "tools/draw/survey.hpp"
#include "tools/model/culler.hpp"
#include "tools/viewer/state.hpp"
#include "tools/viewer/window.hpp"

#include <memory>
#include <string>

namespace frusta::tools {

/// A window on a scene, which must outlive it, or on a field of spheres.
class Viewer {
public:
    /// It starts in this state, and R brings back its camera.
    Viewer(std::string name, Model& scene, const ViewerState& start);
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    ~Viewer();

    void show_spheres(std::size_t count);

    /// Returns when the user closes the window.
    void run();

    /// The median frame of so many, without waiting for the monitor.
    FrameStats measure(bool culling, std::size_t frames);

private:
    const Model& model() const { return renderer_->model(); }
    void show(const Model& shown);
    void show_scene();
    void reset_camera();
    void follow_scale();
    void next_camera();
    void next_clip();
    void copy_camera();
    void animate();
    void press(char key);
    void fly(const Input& input);
    void draw_frame();
    void draw_objects();
    void pick(glm::dvec2 point);
    Viewpoint observer() const;
    Survey survey() const;
    ObjectList kept() const { return state_.culling ? ObjectList(culler_->kept()) : renderer_->all_objects(); }

    std::string scene_name_;
    Model& scene_;
    ViewerState start_;
    std::unique_ptr<Model> spheres_; // null while the scene is shown
    std::size_t sphere_count_ = 20'000;

    Window window_;
    std::optional<Overlay> overlay_;
    float scale_ = 0; // that the overlay was made for
    std::unique_ptr<Renderer> renderer_;
    std::unique_ptr<Culler> culler_;
    gl::Canvas canvas_;

    ViewerState state_;
    FrameStats stats_;
    std::size_t last_camera_ = SIZE_MAX; // of the scene's, that N went to
    double speed_ = 1;                   // in units a second
};

} // namespace frusta::tools
