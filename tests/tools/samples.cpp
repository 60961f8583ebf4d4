#include "tests/tools/samples.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <meshoptimizer.h>
#include <openssl/evp.h>

#include <bit>
#include <cmath>
#include <stdexcept>

namespace frusta::tools::samples {
namespace {

enum { i8 = 5120, u8, i16, u16, u32 = 5125, f32 };

const std::vector<float> triangle = {0, 0, 0, 1, 0, 0, 0, 1, 0};
constexpr Box unit = {{0, 0, 0}, {1, 1, 0}};
constexpr Box everywhere = {{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};

Box unit_at(float x, float y, float z) { return {{x, y, z}, {x + 1, y + 1, z}}; }
std::string floats(const std::vector<float>& values) { return bytes(values); }
std::string more(std::string_view members) { return members.empty() ? "" : "," + std::string(members); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    const std::size_t at = text.find(from);
    if (at == std::string::npos) throw std::logic_error("the sample has no " + std::string(from));
    return text.replace(at, from.size(), to);
}

std::string plain() { return Asset().embedded(mesh_and_nodes()); }
std::string changed(std::string_view from, std::string_view to) { return replaced(plain(), from, to); }
std::string with_nodes(std::string_view nodes) { return Asset().embedded(triangle_nodes(nodes)); }
std::string with_members(const std::string& members) { return Asset().embedded(mesh_and_nodes() + "," + members); }
std::string with_positions(const Asset& asset) {
    return asset.embedded(mesh_and_nodes(R"("attributes":{"POSITION":2})"));
}

std::string in_mode(int mode) {
    return Asset()
        .accessor(bytes<std::uint8_t>({0, 1, 2, 0, 1, 2}), "SCALAR", u8, 6)
        .embedded(mesh_and_nodes(fmt::format(R"("attributes":{{"POSITION":0}},"indices":2,"mode":{})", mode)));
}

std::string sparse(std::uint8_t index, std::string_view base) {
    return with_positions(
        Asset()
            .view(bytes<std::uint8_t>({index}))
            .view(floats({0, 7, 2}))
            .accessor(fmt::format(
                R"({}"type":"VEC3","componentType":5126,"count":3,"sparse":{{"count":1,"values":{{"bufferView":3}},)"
                R"("indices":{{"bufferView":2,"componentType":5121}}}})",
                base)));
}

Asset morph_data() {
    return Asset().accessor(floats({0, 0, 3, 0, 0, 3, 0, 0, 3}), "VEC3", f32, 3, R"("min":[0,0,3],"max":[0,0,3])");
}

std::string morph_members() {
    return replaced(mesh_and_nodes(R"("attributes":{"POSITION":0},"targets":[{},{"POSITION":2}])",
                                   R"({"mesh":0,"children":[1]},{"mesh":0,"weights":[0,-1]})"),
                    R"("primitives")", R"("weights":[1,2],"primitives")");
}

// Half of each vertex follows joint 0, through the first set, and half joint 1, through the second.
Asset skin_data(std::uint8_t second_joint) {
    const std::uint8_t j = second_joint;
    return Asset()
        .accessor(std::string(12, 0), "VEC4", u8, 3)
        .accessor(bytes<std::uint8_t>({j, 9, 9, 9, j, 9, 9, 9, j, 9, 9, 9}), "VEC4", u8, 3)
        .accessor(floats({.5, 0, 0, 0, .5, 0, 0, 0, .5, 0, 0, 0}), "VEC4", f32, 3)
        .accessor(floats({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1, //
                          1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -4, 0, 0, 1}),
                  "MAT4", f32, 2);
}

std::string skin_members() {
    return mesh_and_nodes(R"("attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":4,"JOINTS_1":3,"WEIGHTS_1":4})",
                          R"({"children":[1,2],"translation":[0,0,-10]},{"mesh":0,"skin":0,"translation":[50,0,0]},)"
                          R"({"translation":[0,6,0]})") +
           R"(,"skins":[{"joints":[0,2],"inverseBindMatrices":5}])";
}

Asset instance_data(std::size_t scales = 2) {
    return Asset()
        .accessor(floats({0, 0, 9, 3, 0, 0}), "VEC3", f32, 2)
        .accessor(bytes<std::int16_t>({0, 0, 0, 32767, 0, 0, 32767, 0}), "VEC4", i16, 2, R"("normalized":true)")
        .accessor(floats({1, 1, 1, 2, 2, 2}), "VEC3", f32, scales);
}

std::string instance_members() {
    return triangle_nodes(R"({"mesh":0,"scale":[10,1,1],"extensions":{"EXT_mesh_gpu_instancing":)"
                          R"({"attributes":{"TRANSLATION":2,"ROTATION":3,"SCALE":4}}}})");
}

std::string zero_instances(std::size_t count) {
    return Asset()
        .accessor(fmt::format(R"("type":"VEC3","componentType":5126,"count":{})", count))
        .embedded(triangle_nodes(R"({"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":2}}}})"));
}

std::string draco_stream() {
    const std::vector<float> corners = {0, 0, 0, 4, 0, 0, 0, 2, 1};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(positions, draco::FaceIndex(0), corners.data(), &corners[3], &corners[6]);
    draco::EncoderBuffer stream;
    if (!draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &stream).ok()) throw std::logic_error("Draco failed");
    return {stream.data(), stream.size()};
}

std::string draco_file(const std::string& stream) {
    return Asset()
        .view(stream)
        .accessor(R"("type":"VEC3","componentType":5126,"count":3)")
        .glb(mesh_and_nodes(R"("attributes":{"POSITION":2},"extensions":{"KHR_draco_mesh_compression":)"
                            R"({"bufferView":2,"attributes":{"POSITION":0}}})"));
}

template <class Encode, class... Args>
std::string meshopt_stream(Encode encode, Args... args) {
    std::vector<unsigned char> stream(1024);
    stream.resize(encode(stream.data(), stream.size(), args...));
    return bytes(stream);
}

std::string meshopt_file(bool as_triangles, std::size_t cut = 0) {
    using EncodeIndices = std::size_t (*)(unsigned char*, std::size_t, const unsigned*, std::size_t);
    const std::vector<unsigned> indices = {0, 1, 2};
    std::vector<float> filtered = {0, 0, 0, 4, 0, 0, 0, 2, 1};
    for (float& value : filtered) value = std::bit_cast<float>(static_cast<std::uint32_t>(value)); // exponents of 0
    return Asset()
        .compressed_view(meshopt_stream(meshopt_encodeVertexBuffer, filtered.data(), 3U, 12U).substr(cut), 3, 12,
                         R"("mode":"ATTRIBUTES","filter":"EXPONENTIAL")")
        .compressed_view(meshopt_stream(as_triangles ? EncodeIndices(meshopt_encodeIndexBuffer)
                                                     : EncodeIndices(meshopt_encodeIndexSequence),
                                        indices.data(), 3U),
                         3, 2, as_triangles ? R"("mode":"TRIANGLES")" : R"("mode":"INDICES")")
        .accessor(R"("bufferView":2,"type":"VEC3","componentType":5126,"count":3)")
        .accessor(R"("bufferView":3,"type":"SCALAR","componentType":5123,"count":3)")
        .glb(mesh_and_nodes(R"("attributes":{"POSITION":2},"indices":3)"));
}

std::string with_khr_meshopt(std::string file) {
    for (int view = 0; view < 2; ++view) file = replaced(file, "EXT_meshopt", "KHR_meshopt");
    return file;
}

std::string with_weights(const std::vector<float>& weights) {
    return Asset()
        .accessor(std::string(12, 0), "VEC4", u8, 3)
        .accessor(floats(weights), "VEC4", f32, 3)
        .embedded(mesh_and_nodes(R"("attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3})",
                                 R"({"mesh":0,"skin":0,"children":[1]},{"translation":[100,0,0]})") +
                  R"(,"skins":[{"joints":[1]}])");
}

// A quarter turn about Z takes its long axis to Y.
std::string splat() {
    return Asset()
        .accessor(floats({6, 0, 0}), "VEC3", f32, 1)
        .accessor(floats({3, 1, 2}), "VEC3", f32, 1)
        .accessor(floats({0, 0, 0.70710678F, 0.70710678F}), "VEC4", f32, 1)
        .embedded(mesh_and_nodes(R"("mode":0,"attributes":{"POSITION":2,"KHR_gaussian_splatting:SCALE":3,)"
                                 R"("KHR_gaussian_splatting:ROTATION":4},"extensions":{"KHR_gaussian_splatting":{}})"));
}

// In two seconds the triangle comes from behind camera 0 into its view, and camera 1 turns to face the other way.
std::string animated() {
    return Asset()
        .accessor(floats({0, 2}), "SCALAR", f32, 2)
        .accessor(floats({0, 0, 5, 0, 0, -15}), "VEC3", f32, 2)
        .accessor(floats({0, 0, 0, 1, 0, 1, 0, 0}), "VEC4", f32, 2)
        .embedded(
            triangle_nodes(R"({"children":[1,2,3]},{"mesh":0,"translation":[0,0,5]},{"camera":0,"name":"Hall"},)"
                           R"({"camera":0,"name":"Turning"})") +
            R"(,"cameras":[{"name":"Lens","type":"perspective","perspective":{"yfov":1,"znear":0.1}}],"animations":[)"
            R"({"name":"Walk","samplers":[{"input":2,"output":3}],)"
            R"("channels":[{"sampler":0,"target":{"node":1,"path":"translation"}}]},)"
            R"({"name":"Turn","samplers":[{"input":2,"output":4}],)"
            R"("channels":[{"sampler":0,"target":{"node":3,"path":"rotation"}}]}])");
}

Asset quantized_data() {
    return Asset()
        .view(bytes<std::int8_t>({-128, 0, 0, 0, 127, 0, 0, 0, 0, 127, 0, 0}), R"("byteStride":4)")
        .accessor(R"("bufferView":2,"type":"VEC3","componentType":5120,"normalized":true,"count":3,)"
                  R"("min":[-128,0,0],"max":[127,127,0])");
}

} // namespace

Asset::Asset() {
    accessor(floats(triangle), "VEC3", f32, 3, R"("min":[0,0,0],"max":[1,1,0])");
    accessor(bytes<std::uint16_t>({0, 1, 2}), "SCALAR", u16, 3);
}

Asset& Asset::view(const std::string& data, std::string_view members) {
    views_.push_back(
        fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", binary_.size(), data.size(), more(members)));
    binary_.append(data).append((4 - data.size() % 4) % 4, 0);
    return *this;
}

Asset& Asset::compressed_view(const std::string& stream, std::size_t count, std::size_t stride,
                              std::string_view members) {
    view(stream, fmt::format(R"("count":{},"byteStride":{},{})", count, stride, members));
    views_.back() = fmt::format(R"({{"buffer":1,"byteLength":{},"extensions":{{"EXT_meshopt_compression":{}}}}})",
                                count * stride, views_.back());
    fallback_length_ += count * stride;
    return *this;
}

Asset& Asset::accessor(std::string_view members) {
    accessors_.push_back(fmt::format("{{{}}}", members));
    return *this;
}

Asset& Asset::accessor(const std::string& data, std::string_view type, int component, std::size_t count,
                       std::string_view members) {
    view(data);
    return accessor(fmt::format(R"("bufferView":{},"type":"{}","componentType":{},"count":{}{})", views_.size() - 1,
                                type, component, count, more(members)));
}

std::string Asset::json(std::string_view members, std::string_view uri) const {
    return fmt::format(
        R"({{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],{},"accessors":[{}],"bufferViews":[{}],)"
        R"("buffers":[{{"byteLength":{}{}}}{}]}})",
        members, fmt::join(accessors_, ","), fmt::join(views_, ","), binary_.size(),
        uri.empty() ? "" : fmt::format(R"(,"uri":"{}")", uri),
        fallback_length_ == 0 ? "" : fmt::format(R"(,{{"byteLength":{}}})", fallback_length_));
}

std::string Asset::embedded(std::string_view members) const {
    std::vector<unsigned char> digits(2 * binary_.size());
    digits.resize(EVP_EncodeBlock(digits.data(), reinterpret_cast<const unsigned char*>(binary_.data()),
                                  static_cast<int>(binary_.size())));
    return json(members, "data:application/gltf-buffer;base64," + bytes(digits));
}

std::string Asset::glb(std::string_view members) const {
    std::string text = json(members, "");
    text.append((4 - text.size() % 4) % 4, ' ');
    const auto word = [](std::size_t value) { return bytes<std::uint32_t>({static_cast<std::uint32_t>(value)}); };
    return "glTF" + word(2) + word(28 + text.size() + binary_.size()) + word(text.size()) + "JSON" + text +
           word(binary_.size()) + std::string("BIN\0", 4) + binary_;
}

std::string mesh_and_nodes(std::string_view primitive, std::string_view nodes) {
    return fmt::format(R"("meshes":[{{"primitives":[{{{}}}]}}],"nodes":[{}])", primitive, nodes);
}

std::string triangle_nodes(std::string_view nodes) {
    return mesh_and_nodes(R"("attributes":{"POSITION":0},"indices":1)", nodes);
}

std::vector<Good> good() {
    constexpr float root_half = 0.70710678F;
    const Box compressed = {{0, 0, 0}, {4, 2, 1}};
    const std::string two_scenes = replaced(with_nodes(R"({"mesh":0},{"mesh":0,"translation":[5,0,0]})"),
                                            R"({"nodes":[0]})", R"({"nodes":[0]},{"nodes":[1]})");
    const std::string unpadded =
        replaced(Asset().view("1234").view("5678").embedded(mesh_and_nodes()), R"(==")", R"(")");
    return {
        {"embedded", plain(), {unit}, 1},
        {"glb", Asset().glb(mesh_and_nodes()), {unit}, 1},
        {"byte_order_mark", "\xEF\xBB\xBF" + plain() + "\r\n", {unit}, 1},
        {"base64_without_padding", unpadded, {unit}, 1},
        {"whole_numbers_with_fractions", changed(R"("count":3)", R"("count":0.3e1)"), {unit}, 1},
        {"wrong_min_and_max", changed(R"("max":[1,1,0])", R"("max":[0,0,-9])"), {unit}, 1},
        {"no_min_and_max", changed(R"(,"min":[0,0,0],"max":[1,1,0])", ""), {unit}, 1},
        {"no_positions", changed(R"("POSITION":0)", ""), {Box::empty()}, 0},
        {"nan_position",
         with_positions(Asset().accessor(floats({0, 0, 0, NAN, 0, 0, 0, 1, 0}), "VEC3", f32, 3)),
         {everywhere},
         1},
        {"interleaved",
         with_positions(Asset()
                            .view(floats({9, 0, 0, 0, 9, 2, 0, 0, 9, 0, 3, 0}), R"("byteStride":16)")
                            .accessor(R"("bufferView":2,"byteOffset":4,"type":"VEC3","componentType":5126,"count":3)")),
         {{{0, 0, 0}, {2, 3, 0}}},
         1},
        {"unused_vertex",
         Asset()
             .accessor(floats({0, 0, 0, 1, 0, 0, 99, 99, 99, 0, 1, 0}), "VEC3", f32, 4)
             .accessor(bytes<std::uint32_t>({0, 1, 3}), "SCALAR", u32, 3)
             .embedded(mesh_and_nodes(R"("attributes":{"POSITION":2},"indices":3)")),
         {unit},
         1},
        {"sparse", sparse(2, R"("bufferView":0,)"), {{{0, 0, 0}, {1, 7, 2}}}, 1},
        {"sparse_over_zeros", sparse(1, ""), {{{0, 0, 0}, {0, 7, 2}}}, 1},
        {"quantized", with_positions(quantized_data()), {{{-1, 0, 0}, {1, 1, 0}}}, 1},
        {"integers",
         with_positions(Asset().accessor(bytes<std::uint16_t>({0, 0, 0, 500, 0, 0, 0, 7, 0}), "VEC3", u16, 3)),
         {{{0, 0, 0}, {500, 7, 0}}},
         1},
        {"points", in_mode(0), {unit}, 0},
        {"lines", in_mode(1), {unit}, 0},
        {"line_loop", in_mode(2), {unit}, 0},
        {"line_strip", in_mode(3), {unit}, 0},
        {"triangles", in_mode(4), {unit}, 2},
        {"triangle_strip", in_mode(5), {unit}, 4},
        {"triangle_fan", in_mode(6), {unit}, 4},
        {"restarted_strip",
         Asset()
             .accessor(bytes<std::uint8_t>({0, 1, 2, 255, 255, 2, 1, 0, 1}), "SCALAR", u8, 9)
             .embedded(mesh_and_nodes(R"("attributes":{"POSITION":0},"indices":2,"mode":5)")),
         {unit},
         3},
        {"broken_material", with_members(R"("materials":[{"pbrMetallicRoughness":[]}])"), {unit}, 1},
        {"first_scene", two_scenes, {unit}, 1},
        {"default_scene", replaced(two_scenes, R"("scenes")", R"("scene":1,"scenes")"), {unit_at(5, 0, 0)}, 1},
        {"no_scene", changed(R"("scenes":[{"nodes":[0]}],)", ""), {}, 0, "no scene"},
        {"hierarchy",
         with_nodes(R"({"children":[2],"matrix":[-2,0,0,0,0,1,0,0,0,0,1,0,0,0,7,1]},{"mesh":0,"scale":[1,3,1]},)"
                    R"({"children":[1],"translation":[1,0,0]})"),
         {{{-4, 0, 7}, {-2, 3, 7}}},
         1},
        {"turned",
         with_nodes(R"({"mesh":0,"rotation":[0,0,0.3826834324,0.9238795325]})"),
         {{{-root_half, 0, 0}, {root_half, root_half, 0}}},
         1},
        {"morph", morph_data().embedded(morph_members()), {unit_at(0, 0, 6), unit_at(0, 0, -3)}, 2},
        {"skin", skin_data(1).embedded(skin_members()), {unit_at(-2, 3, -10)}, 1},
        {"instances",
         instance_data().embedded(instance_members()),
         {{{0, 0, 9}, {10, 1, 9}}, {{10, -2, 0}, {30, 0, 0}}},
         2},
        {"draco", draco_file(draco_stream()), {compressed}, 1},
        {"meshopt_triangles", meshopt_file(true), {compressed}, 1},
        {"meshopt_indices", meshopt_file(false), {compressed}, 1},
        {"required_material_extension", with_members(R"("extensionsRequired":["KHR_texture_basisu"])"), {unit}, 1},
        {"unknown_material_extension",
         with_members(R"("extensionsRequired":["ACME_fur"],"materials":[{"extensions":{"ACME_fur":{}}}])"),
         {unit},
         1},
        {"cameras",
         Asset().embedded(triangle_nodes(R"({"mesh":0,"children":[1,2]},{"camera":0,"translation":[0,0,5],)"
                                         R"("scale":[100,100,100]},{"camera":1,"translation":[20,0,5]})") +
                          R"(,"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":0.5}},)"
                          R"({"type":"orthographic","orthographic":{"xmag":4,"ymag":2,"znear":0,"zfar":9}},)"
                          R"({"type":"perspective","perspective":{"yfov":1,"znear":0.5}}])"),
         {unit},
         1},
        {"animated", animated(), {unit_at(0, 0, 5)}, 1},
        {"broken_animation", with_members(R"("animations":[{"channels":[{"sampler":7}]}])"), {unit}, 1},
        {"broken_camera", with_members(R"("cameras":[{"type":"perspective"}])"), {unit}, 1},
        {"root_with_a_parent_outside", with_nodes(R"({"mesh":0},{"children":[0],"translation":[5,0,0]})"), {unit}, 1},
        {"root_with_a_parent_inside",
         replaced(with_nodes(R"({"children":[1],"translation":[5,0,0]},{"mesh":0})"), R"("nodes":[0])",
                  R"("nodes":[0,1])"),
         {unit_at(5, 0, 0), unit},
         2},
        {"last_row_of_a_matrix",
         with_nodes(R"({"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,1,2,0,0,0]})"),
         {unit_at(2, 0, 0)},
         1},
        {"no_vertices", with_positions(Asset().accessor("", "VEC3", f32, 0)), {Box::empty()}, 0},
        {"zero_weights", with_weights(std::vector<float>(12)), {unit_at(100, 0, 0)}, 1},
        {"weights_of_other_sums", with_weights({2, 0, 0, 0, .5, 0, 0, 0, 1, 1, 1, 0}), {unit_at(100, 0, 0)}, 1},
        {"center",
         with_members(R"("extensionsRequired":["CESIUM_RTC"],"extensions":{"CESIUM_RTC":{"center":[6378137,0,0]}})"),
         {unit_at(6378137, 0, 0)},
         1},
        {"splat", splat(), {{{3, -9, -6}, {9, 9, 6}}}, 0},
        {"hidden_branch",
         with_nodes(
             R"({"mesh":0,"children":[1]},{"children":[2],"extensions":{"KHR_node_visibility":{"visible":false}}},{"mesh":0})"),
         {unit},
         1},
        {"integer_past_64_bits",
         with_nodes(
             R"({"mesh":0,"children":[1],"scale":[1,1,1e-19]},{"mesh":0,"translation":[0,0,-100000000000000000000]})"),
         {unit, unit_at(0, 0, -10)},
         2},
        {"half_a_surrogate_pair", with_nodes(R"({"mesh":0,"name":"\ud83e\ude91 \ud83e \\ud83e"})"), {unit}, 1},
        {"name_in_latin_1", with_nodes("{\"mesh\":0,\"name\":\"T\xfcr\"}"), {unit}, 1},
        {"meshopt_khr", with_khr_meshopt(meshopt_file(true)), {compressed}, 1},
        {"awkward_name", with_nodes(R"({"mesh":0,"name":"Tür \"%s\"\n\u001b[31m"})"), {unit}, 1},
        {"missing_buffer", Asset().json(mesh_and_nodes(), "gone.bin"), {unit}, 1, "'gone.bin' is missing"},
        {"remote_buffer", Asset().json(mesh_and_nodes(), "https://example.invalid/a.bin"), {unit}, 1, "is a URL"},
        {"missing_quantized",
         quantized_data().json(mesh_and_nodes(R"("attributes":{"POSITION":2})"), "gone.bin"),
         {{{-1, 0, 0}, {1, 1, 0}}},
         1,
         "declared min and max"},
        {"missing_morph",
         morph_data().json(morph_members(), "gone.bin"),
         {unit_at(0, 0, 6), unit_at(0, 0, -3)},
         2,
         "declared min and max"},
        {"missing_skin", skin_data(1).json(skin_members(), "gone.bin"), {everywhere}, 1, "they are kept"},
        {"missing_instances",
         instance_data().json(instance_members(), "gone.bin"),
         {everywhere, everywhere},
         2,
         "they are kept"},
    };
}

std::vector<Broken> broken() {
    const std::string glb = Asset().glb(mesh_and_nodes());
    const std::string zeros = R"("type":"VEC3","componentType":5126,"count":4000000000)";
    return {
        {"empty", "", "empty"},
        {"not_json", "a cube", "not glTF"},
        {"other_json", R"({"name":"x"})", "no asset"},
        {"json_cut_short", plain().substr(0, 200), "cut short"},
        {"nan_in_the_json", "{\r\n \"asset\": {},\r\n \"x\": [1, NaN]\r\n}", "near line 3, column 11"},
        {"trailing_comma", R"({"nodes":[{},]})", "near line 1, column 14"},
        {"number_too_large", R"({"x":1e999})", "parsing a number"},
        {"glb_cut_short", glb.substr(0, glb.size() - 1), "cut short"},
        {"glb_header_cut_short", glb.substr(0, 9), "cut short"},
        {"glb_chunk_too_long", glb.substr(0, 15) + '\x7f' + glb.substr(16), "chunk 0"},
        {"glb_version_1", "glTF\1" + glb.substr(5), "npx gltf-pipeline"},
        {"gltf_version_1", changed("2.0", "1.0"), "glTF 1.0"},
        {"buffer_cut_short", changed(R"("byteLength":44)", R"("byteLength":45)"),
         "buffers[0]: its data URI is cut short"},
        {"buffer_without_data", Asset().json(mesh_and_nodes(), ""), "buffer 0 has no data"},
        {"bad_base64", changed("base64,A", "base64,*"), "base64"},
        {"missing_buffer_and_bounds", replaced(Asset().json(mesh_and_nodes(), "gone.bin"), "min", "other"),
         "'gone.bin' is missing, and accessor 0"},
        {"view_out_of_bounds", changed(R"("byteOffset":36)", R"("byteOffset":40)"), "bufferViews[1]: its range is out"},
        {"accessor_out_of_bounds", changed(R"("count":3)", R"("count":4)"), "accessors[0]: its range is out"},
        {"stride_too_small", changed(R"("byteLength":36)", R"("byteLength":36,"byteStride":8)"), "byteStride"},
        {"negative_index", changed(R"("mesh":0)", R"("mesh":-1)"), "nodes[0]: mesh is -1"},
        {"mesh_out_of_bounds", changed(R"("mesh":0)", R"("mesh":1)"), "nodes[0]: mesh refers to entry 1"},
        {"scene_out_of_bounds", with_members(R"("scene":1)"), "scene refers to entry 1"},
        {"vertex_out_of_bounds",
         Asset()
             .accessor(bytes<std::uint8_t>({0, 1, 3}), "SCALAR", u8, 3)
             .embedded(mesh_and_nodes(R"("attributes":{"POSITION":0},"indices":2)")),
         "vertex index 3 is out of bounds"},
        {"sparse_out_of_bounds", sparse(3, ""), "sparse index 3 is out of bounds"},
        {"joint_out_of_bounds", skin_data(2).embedded(skin_members()), "joint 2 is out of bounds"},
        {"wrong_type", changed(R"("POSITION":0)", R"("POSITION":1)"), "wrong type for POSITION"},
        {"text_for_a_number", with_nodes(R"({"scale":[1,"2",3]})"), "scale must be an array of numbers"},
        {"unknown_mode", in_mode(7), "mode is 7"},
        {"two_parents", with_nodes(R"({"children":[1,2]},{"children":[2]},{})"), "node 2 has two parents"},
        {"cycle", with_nodes(R"({},{"children":[2]},{"children":[1]})"), "cycle"},
        {"own_child", with_nodes(R"({"children":[0]})"), "cycle"},
        {"unequal_instance_counts", instance_data(1).embedded(instance_members()), "SCALE has 1 elements"},
        {"unknown_extension", with_members(R"("extensionsRequired":["ACME_packed_mesh"])"), "ACME_packed_mesh"},
        {"unknown_extension_on_a_node",
         Asset().embedded(triangle_nodes(R"({"extensions":{"ACME_fur":{}}})") +
                          R"(,"extensionsRequired":["ACME_fur"],"materials":[{"extensions":{"ACME_fur":{}}}])"),
         "ACME_fur"},
        {"draco_cut_short", draco_file(draco_stream().substr(0, 24)), "Draco data is damaged"},
        {"draco_of_huge_counts", draco_file(draco_stream().substr(0, 12) + "\xff\xff\xff\x7f\xff\xff\xff\x7f"),
         "limit"},
        {"meshopt_damaged", meshopt_file(true, 1), "meshopt data of bufferView 2"},
        {"meshopt_stride", replaced(meshopt_file(true), R"("byteStride":2)", R"("byteStride":3)"),
         "do not go together"},
        {"billions_of_zeros", with_positions(Asset().accessor(zeros)), "limit"},
        {"millions_of_instances", zero_instances(15'000'000), "limit"},
        {"billions_of_instances", zero_instances(4'000'000'000), "more objects than the limit"},
        {"deep_nesting", std::string(2000, '[') + std::string(2000, ']'), "too deep"},
    };
}

} // namespace frusta::tools::samples
