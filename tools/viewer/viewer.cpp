#include "tools/viewer/viewer.hpp"

#include "tools/draw/depth_view.hpp"
#include "tools/model/generated.hpp"
#include "tools/model/timing.hpp"
#include "tools/viewer/panel.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <algorithm>

namespace frusta::tools {
namespace {

constexpr std::uint32_t bounds_color = 0x1fbf75;
constexpr std::uint32_t picked_color = 0xff3d8b;

glm::dvec3 rotated(const glm::dvec3& vector, double angle, const glm::dvec3& axis) {
    return glm::normalize(glm::dmat3(glm::rotate(glm::dmat4(1), angle, axis)) * vector);
}

// Turns about the world's up and the camera's right, so that a level camera stays level.
void turn(Viewpoint& camera, glm::dvec2 angles) {
    const glm::dvec3 right = glm::cross(camera.forward, camera.up);
    for (glm::dvec3* axis : {&camera.forward, &camera.up}) {
        *axis = rotated(rotated(*axis, angles.y, right), -angles.x, {0, 1, 0});
    }
}

// The object's number at a point, or else the nearest within a few pixels, so that lines and points can be hit.
std::uint32_t number_near(const gl::Canvas& canvas, glm::dvec2 point) {
    constexpr int reach = 6;
    const std::vector<std::uint32_t> pixels = canvas.pixels();
    const glm::ivec2 size = {canvas.width(), canvas.height()};
    const glm::ivec2 center((point + 1.0) / 2.0 * glm::dvec2(size));
    std::pair<int, std::uint32_t> nearest = {reach * reach, 0};
    for (int y = -reach; y <= reach; ++y) {
        for (int x = -reach; x <= reach; ++x) {
            const glm::ivec2 at = glm::clamp(center + glm::ivec2(x, y), glm::ivec2(0), size - 1);
            const std::uint32_t number = pixels[std::size_t(at.y) * size.x + at.x];
            if (number != 0) nearest = std::min(nearest, {x * x + y * y, number});
        }
    }
    return nearest.second;
}

} // namespace

Viewer::Viewer(std::string name, Model& scene, const ViewerState& start)
    : scene_name_(std::move(name)), scene_(scene), start_(start), window_(start.camera.aspect), canvas_(1, 1),
      state_(start) {
    show_scene();
    follow_scale();
}

Viewer::~Viewer() { ImGui_ImplGlfw_Shutdown(); }

void Viewer::follow_scale() {
    const float scale = window_.scale();
    if (std::exchange(scale_, scale) == scale) return;
    if (overlay_) ImGui_ImplGlfw_Shutdown();
    overlay_.emplace(Overlay::usual_font_pixels * scale);
    ImGui_ImplGlfw_InitForOpenGL(window_.handle(), true);
}

void Viewer::show(const Model& shown) {
    renderer_ = std::make_unique<Renderer>(shown, Renderer::Use::frames);
    culler_ = std::make_unique<Culler>(shown, state_.occlusion);
    stats_.triangles = shown.all_triangles();
}

void Viewer::show_scene() {
    show(scene_);
    spheres_.reset();
    state_.playback = start_.playback;
    reset_camera();
}

void Viewer::show_spheres(std::size_t count) {
    const bool arriving = !spheres_;
    sphere_count_ = std::clamp<std::size_t>(count, 1, max_spheres);
    auto field = std::make_unique<Model>(sphere_field(sphere_count_));
    show(*field);
    spheres_ = std::move(field);
    state_.playback = {};
    state_.picked.reset();
    if (arriving) reset_camera();
}

void Viewer::reset_camera() {
    state_.camera = spheres_ ? spheres_->cameras.front().viewpoint.value_or(Viewpoint{}) : start_.camera;
    state_.scene_camera = spheres_ ? std::nullopt : start_.scene_camera;
    state_.frozen.reset();
    state_.picked.reset();
    speed_ = model().bulk().radius() / 5;
}

void Viewer::next_camera() {
    const std::vector<SceneCamera>& cameras = model().cameras;
    for (std::size_t step = 0; step < cameras.size(); ++step) {
        const std::size_t next = (state_.scene_camera.value_or(last_camera_) + 1 + step) % cameras.size();
        const std::optional<Viewpoint>& viewpoint = cameras[next].viewpoint;
        if (!viewpoint || !cameras[next].in_scene || !viewpoint->defines_a_view()) continue;
        state_.camera = *viewpoint;
        state_.scene_camera = last_camera_ = next;
        return;
    }
}

void Viewer::next_clip() {
    std::optional<std::size_t>& clip = state_.playback.clip;
    if (!clip) return;
    do {
        clip = (*clip + 1) % scene_.clips.size();
    } while (!scene_.clips[*clip].fault.empty());
    state_.playback.seconds = 0;
}

void Viewer::copy_camera() {
    const std::string options = camera_as_options(model(), state_);
    glfwSetClipboardString(window_.handle(), options.c_str());
    fmt::print("{}\n", options);
    std::fflush(stdout);
}

void Viewer::animate() {
    Playback& playback = state_.playback;
    if (!playback.clip) return;
    const double length = scene_.clips[*playback.clip].seconds;
    if (playback.playing && length > 0) playback.seconds = std::fmod(playback.seconds + stats_.frame_seconds, length);
    scene_.animate(scene_, *playback.clip, playback.seconds);
    if (!state_.scene_camera) return;
    const Viewpoint moved = scene_.cameras[*state_.scene_camera].viewpoint.value_or(state_.camera);
    if (!moved.defines_a_view()) return;
    state_.camera.eye = moved.eye;
    state_.camera.forward = moved.forward;
    state_.camera.up = moved.up;
}

void Viewer::press(char key) {
    switch (key) {
    case 'c': state_.culling = !state_.culling; break;
    case 'h':
        state_.occlusion = !state_.occlusion;
        state_.depths = false;
        culler_ = std::make_unique<Culler>(model(), state_.occlusion);
        break;
    case 'z':
        if (!state_.occlusion) press('h');
        state_.depths = !state_.depths;
        break;
    case 'f': state_.frozen = state_.frozen ? std::nullopt : std::optional(state_.camera); break;
    case 'o': state_.overhead = !state_.overhead; break;
    case 'b': state_.bounds = !state_.bounds; break;
    case 'n': next_camera(); break;
    case 'p': copy_camera(); break;
    case 't': state_.playback.playing = !state_.playback.playing; break;
    case 'y': next_clip(); break;
    case 'r': reset_camera(); break;
    case ' ': spheres_ ? show_scene() : show_spheres(sphere_count_); break;
    case '=': // the same key as + on many keyboards
    case '+': show_spheres(spheres_ ? sphere_count_ * 2 : sphere_count_); break;
    case '-': show_spheres(spheres_ ? sphere_count_ / 2 : sphere_count_); break;
    default: break;
    }
}

void Viewer::fly(const Input& input) {
    const auto axis = [&](int less, int more) { return double(window_.held(more)) - double(window_.held(less)); };
    const double seconds = std::min(stats_.frame_seconds, 0.25);
    Viewpoint& camera = state_.camera;
    const glm::dvec2 arrows = {axis(GLFW_KEY_LEFT, GLFW_KEY_RIGHT), axis(GLFW_KEY_DOWN, GLFW_KEY_UP)};
    const glm::dvec2 angles = 1.5 * (input.drag + arrows * seconds);
    if (angles != glm::dvec2(0)) turn(camera, angles);
    speed_ *= std::pow(1.25, input.wheel);
    const glm::dvec3 step = {axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_Q, GLFW_KEY_E), axis(GLFW_KEY_W, GLFW_KEY_S)};
    camera.eye += speed_ * seconds * step * glm::dmat3(camera.view());
    if (angles != glm::dvec2(0) || step != glm::dvec3(0)) state_.scene_camera.reset();
}

Viewpoint Viewer::observer() const {
    if (state_.overhead) return overhead_of(model(), state_.culling_camera(), state_.camera.aspect);
    Viewpoint camera = state_.camera;
    if (state_.frozen && !camera.orthographic) camera.far_distance = endless; // to see all of the frozen frustum
    return camera;
}

Survey Viewer::survey() const {
    return {model(), observer(), kept(), state_.culling ? culler_->hidden() : std::vector<std::uint32_t>()};
}

void Viewer::pick(glm::dvec2 point) {
    const Viewpoint camera = observer();
    canvas_.start(0);
    const auto draw = [&](ObjectList objects, std::uint32_t /*color*/) { renderer_->draw_numbers(camera, objects); };
    state_.outside() ? draw_groups(survey(), camera, draw) : draw(kept(), 0);
    const std::uint32_t number = number_near(canvas_, point);
    state_.picked = number == 0 ? std::nullopt : std::optional(number - 1);
    renderer_->take_draw_calls();
}

void Viewer::draw_objects() {
    const Viewpoint camera = observer();
    canvas_.start(colors::backdrop);
    if (state_.outside()) {
        draw_survey(*renderer_, camera, state_.culling_camera(), survey(), state_.bounds);
    } else {
        renderer_->draw(camera, kept());
        renderer_->draw_sky(camera);
        if (state_.bounds) renderer_->draw_bounds(camera, kept(), bounds_color);
    }
    if (state_.picked) {
        glClear(GL_DEPTH_BUFFER_BIT);
        renderer_->draw(camera, std::array{*state_.picked}, picked_color);
        renderer_->draw_bounds(camera, std::array{*state_.picked}, picked_color);
    }
    if (state_.depths && state_.culling) {
        const glm::ivec2 size = glm::ivec2(canvas_.width(), canvas_.height()) * 2 / 5;
        draw_depths(*culler_->occlusion(), canvas_, {canvas_.width() - size.x, 0}, size);
    }
}

void Viewer::draw_frame() {
    const Stopwatch frame;
    follow_scale();
    const Input input = window_.poll(ImGui::GetIO().WantCaptureMouse);
    for (const char key : input.typed) press(key);
    fly(input);
    animate();
    const glm::ivec2 size = window_.size();
    if (size != glm::ivec2(canvas_.width(), canvas_.height())) canvas_ = gl::Canvas(size.x, size.y);
    state_.camera.aspect = static_cast<double>(size.x) / size.y;

    const Stopwatch culling;
    if (state_.culling) culler_->cull(state_.culling_camera(), size.y);
    stats_.cull_seconds = state_.culling ? culling.seconds() : 0;
    stats_.kept = kept().size();
    stats_.kept_triangles = model().triangles_in(kept());
    if (input.click) pick(*input.click);
    // The verdict on a picked object is for this frame, even with culling off.
    if (state_.picked && !state_.culling) culler_->aim(state_.culling_camera(), size.y);
    draw_objects();
    stats_.draw_calls = renderer_->take_draw_calls();
    canvas_.copy_to(0);

    const std::string name = spheres_ ? "field of spheres" : scene_name_;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    ImGui_ImplGlfw_NewFrame();
    overlay_->begin();
    const std::string clicked = show_panel(name, *culler_, state_, stats_);
    overlay_->end();
    glfwSwapBuffers(window_.handle());
    glFinish(); // or the time would leave out the drawing
    gl::check();
    window_.set_title(window_title(name, *culler_, state_, stats_));
    for (const char key : clicked) press(key);
    stats_.frame_seconds = frame.seconds();
}

void Viewer::run() {
    glfwSwapInterval(1);
    while (!window_.closed()) draw_frame();
}

FrameStats Viewer::measure(bool culling, std::size_t frames) {
    glfwSwapInterval(0);
    state_.culling = culling;
    draw_frame(); // the driver compiles its shaders in the first
    std::vector<double> cull_times;
    std::vector<double> frame_times;
    for (std::size_t i = 0; i < frames; ++i) {
        draw_frame();
        cull_times.push_back(stats_.cull_seconds);
        frame_times.push_back(stats_.frame_seconds);
    }
    FrameStats result = stats_;
    result.cull_seconds = median(cull_times);
    result.frame_seconds = median(frame_times);
    return result;
}

} // namespace frusta::tools
