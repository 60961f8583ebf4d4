#include "tools/gltf/reader.hpp"

#include "tools/gltf/meshes.hpp"
#include "tools/gltf/storage.hpp"

namespace frusta::tools::gltf {
namespace {

// Makes every node's transform global, without recursion, and returns which nodes are in the scene.
std::vector<bool> resolve_hierarchy(Document& document) {
    std::vector<Node>& nodes = document.nodes;
    std::vector<bool> in_scene(nodes.size());
    for (const Index root : document.roots.value_or(std::vector<Index>())) in_scene[root] = true;

    enum class State : std::uint8_t { local, waiting, global };
    std::vector<State> states(nodes.size(), State::local);
    std::vector<Index> waiting;
    for (Index start = 0; start < nodes.size(); ++start) {
        for (OptionalIndex at = start; at && states[*at] != State::global; at = nodes[*at].parent) {
            if (states[*at] == State::waiting) fail("node {} is its own ancestor: the hierarchy has a cycle", *at);
            states[*at] = State::waiting;
            waiting.push_back(*at);
        }
        for (; !waiting.empty(); waiting.pop_back()) {
            const Index index = waiting.back();
            Node& node = nodes[index];
            states[index] = State::global;
            if (!node.parent) continue;
            if (in_scene[index]) fail("node {} has two parents, the scene and node {}", index, *node.parent);
            in_scene[index] = in_scene[*node.parent];
            node.transform = nodes[*node.parent].transform * glm::dmat4(node.transform);
        }
    }
    return in_scene;
}

std::size_t count_objects(const Document& document, const std::vector<bool>& in_scene) {
    std::size_t objects = 0;
    for (std::size_t i = 0; i < document.nodes.size(); ++i) {
        const Node& node = document.nodes[i];
        if (!in_scene[i] || !node.mesh) continue;
        objects += document.meshes[*node.mesh].primitives.size() * (node.instancing ? node.instancing->count : 1);
        if (objects > max_objects) fail("the scene has more objects than the limit, {}", max_objects);
    }
    return objects;
}

class Instances {
public:
    Instances(const Instancing& instancing, Storage& storage) {
        const auto read = [&](OptionalIndex accessor) {
            const std::optional<Values> values = accessor ? storage.accessor(*accessor) : std::nullopt;
            missing_ = missing_ || (accessor && !values);
            return values;
        };
        translations_ = read(instancing.translations);
        rotations_ = read(instancing.rotations);
        scales_ = read(instancing.scales);
    }

    bool missing() const { return missing_; }

    glm::dmat4x3 transform(std::size_t i) const {
        if (missing_) return glm::dmat4x3(endless);
        return compose(translations_ ? translations_->vector<3>(i) : glm::dvec3(0),
                       rotations_ ? rotations_->vector<4>(i) : glm::dvec4(0, 0, 0, 1),
                       scales_ ? scales_->vector<3>(i) : glm::dvec3(1));
    }

private:
    bool missing_ = false;
    std::optional<Values> translations_, rotations_, scales_;
};

void place_objects(const Document& document, const std::vector<bool>& in_scene, Storage& storage, Budget& budget,
                   const ReadOptions& options, Model& model) {
    const std::size_t total = count_objects(document, in_scene);
    budget.spend(total, Placement::bytes_per_object);
    Placement placement(model, total, options.spare_reads);
    MeshMaker maker(document, storage, budget, model.meshes);
    std::size_t declared = 0;
    std::size_t unknown = 0;
    for (Index index = 0; index < document.nodes.size(); ++index) {
        const Node& node = document.nodes[index];
        if (!in_scene[index] || !node.mesh) continue;
        const std::vector<MeshMaker::Made>& made = maker.make(node, *node.mesh);
        const Instancing instancing = node.instancing.value_or(Instancing{1, {}, {}, {}});
        const Instances instances(instancing, storage);
        for (Index primitive = 0; primitive < made.size(); ++primitive) {
            const auto& [mesh, source, skinned] = made[primitive];
            const Material& material = document.meshes[*node.mesh].primitives[primitive].material;
            for (Index instance = 0; instance < instancing.count; ++instance) {
                if (model.objects.size() % 16 == 0) options.progress("Finding bounds", model.objects.size(), total);
                glm::dmat4x3 world = skinned ? glm::dmat4x3(1) : node.transform;
                if (node.instancing) world = world * glm::dmat4(instances.transform(instance));
                placement.add({mesh, material, index, primitive, instance}, world);
            }
            if (instances.missing() || source == MeshMaker::Source::unknown) {
                unknown += instancing.count;
            } else if (source == MeshMaker::Source::declared) {
                declared += instancing.count;
            }
        }
    }
    placement.finish();
    if (declared != 0) {
        model.notes.push_back(fmt::format("{}, so the bounds of {} of the {} objects are the declared min and max",
                                          storage.why_missing(), declared, total));
    }
    if (unknown != 0) {
        model.notes.push_back(fmt::format("{}, so the places of {} of the {} objects are unknown, and they are kept",
                                          storage.why_missing(), unknown, total));
    }
}

// A camera goes where the first node that holds it is, in the scene if there is one. A node's scale is ignored.
void place_cameras(const Document& document, const std::vector<bool>& in_scene, Model& model) {
    model.cameras.resize(document.cameras.size());
    for (const bool wanted : {true, false}) {
        for (std::size_t i = 0; i < document.nodes.size(); ++i) {
            const Node& node = document.nodes[i];
            if (in_scene[i] != wanted || !node.camera || model.cameras[*node.camera]) continue;
            Viewpoint camera = document.cameras[*node.camera];
            camera.eye = node.transform[3] - model.origin;
            camera.forward = -glm::normalize(node.transform[2]);
            camera.up = glm::normalize(node.transform[1]);
            model.cameras[*node.camera] = camera;
        }
    }
}

} // namespace

Model read(const Blob& file, const ReadOptions& options) {
    Budget budget(options.spare_bytes);
    budget.earn(file.bytes().size());
    const Container container = open_container(file.bytes());
    Document document = parse_document(container.json, options.progress);
    const std::vector<bool> in_scene = resolve_hierarchy(document);
    Buffers buffers(std::move(document.buffers), container.binary, options.folder, budget, options.progress);
    Storage storage(document, buffers, budget);

    Model model;
    place_objects(document, in_scene, storage, budget, options, model);
    place_cameras(document, in_scene, model);
    model.node_names = std::move(document.node_names);
    if (!document.roots) model.notes.emplace_back("the file has no scene, so it has no objects");
    return model;
}

Model read_file(const std::filesystem::path& path, const Progress& progress) {
    return within([&] { return path.string(); },
                  [&] {
                      const Blob file(path);
                      return read(file,
                                  {.folder = std::filesystem::absolute(path).parent_path(), .progress = progress});
                  });
}

} // namespace frusta::tools::gltf
