#include "tools/gltf/document.hpp"

#include "tools/gltf/extensions.hpp"
#include "tools/gltf/files.hpp"
#include "tools/gltf/json.hpp"
#include "tools/gltf/material.hpp"
#include "tools/gltf/syntax.hpp"

#include <glm/gtc/quaternion.hpp>

#include <numbers>

namespace frusta::tools::gltf {
namespace {

static_assert(json_padding >= simdjson::SIMDJSON_PADDING);

void check_version(const Json& root) {
    const auto asset = root.find("asset");
    if (!asset) fail("this is JSON but not glTF: it has no asset");
    const std::string_view version = (*asset)["version"].text();
    if (version != "2" && !version.starts_with("2.")) fail("this is glTF {:.20}, and frusta reads 2.0", version);
    if (const auto least = asset->find("minVersion"); least && least->text() != "2.0") {
        fail("this file needs glTF {:.20}, and frusta reads 2.0", least->text());
    }
}

std::vector<double> read_weights(const Json& json) {
    return json.list("weights", [](const Json& item) { return item.number(); });
}

Component read_component(const Json& json) {
    const auto component = static_cast<Component>(json["componentType"].whole(5120, 5126));
    if (component == Component::int32) fail("componentType cannot be 5124");
    return component;
}

bool is_unsigned(Component component) {
    return component == Component::uint8 || component == Component::uint16 || component == Component::uint32;
}

Buffer read_buffer(const Json& json) {
    Buffer buffer;
    buffer.length = json["byteLength"].whole();
    if (const auto uri = json.find("uri")) buffer.uri = uri->text();
    if (const auto meshopt = json.extension(meshopt_extension)) buffer.fallback = meshopt->flag("fallback");
    return buffer;
}

// meshoptimizer asserts on what this refuses.
Meshopt read_meshopt(const Json& json) {
    using enum Meshopt::Mode;
    using enum Meshopt::Filter;
    Meshopt meshopt;
    meshopt.count = json["count"].whole(1);
    const std::size_t stride = meshopt.stride = json["byteStride"].whole(2, 256);
    meshopt.mode = json["mode"].choice<Meshopt::Mode>({"ATTRIBUTES", "TRIANGLES", "INDICES"});
    if (const auto filter = json.find("filter")) {
        meshopt.filter = filter->choice<Meshopt::Filter>({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"});
    }
    const bool fits = meshopt.mode != attributes     ? (stride == 2 || stride == 4) && meshopt.filter == none
                      : meshopt.filter == octahedral ? stride == 4 || stride == 8
                      : meshopt.filter == quaternion ? stride == 8
                                                     : stride % 4 == 0;
    if (!fits) fail("the meshopt mode, filter and byteStride {} do not go together", stride);
    if (meshopt.mode == triangles && meshopt.count % 3 != 0) fail("the meshopt count is not a multiple of 3");
    return meshopt;
}

// The numbers are judged when a camera is used, so a bad one does not keep the file from being seen through another.
Viewpoint read_camera(const Json& json) {
    Viewpoint camera;
    camera.orthographic = json["type"].choice<bool>({"perspective", "orthographic"});
    const Json lens = json[json["type"].text()];
    camera.near_distance = lens["znear"].number();
    if (const auto zfar = lens.find("zfar")) camera.far_distance = zfar->number();
    if (camera.orthographic) {
        camera.half_height = std::abs(lens["ymag"].number());
        camera.aspect = std::abs(lens["xmag"].number()) / camera.half_height;
    } else {
        const double fov = lens["yfov"].number();
        camera.half_height = fov > 0 && fov < std::numbers::pi ? std::tan(fov / 2) : 0;
        if (const auto aspect = lens.find("aspectRatio")) camera.aspect = aspect->number();
    }
    return camera;
}

glm::dmat4x3 read_transform(const Json& node) {
    const auto matrix = node.find("matrix");
    if (!matrix) {
        return compose(node.vector_or("translation", glm::dvec3(0)), node.vector_or("rotation", glm::dvec4(0, 0, 0, 1)),
                       node.vector_or("scale", glm::dvec3(1)));
    }
    std::array<double, 16> m = {};
    matrix->numbers(m.data(), m.size());
    if (std::abs(m[3]) + std::abs(m[7]) + std::abs(m[11]) + std::abs(m[15] - 1) > 1e-3) {
        fail("the last row of matrix must be 0, 0, 0, 1");
    }
    return {m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10], m[12], m[13], m[14]};
}

// Reads each list after those that it refers to.
class Parser {
public:
    Document parse(const Json& root, const Progress& progress) && {
        check_version(root);
        check_required_extensions(root);
        const std::size_t nodes = root.size_of("nodes");
        document_.buffers = root.list("buffers", read_buffer);
        document_.views = root.list("bufferViews", [&](const Json& json) { return view(json); });
        document_.accessors = root.list("accessors", [&](const Json& json) { return accessor(json); });
        root.for_each("materials",
                      [&](const Json& json) { materials_.push_back(read_material(json, materials_.size())); });
        document_.meshes = root.list("meshes", [&](const Json& json) {
            return MeshEntry{json.list("primitives", [&](const Json& item) { return primitive(item); }),
                             read_weights(json)};
        });
        document_.cameras = root.list("cameras", read_camera);
        document_.nodes.resize(nodes);
        document_.node_names.resize(nodes);
        document_.skins = root.list("skins", [&](const Json& json) { return skin(json); });
        Index next = 0;
        root.for_each("nodes", [&](const Json& json) {
            if (next % 4096 == 0) progress("Reading nodes", next, nodes);
            node(json, next++);
        });
        auto scenes = root.list("scenes", [&](const Json& json) { return node_list(json, "nodes"); });
        const Index shown = root.index_if("scene", scenes.size()).value_or(0);
        if (!scenes.empty()) document_.roots = std::move(scenes[shown]);
        return std::move(document_);
    }

private:
    Range range(const Json& json) const {
        const Range range = {json["buffer"].index(document_.buffers.size()), json.whole_or("byteOffset", 0),
                             json["byteLength"].whole()};
        const std::size_t available = document_.buffers[range.buffer].length;
        if (range.offset + range.length > available) {
            fail("its range is out of bounds: it ends at byte {}, and buffer {} has {}", range.offset + range.length,
                 range.buffer, available);
        }
        return range;
    }

    BufferView view(const Json& json) const {
        BufferView view;
        view.range = range(json);
        view.length = view.range.length;
        if (const auto stride = json.find("byteStride")) view.stride = stride->whole(0, 252);
        if (const auto compressed = json.extension(meshopt_extension)) {
            const Meshopt meshopt = read_meshopt(*compressed);
            if (meshopt.count * meshopt.stride != view.length)
                fail("byteLength is not the meshopt count times byteStride");
            view.range = range(*compressed);
            view.meshopt = meshopt;
        }
        return view;
    }

    Slice slice(const Json& json, std::size_t count, std::size_t element_size, bool strided) const {
        const Slice slice = {json["bufferView"].index(document_.views.size()), json.whole_or("byteOffset", 0)};
        const BufferView& view = document_.views[slice.view];
        const std::size_t stride = strided && view.stride != 0 ? view.stride : element_size;
        if (stride < element_size)
            fail("its elements take {} bytes, more than the byteStride of {}", element_size, stride);
        const std::size_t end = slice.offset + (count - 1) * stride + element_size;
        if (end > view.length) {
            fail("its range is out of bounds: it ends at byte {}, and bufferView {} has {}", end, slice.view,
                 view.length);
        }
        return slice;
    }

    Accessor accessor(const Json& json) const {
        Accessor accessor;
        accessor.type = json["type"].choice<Type>({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"});
        accessor.component = read_component(json);
        accessor.normalized = json.flag("normalized");
        accessor.count = json["count"].whole(1);

        // Each column of a matrix is padded to four bytes.
        const auto ordinal = static_cast<std::size_t>(accessor.type);
        const std::size_t size = size_of(accessor.component);
        accessor.element_size =
            accessor.type < Type::mat2 ? (ordinal + 1) * size : (ordinal - 2) * (((ordinal - 2) * size + 3) / 4 * 4);

        if (json.find("bufferView")) accessor.data = slice(json, accessor.count, accessor.element_size, true);
        if (const auto sparse = json.find("sparse")) {
            const std::size_t count = (*sparse)["count"].whole(1, accessor.count);
            const Component component = read_component((*sparse)["indices"]);
            if (!is_unsigned(component)) fail("sparse indices must be unsigned integers");
            accessor.sparse = {count, slice((*sparse)["indices"], count, size_of(component), false),
                               slice((*sparse)["values"], count, accessor.element_size, false), component};
        }
        // A bad min or max is no error here, since it matters only where the vertices are missing.
        if (accessor.type == Type::vec3 && json.has_numbers("min", 3) && json.has_numbers("max", 3)) {
            Extent declared;
            for (const char* key : {"min", "max"}) declared.add(json.vector_or(key, glm::dvec3(0)));
            accessor.declared = declared;
        }
        return accessor;
    }

    OptionalIndex accessor_of(const Json& json, Json::Key key, Type type) const {
        const OptionalIndex index = json.index_if(key, document_.accessors.size());
        if (index && document_.accessors[*index].type != type)
            fail("accessor {} has the wrong type for {}", *index, key);
        return index;
    }

    void require_unsigned(Index accessor, Json::Key key) const {
        if (!is_unsigned(document_.accessors[accessor].component)) fail("{} must be unsigned integers", key);
    }

    // The count that all the accessors in a table of attributes share.
    std::size_t common_count(const Json& attributes) const {
        std::size_t common = 0;
        attributes.for_each_member([&](Json::Key name, const Json& json) {
            const std::size_t count = document_.accessors[json.index(document_.accessors.size())].count;
            if (common != 0 && count != common)
                fail("{:.60} has {} elements, and another attribute {}", name, count, common);
            common = count;
        });
        return common;
    }

    Primitive primitive(const Json& json) const {
        const Json attributes = json["attributes"];
        common_count(attributes);
        Geometry geometry;
        if (const auto mode = json.find("mode")) geometry.topology = static_cast<Topology>(mode->whole(0, 6));
        geometry.positions = accessor_of(attributes, "POSITION", Type::vec3);
        geometry.indices = accessor_of(json, "indices", Type::scalar);
        if (geometry.indices) require_unsigned(*geometry.indices, "indices");
        geometry.targets =
            json.list("targets", [&](const Json& item) { return accessor_of(item, "POSITION", Type::vec3); });

        std::vector<std::string> names = {"POSITION"};
        for (std::size_t set = 0; attributes.find(fmt::format("JOINTS_{}", set)); ++set) {
            if (set == max_joint_sets) fail("it has more sets of joints than the limit, {}", max_joint_sets);
            const auto joints = accessor_of(attributes, names.emplace_back(fmt::format("JOINTS_{}", set)), Type::vec4);
            const auto weights =
                accessor_of(attributes, names.emplace_back(fmt::format("WEIGHTS_{}", set)), Type::vec4);
            if (!joints || !weights) fail("it has JOINTS_{0} without WEIGHTS_{0}", set);
            geometry.joints_and_weights.emplace_back(*joints, *weights);
        }
        if (const auto draco = json.extension(draco_extension)) {
            geometry.draco_view = (*draco)["bufferView"].index(document_.views.size());
            for (const std::string& name : names) {
                if (const auto id = (*draco)["attributes"].find(name)) {
                    geometry.draco_ids[attributes[name].index(document_.accessors.size())] =
                        static_cast<std::uint32_t>(id->whole());
                }
            }
        }
        const OptionalIndex material = json.index_if("material", materials_.size());
        return {std::move(geometry), material ? materials_[*material] : default_material()};
    }

    std::vector<Index> node_list(const Json& json, Json::Key key) const {
        return json.list(key, [&](const Json& item) { return item.index(document_.nodes.size()); });
    }

    Skin skin(const Json& json) const {
        Skin skin = {node_list(json, "joints"), accessor_of(json, "inverseBindMatrices", Type::mat4)};
        if (skin.joints.empty()) fail("it has no joints");
        if (skin.inverse_bind_matrices) {
            const Accessor& matrices = document_.accessors[*skin.inverse_bind_matrices];
            if (matrices.count < skin.joints.size()) fail("it has fewer inverseBindMatrices than joints");
        }
        return skin;
    }

    void node(const Json& json, Index index) {
        Node& node = document_.nodes[index];
        node.transform = read_transform(json);
        node.mesh = json.index_if("mesh", document_.meshes.size());
        node.skin = json.index_if("skin", document_.skins.size());
        node.camera = json.index_if("camera", document_.cameras.size());
        node.weights = read_weights(json);
        if (const auto name = json.find("name")) document_.node_names[index] = name->text();
        json.for_each("children", [&](const Json& item) {
            const Index child = item.index(document_.nodes.size());
            OptionalIndex& parent = document_.nodes[child].parent;
            if (parent == index) fail("node {} is listed twice", child);
            if (parent) fail("node {} has two parents, {} and {}", child, *parent, index);
            parent = index;
        });
        if (const auto extension = json.extension(instancing_extension)) {
            const Json attributes = (*extension)["attributes"];
            if (const std::size_t count = common_count(attributes); count != 0) {
                node.instancing = {
                    static_cast<std::uint32_t>(count), accessor_of(attributes, "TRANSLATION", Type::vec3),
                    accessor_of(attributes, "ROTATION", Type::vec4), accessor_of(attributes, "SCALE", Type::vec3)};
            }
        }
    }

    Document document_;
    std::vector<Material> materials_;
};

} // namespace

Document parse_document(std::string_view json, const Progress& progress) {
    if (json.size() > max_json_bytes) fail("its JSON is larger than the limit, {} GiB", max_json_bytes >> 30);
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    if (const auto error = parser.parse(json.data(), json.size(), false).get(root); error != simdjson::SUCCESS) {
        if (error == simdjson::MEMALLOC) throw std::bad_alloc();
        fail("this is not glTF, or its JSON is damaged or cut short{}: {}", place_of_syntax_error(json),
             simdjson::error_message(error));
    }
    return Parser().parse(Json(root, "the JSON"), progress);
}

glm::dmat4x3 compose(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
    const glm::dmat3 axes = glm::mat3_cast(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
    return {axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z, translation};
}

} // namespace frusta::tools::gltf
