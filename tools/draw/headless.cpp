#include "tools/draw/headless.hpp"

#include "tools/draw/gl.hpp"
#include "tools/model/error.hpp"

#include <epoxy/egl.h>

#include <array>

namespace frusta::tools {
namespace {

void close_display(void* display) {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

bool make_context(EGLDisplay display) {
    constexpr std::array<EGLint, 5> version = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

} // namespace

HeadlessContext::HeadlessContext() : display_(nullptr, close_display) {
    const auto open = [this] {
        display_.reset();
        if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
            display_.reset(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
        return display_ && make_context(display_.get());
    };
    if (open()) return;
    gl::choose_software_driver();
    if (!open()) {
        fail("this command needs OpenGL 4.5 through EGL, and no driver offers it; Mesa's works without a GPU "
             "(Debian: libegl-mesa0 and libgl1-mesa-dri)");
    }
}

} // namespace frusta::tools
