#include "tools/viewer/window.hpp"

#include "tools/draw/gl.hpp"
#include "tools/model/error.hpp"

#include <GLFW/glfw3.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

namespace frusta::tools {
namespace {

const char* glfw_error() {
    const char* text = nullptr;
    glfwGetError(&text);
    return text != nullptr ? text : "no cause given";
}

Window& owner(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

glm::dvec2 size_in_cursor_units(GLFWwindow* window) {
    glm::ivec2 size;
    glfwGetWindowSize(window, &size.x, &size.y);
    return glm::max(size, 1);
}

} // namespace

Window::Library::Library() {
    if (glfwInit() == GLFW_FALSE)
        fail("there is no display to open a window on ({}); frusta render needs none", glfw_error());
}

Window::Library::~Library() { glfwTerminate(); }

bool Window::open(double aspect) {
    library_.emplace();
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    constexpr int height = 720;
    window_.reset(glfwCreateWindow(static_cast<int>(std::lround(height * glm::clamp(aspect, 0.5, 2.5))), height,
                                   "frusta", nullptr, nullptr));
    return window_ != nullptr;
}

Window::Window(double aspect) : window_(nullptr, glfwDestroyWindow) {
    if (!open(aspect)) {
        gl::choose_software_driver();
        if (!open(aspect)) fail("cannot open a window with OpenGL 4.5: {}", glfw_error());
    }
    glfwMakeContextCurrent(handle());
    glfwSetInputMode(handle(), GLFW_STICKY_KEYS, GLFW_TRUE); // a tap counts, however slow the frame
    glfwSetWindowUserPointer(handle(), this);
    glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned code) {
        if (code < 128) owner(window).input_.typed += static_cast<char>(std::tolower(static_cast<int>(code)));
    });
    glfwSetMouseButtonCallback(
        handle(), [](GLFWwindow* window, int, int action, int) { owner(window).on_button(action == GLFW_PRESS); });
    glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) { owner(window).on_cursor({x, y}); });
    glfwSetScrollCallback(handle(), [](GLFWwindow* window, double, double y) { owner(window).input_.wheel += y; });
}

glm::ivec2 Window::size() const {
    glm::ivec2 size;
    glfwGetFramebufferSize(handle(), &size.x, &size.y);
    return glm::max(size, 1);
}

float Window::scale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle(), nullptr, &scale);
    // Where a cursor unit is several pixels, that much is done already.
    return scale / static_cast<float>(std::max(1.0, std::round(4 * size().y / size_in_cursor_units(handle()).y) / 4));
}

bool Window::closed() const { return glfwWindowShouldClose(handle()) == GLFW_TRUE || held(GLFW_KEY_ESCAPE); }

bool Window::held(int glfw_key) const { return glfwGetKey(handle(), glfw_key) == GLFW_PRESS; }

void Window::set_title(const std::string& title) {
    if (title != std::exchange(title_, title)) glfwSetWindowTitle(handle(), title.c_str());
}

Input Window::poll(bool mouse_taken) {
    glfwPollEvents();
    const Input input = std::exchange(input_, {});
    return mouse_taken ? Input{input.typed, {}} : input;
}

void Window::on_button(bool pressed) {
    constexpr double longest_click = 4;
    if (!pressed && dragged_ && *dragged_ < longest_click) {
        input_.click = ((cursor_ + 0.5) / size_in_cursor_units(handle()) - 0.5) * glm::dvec2(2, -2);
    }
    dragged_ = pressed ? std::optional(0.0) : std::nullopt;
}

void Window::on_cursor(glm::dvec2 position) {
    const glm::dvec2 step = position - std::exchange(cursor_, position);
    if (!dragged_) return;
    *dragged_ += glm::length(step);
    input_.drag += step * glm::dvec2(1, -1) / size_in_cursor_units(handle()).y;
}

} // namespace frusta::tools
