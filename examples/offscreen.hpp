// What the drawing examples share: OpenGL without a window, and a check that culling changes no pixel.
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stb_image_write.h>

#include <cstdint>
#include <cstdio>
#include <vector>

namespace offscreen {

inline constexpr int width = 960, height = 540;

inline bool open() {
    const EGLint format[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT, //
                             EGL_RED_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    EGLConfig config = nullptr;
    EGLint found = 0;
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, format, &config, 1, &found);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, nullptr)) ==
           EGL_TRUE;
}

/// `draw_frame(bool culling)` returns its number of draw calls. The picture goes to `png`, unless that is null.
/// Returns the exit status: 0 if culling saved draw calls and changed no pixel.
template <class DrawFrame>
int compare(const DrawFrame& draw_frame, const char* png) {
    if (!open()) {
        std::puts("OpenGL is not available through EGL");
        return 2;
    }
    glEnable(GL_DEPTH_TEST);
    int calls[2] = {};
    const std::vector<std::uint32_t> blank(std::size_t{width} * height);
    std::vector<std::uint32_t> pixels[2] = {blank, blank};
    for (const bool culling : {false, true}) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        calls[culling] = draw_frame(culling);
        glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels[culling].data());
    }
    const bool same = pixels[0] == pixels[1] && pixels[0] != blank;
    std::printf("%d of %d draw calls gave %s picture\n", calls[1], calls[0], same ? "the same" : "a wrong");
    stbi_flip_vertically_on_write(1);
    if (png != nullptr && stbi_write_png(png, width, height, 3, pixels[1].data(), 0) == 0) {
        std::perror(png);
        return 2;
    }
    return same && calls[1] < calls[0] ? 0 : 1;
}

} // namespace offscreen
