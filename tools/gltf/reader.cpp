#include "tools/gltf/reader.hpp"

#include "tools/gltf/animator.hpp"
#include "tools/gltf/cameras.hpp"
#include "tools/gltf/draco.hpp"
#include "tools/gltf/hierarchy.hpp"
#include "tools/gltf/objects.hpp"
#include "tools/gltf/other_formats.hpp"

namespace frusta::tools::gltf {

Model read(const Blob& file, const ReadOptions& options) {
    Budget budget(options.spare_bytes);
    budget.earn(file.bytes().size());
    const Container container = open_container(file.bytes());
    Document document = parse_document(container.json, options.animations, options.progress);
    const std::vector<Index> order = link_nodes(document, budget);
    Animator animator(document, options.animations ? std::span(order) : std::span<const Index>());
    for (const Index node : order) make_global(document, node);
    Buffers buffers(std::move(document.buffers), container.binary, options.folders, budget, options.progress);
    Storage storage(document, buffers, budget);
    allow_for_draco(document, storage, budget);

    Model model;
    MadeObjects made = make_objects(document, storage, budget, options, model);
    std::vector<OptionalIndex> cameras = add_cameras(document, model);
    model.node_names = std::move(document.node_names);
    if (!document.roots) model.notes.emplace_back("the file has no scene, so it has no objects");
    for (const Animation& animation : document.animations) model.clips.push_back(animation.clip);
    if (!options.animations || model.clips.empty()) return model;

    animator.read_tracks(document, storage, budget, model);
    animator.take(std::move(document), std::move(made.poser), std::move(made.movers), std::move(cameras), model);
    model.animate = std::move(animator);
    return model;
}

Model read_file(const std::filesystem::path& path, ReadOptions options) {
    namespace fs = std::filesystem;
    return within([&] { return path.string(); },
                  [&] {
                      const Blob file(path);
                      refuse_other_formats(file.bytes(), path);
                      options.folders.base = fs::absolute(path).parent_path();
                      for (const fs::path& folder : {options.folders.base, fs::current_path()})
                          options.folders.allowed.push_back(fs::canonical(folder));
                      return read(file, options);
                  });
}

} // namespace frusta::tools::gltf
