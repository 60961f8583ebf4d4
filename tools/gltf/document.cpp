#include "tools/gltf/document.hpp"

#include "tools/gltf/cameras.hpp"
#include "tools/gltf/channels.hpp"
#include "tools/gltf/extensions.hpp"
#include "tools/gltf/json.hpp"
#include "tools/gltf/material.hpp"
#include "tools/gltf/other_formats.hpp"
#include "tools/gltf/syntax.hpp"

#include <glm/gtc/quaternion.hpp>

namespace frusta::tools::gltf {
namespace {

void check_version(const Json& root) {
    const auto asset = root.find("asset");
    if (!asset) fail("this is JSON but not glTF: it has no asset");
    const std::string version = (*asset)["version"].spelled();
    if (version.starts_with('1')) refuse_version_1();
    if (version != "2" && !version.starts_with("2.")) fail("this is glTF {:.20}, and frusta reads 2.0", version);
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
    if (const auto meshopt = meshopt_of(json)) buffer.fallback = meshopt->flag("fallback");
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
        meshopt.filter = filter->choice<Meshopt::Filter>({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"});
    }
    const bool fits = meshopt.mode != attributes     ? (stride == 2 || stride == 4) && meshopt.filter == none
                      : meshopt.filter == octahedral ? stride == 4 || stride == 8
                      : meshopt.filter == quaternion ? stride == 8
                                                     : stride % 4 == 0;
    if (!fits) fail("the meshopt mode, filter and byteStride {} do not go together", stride);
    if (meshopt.mode == triangles && meshopt.count % 3 != 0) fail("the meshopt count is not a multiple of 3");
    return meshopt;
}

// Like a viewer, it ignores the last row.
glm::dmat4x3 read_matrix(const Json& json) {
    glm::dmat4 matrix;
    json.numbers(&matrix[0].x, 16);
    return glm::dmat4x3(matrix);
}

Trs decompose(const glm::dmat4x3& m) {
    glm::dvec3 scale = {glm::length(m[0]), glm::length(m[1]), glm::length(m[2])};
    if (glm::determinant(glm::dmat3(m)) < 0) scale.x = -scale.x;
    const glm::dquat turn = glm::quat_cast(glm::dmat3(m[0] / scale.x, m[1] / scale.y, m[2] / scale.z));
    return {m[3], {turn.x, turn.y, turn.z, turn.w}, scale};
}

// Reads each list after those that it refers to.
class Parser {
public:
    Document parse(const Json& root, bool channels, const Progress& progress) && {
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
                             read_weights(json), std::string(json.name())};
        });
        document_.cameras = root.list("cameras", read_camera);
        document_.nodes.resize(nodes);
        document_.node_names.resize(nodes);
        document_.skins = root.list("skins", [&](const Json& json) { return skin(json); });
        read_animations(root, channels, document_);
        if (const auto center = root.extension(center_extension))
            document_.center = center->vector_or("center", glm::dvec3(0));
        Index next = 0;
        root.for_each("nodes", [&](const Json& json) {
            if (next % 4096 == 0) progress("Reading nodes", next, nodes);
            node(json, next++);
        });
        auto scenes = root.list("scenes", [&](const Json& json) { return node_list(json, "nodes"); });
        if (!scenes.empty()) document_.roots = std::move(scenes[root.index_if("scene", scenes.size()).value_or(0)]);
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
        if (const auto compressed = meshopt_of(json)) {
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
        const std::size_t end = count == 0 ? 0 : slice.offset + (count - 1) * stride + element_size;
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
        accessor.count = json["count"].whole();

        // Each column of a matrix is padded to four bytes.
        const auto ordinal = static_cast<std::size_t>(accessor.type);
        const std::size_t size = size_of(accessor.component);
        accessor.element_size =
            accessor.type < Type::mat2 ? (ordinal + 1) * size : (ordinal - 2) * (((ordinal - 2) * size + 3) / 4 * 4);

        if (json.find("bufferView")) accessor.data = slice(json, accessor.count, accessor.element_size, true);
        if (const auto sparse = json.find("sparse")) {
            const std::size_t count = (*sparse)["count"].whole(0, accessor.count);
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

    // The count that all the accessors in a table of attributes share, if it has any.
    std::optional<std::size_t> common_count(const Json& attributes) const {
        std::optional<std::size_t> common;
        attributes.for_each_member([&](Json::Key name, const Json& json) {
            const std::size_t count = document_.accessors[json.index(document_.accessors.size())].count;
            if (common && count != *common)
                fail("{:.60} has {} elements, and another attribute {}", name, count, *common);
            common = count;
        });
        return common;
    }

    Primitive primitive(const Json& json) const {
        const Json attributes = json["attributes"];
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
            if (joints && weights) geometry.joints_and_weights.emplace_back(*joints, *weights);
        }
        if (json.extension(splat_extension)) {
            geometry.splats = true;
            geometry.splat_scales = accessor_of(attributes, "KHR_gaussian_splatting:SCALE", Type::vec3);
            geometry.splat_rotations = accessor_of(attributes, "KHR_gaussian_splatting:ROTATION", Type::vec4);
        }
        if (const auto draco = json.extension(draco_extension)) {
            geometry.draco_view = (*draco)["bufferView"].index(document_.views.size());
            for (const std::string& name : names) {
                if (const auto id = (*draco)["attributes"].find(name); id && attributes.find(name)) {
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
        if (skin.inverse_bind_matrices) {
            const Accessor& matrices = document_.accessors[*skin.inverse_bind_matrices];
            if (matrices.count < skin.joints.size()) fail("it has fewer inverseBindMatrices than joints");
        }
        return skin;
    }

    // There may be millions, so each is gone through once.
    void node(const Json& json, Index index) {
        Node& node = document_.nodes[index];
        Trs trs;
        bool has_matrix = false;
        std::string_view name;
        json.for_each_member([&](Json::Key key, const Json& value) {
            if (key == "name") name = value.text_or_nothing();
            if (key == "mesh") node.mesh = value.index(document_.meshes.size());
            if (key == "skin") node.skin = value.index(document_.skins.size());
            if (key == "camera") node.camera = value.index(document_.cameras.size());
            if (key == "children") node.children = node_list(json, key);
            if (key == "weights") node.weights = read_weights(json);
            if (key == "translation") value.numbers(&trs.translation.x, 3);
            if (key == "rotation") value.numbers(&trs.rotation.x, 4);
            if (key == "scale") value.numbers(&trs.scale.x, 3);
            if (key == "matrix") node.transform = read_matrix(value);
            if (key == "extensions") node_extensions(value, node);
            has_matrix = has_matrix || key == "matrix";
        });
        node.number = index;
        if (!has_matrix) node.transform = trs.matrix();
        if (node.moves) document_.at_rest[index] = has_matrix ? decompose(node.transform) : trs;
        if (node.camera) document_.camera_nodes.push_back(index);
        document_.node_names[index] = name.empty() && node.mesh ? document_.meshes[*node.mesh].name : name;
    }

    void node_extensions(const Json& extensions, Node& node) {
        if (const auto visibility = extensions.find(visibility_extension))
            node.visible = visibility->flag("visible", true) || node.blinks;
        const auto instancing = extensions.find(instancing_extension);
        if (!instancing) return;
        const Json attributes = (*instancing)["attributes"];
        if (const auto count = common_count(attributes)) {
            node.instancing = static_cast<Index>(document_.instancings.size());
            document_.instancings.push_back(
                {static_cast<std::uint32_t>(*count), accessor_of(attributes, "TRANSLATION", Type::vec3),
                 accessor_of(attributes, "ROTATION", Type::vec4), accessor_of(attributes, "SCALE", Type::vec3)});
        }
    }

    Document document_;
    std::vector<Material> materials_;
};

} // namespace

Document parse_document(std::string_view json, bool channels, const Progress& progress) {
    simdjson::dom::parser parser;
    return Parser().parse(Json(parse_json(json, parser), "the JSON"), channels, progress);
}

glm::dmat4x3 Trs::matrix() const {
    const glm::dmat3 axes = glm::mat3_cast(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
    return {axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z, translation};
}

} // namespace frusta::tools::gltf
