#pragma once

#include <glm/vec2.hpp>

#include <memory>
#include <optional>
#include <string>

struct GLFWwindow;

namespace frusta::tools {

/// What the user did since the last frame.
struct Input {
    std::string typed;               ///< ASCII, in lower case, whatever the keyboard's layout.
    std::optional<glm::dvec2> click; ///< From -1 to 1 across the window, with +Y up.
    glm::dvec2 drag{0};              ///< In window heights, with +Y up.
    double wheel = 0;
};

/// A GLFW window whose OpenGL 4.5 context is current. Without a display, it throws an Error that says so.
class Window {
public:
    explicit Window(double aspect);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    GLFWwindow* handle() const { return window_.get(); }
    glm::ivec2 size() const;
    /// How many of its cursor units the monitor's settings ask for, for each usual pixel.
    float scale() const;
    bool closed() const;
    bool held(int glfw_key) const;
    void set_title(const std::string& title);

    /// Mouse events are left out where `mouse_taken`, as it is over a panel.
    Input poll(bool mouse_taken);

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library();
    };

    bool open(double aspect);
    void on_button(bool pressed);
    void on_cursor(glm::dvec2 position);

    std::optional<Library> library_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
    std::string title_;
    Input input_;
    glm::dvec2 cursor_{0};
    std::optional<double> dragged_; // pixels since the button went down
};

} // namespace frusta::tools
