#include "tools/gltf/objects.hpp"

#include "tools/gltf/meshes.hpp"

namespace frusta::tools::gltf {
namespace {

const glm::dmat4x3 identity(1);

std::size_t count_objects(const Document& document) {
    std::size_t objects = 0;
    for (const Node& node : document.nodes) {
        if (const OptionalIndex mesh = node.drawn_mesh())
            objects += document.meshes[*mesh].primitives.size() * document.instancing_of(node).count;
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
        Trs trs;
        if (translations_) trs.translation = translations_->vector<3>(i);
        if (rotations_) trs.rotation = rotations_->vector<4>(i);
        if (scales_) trs.scale = scales_->vector<3>(i);
        return trs.matrix();
    }

private:
    bool missing_ = false;
    std::optional<Values> translations_, rotations_, scales_;
};

class ObjectMaker {
public:
    ObjectMaker(const Document& document, Storage& storage, Budget& budget, const ReadOptions& options, Model& model)
        : document_(document), storage_(storage), budget_(budget), progress_(options.progress), model_(model),
          total_(paid_objects()), placement_(model, total_, options.spare_reads),
          meshes_(document, storage, budget, made_.poser, model.meshes) {}

    MadeObjects make() && {
        for (Index index = 0; index < document_.nodes.size(); ++index) {
            if (const OptionalIndex mesh = document_.nodes[index].drawn_mesh()) add_node(index, *mesh);
        }
        placement_.finish();
        note(declared_, "bounds", "are the declared min and max");
        note(unknown_, "places", "are unknown, and they are kept");
        return std::move(made_);
    }

private:
    std::size_t paid_objects() const {
        const std::size_t total = count_objects(document_);
        // Unpacking them earns what their objects cost.
        for (std::size_t i = 0; !document_.instancings.empty() && i < document_.nodes.size(); ++i) {
            const Node& node = document_.nodes[i];
            if (node.drawn_mesh()) const Instances unpacked(document_.instancing_of(node), storage_);
        }
        budget_.spend(total, Placement::bytes_per_object);
        return total;
    }

    void note(std::size_t objects, const char* what, const char* outcome) {
        if (objects == 0) return;
        model_.notes.push_back(fmt::format("{}, so the {} of {} of the {} objects {}", storage_.why_missing(), what,
                                           objects, total_, outcome));
    }

    std::uint32_t add_pose(const Node& node, const Mesh& mesh) {
        if (!mesh.deforms()) return no_pose;
        budget_.spend(1, 2 * sizeof(Pose) + sizeof(glm::mat4) * mesh.skinning.joints);
        made_.poser.pose(document_, node, mesh, model_.poses.emplace_back());
        return static_cast<std::uint32_t>(model_.poses.size() - 1);
    }

    bool may_change(const Node& node, const Mesh& mesh) const {
        if (node.morphs && !mesh.targets.empty()) return true;
        if (!mesh.is_skinned() || !node.skin) return node.moves;
        return std::ranges::any_of(std::span(document_.skins[*node.skin].joints).first(mesh.skinning.joints),
                                   [this](Index joint) { return document_.nodes[joint].moves; });
    }

    void add_node(Index index, Index entry) {
        const Node& node = document_.nodes[index];
        const std::vector<MeshMaker::Made>& made = meshes_.make(node, entry);
        const Instancing instancing = document_.instancing_of(node);
        const Instances instances(instancing, storage_);
        for (Index primitive = 0; primitive < made.size(); ++primitive) {
            const Mesh& mesh = model_.meshes[made[primitive].mesh];
            Object object = {
                made[primitive].mesh, document_.meshes[entry].primitives[primitive].material, node.number, primitive, 0,
                add_pose(node, mesh)};
            // What a clip may take away must hide nothing.
            if (node.blinks)
                object.material.opacity = std::min<std::uint8_t>(object.material.opacity, Material::opaque - 1);
            const glm::dmat4x3& world = mesh.is_skinned() ? identity : node.transform;
            const bool changes = may_change(node, mesh);
            if (changes) budget_.spend(instancing.count, sizeof(Animator::Mover));
            for (; object.instance < instancing.count; ++object.instance) {
                const auto number = static_cast<Index>(model_.objects.size());
                if (number % 16 == 0) progress_("Finding bounds", number, total_);
                const glm::dmat4x3& instance = node.instancing ? instances.transform(object.instance) : identity;
                placement_.add(object, node.instancing ? world * glm::dmat4(instance) : world);
                if (changes) made_.movers.push_back({number, index, instance});
            }
            if (instances.missing() || made[primitive].source == MeshMaker::Source::unknown) {
                unknown_ += instancing.count;
            } else if (made[primitive].source == MeshMaker::Source::declared) {
                declared_ += instancing.count;
            }
        }
    }

    const Document& document_;
    Storage& storage_;
    Budget& budget_;
    const Progress& progress_;
    Model& model_;
    std::size_t total_, declared_ = 0, unknown_ = 0;
    MadeObjects made_;
    Placement placement_;
    MeshMaker meshes_;
};

} // namespace

MadeObjects make_objects(const Document& document, Storage& storage, Budget& budget, const ReadOptions& options,
                         Model& model) {
    return ObjectMaker(document, storage, budget, options, model).make();
}

} // namespace frusta::tools::gltf
