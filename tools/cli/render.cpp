#include "tools/cli/commands.hpp"
#include "tools/draw/headless.hpp"
#include "tools/draw/picture.hpp"
#include "tools/model/error.hpp"
#include "tools/model/text.hpp"

#include <png.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <strings.h>
#include <unistd.h>

namespace frusta::tools {
namespace {

namespace fs = std::filesystem;

// The file to replace, which is the one that a link leads to.
fs::path checked_destination(const fs::path& name) {
    if (strcasecmp(name.extension().c_str(), ".png") != 0) fail("the name must end in .png");
    std::error_code error;
    fs::path path = fs::weakly_canonical(fs::absolute(name), error);
    if (error) fail("{}", error.message());
    if (fs::exists(path) && !fs::is_regular_file(path)) fail("this is not a regular file");
    if (fs::exists(path) && access(path.c_str(), W_OK) != 0) fail("{}", std::strerror(errno));
    if (access((path.parent_path() / "").c_str(), W_OK) != 0) fail("its folder: {}", std::strerror(errno));
    return path;
}

// The picture takes its name only once it is whole.
void write_png(const fs::path& path, const Picture& picture) {
    const fs::path partial = path.parent_path() / fmt::format(".frusta-{}.png", getpid());
    std::ofstream file(partial, std::ios::binary);
    std::error_code ignored; // some file systems have no permissions
    if (fs::exists(path)) fs::permissions(partial, fs::status(path).permissions(), ignored);
    png_image image = {};
    image.version = PNG_IMAGE_VERSION;
    image.width = picture.width;
    image.height = picture.height;
    image.format = PNG_FORMAT_RGB;
    std::vector<char> bytes(2 * picture.rgb.size()); // more than any picture of ours takes
    png_alloc_size_t size = bytes.size();
    const bool encoded = png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.rgb.data(), 0, nullptr) != 0;
    if (encoded) file.write(bytes.data(), static_cast<std::streamsize>(size));
    file.close();
    if (!encoded || !file || std::rename(partial.c_str(), path.c_str()) != 0) {
        const std::string cause = std::strerror(errno);
        std::remove(partial.c_str());
        fail("{}", cause);
    }
}

} // namespace

int run_render(Subject& subject, const Options& options, std::FILE* out) {
    const auto destination = [&] { return "cannot write " + options.output; };
    const fs::path path = within(destination, [&] { return checked_destination(options.output); });
    const Model& model = subject.model;
    const auto height = static_cast<int>(options.height.value_or(640));
    Culler culler(model, options.occlusion);
    culler.cull(subject.camera.viewpoint, height);

    const HeadlessContext context;
    const Picture picture = draw_picture(model, subject.camera.viewpoint, culler, height, options.depth);
    within(destination, [&] { write_png(path, picture); });
    print_notes(subject.notes(), out);
    fmt::print(out, "Wrote {}. Objects: {}\n", printable(options.output),
               kept_of(culler.kept().size(), model.objects.size()));
    return 0;
}

} // namespace frusta::tools
