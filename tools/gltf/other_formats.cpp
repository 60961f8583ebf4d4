#include "tools/gltf/other_formats.hpp"

#include "tools/model/error.hpp"
#include "tools/model/text.hpp"

#include <algorithm>
#include <vector>

namespace frusta::tools::gltf {
namespace {

struct Format {
    const char* name;
    std::vector<std::string_view> extensions, starts;
    const char* command = "assimp export {} {} -fglb2";
};

const std::vector<Format>& other_formats() {
    static const std::vector<Format> formats = {
        {"Wavefront OBJ", {".obj"}, {"v ", "o ", "g ", "mtllib "}},
        {"FBX", {".fbx"}, {"Kaydara FBX", "; FBX"}},
        {"PLY", {".ply"}, {"ply\n", "ply\r"}},
        {"STL", {".stl"}, {"solid"}},
        {"COLLADA", {".dae"}, {}},
        {"a Blender file",
         {".blend"},
         {"BLENDER"},
         "blender -b {} --python-expr 'import bpy, sys; bpy.ops.export_scene.gltf(filepath=sys.argv[-1])' -- {}"},
        {"compressed with gzip", {".gz"}, {"\x1f\x8b"}, "gzip -dc {} > {}"},
        {"USD", {".usd", ".usda", ".usdc", ".usdz"}, {"#usda", "PXR-USDC"}, "guc {} {}"}};
    return formats;
}

std::string for_shell(const std::string& word) {
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + "'";
}

} // namespace

void refuse_other_formats(Bytes file, const std::filesystem::path& path) {
    const std::string_view text = as_text(file.first(std::min<std::size_t>(file.size(), 64)));
    const std::size_t start = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
    if (start == std::string_view::npos || text[start] == '{' || text.starts_with("glTF") || is_lfs_pointer(file))
        return;
    const std::vector<Format>& formats = other_formats();
    auto format = std::ranges::find_if(formats, [&](const Format& candidate) {
        return std::ranges::any_of(candidate.starts, [&](auto word) { return text.substr(start).starts_with(word); });
    });
    if (format == formats.end()) {
        format = std::ranges::find_if(formats, [&](const Format& candidate) {
            return std::ranges::count(candidate.extensions, lower_case(path.extension().string())) != 0;
        });
    }
    if (format == formats.end()) return;
    std::filesystem::path converted = path;
    converted.replace_extension(lower_case(path.extension().string()) == ".glb" ? ".converted.glb" : ".glb");
    fail("this is {}, and frusta reads glTF 2.0; convert it with: {}", format->name,
         fmt::format(fmt::runtime(format->command), for_shell(path.string()), for_shell(converted.string())));
}

void refuse_version_1() {
    fail("this is glTF 1.0, and frusta reads 2.0; convert it with: npx gltf-pipeline -i FILE -o converted.glb");
}

} // namespace frusta::tools::gltf
