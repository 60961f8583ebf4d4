// Finds what to draw for an object, by its mesh and its level of detail.
layout(set = 0, binding = meshes_binding) readonly buffer Meshes { uint meshes[]; };
layout(set = 0, binding = mesh_indices_binding) readonly buffer MeshIndices { uint mesh_indices[]; };
layout(set = 0, binding = levels_binding) readonly buffer Levels { uint levels[]; };

const uint levels_of_mesh = level_count != 0u ? level_count : 1u;

uint mesh_of(uint object) {
    if (dispatch.mesh_count == 0u) return object;
    return min(mesh_indices[element(mesh_indices_binding, object)], dispatch.mesh_count - 1u);
}

// In a view that chooses none, it is the finest.
uint level_of(uint object) {
    if (level_count == 0u || frusta_rules[dispatch.view].threshold_count == 0u) return 0u;
    return min(levels[element(levels_binding, object)], level_count - 1u);
}

FrustaMesh read_mesh(uint mesh, uint level) {
    uint at = element(meshes_binding, mesh) + 3u * level;
    return FrustaMesh(meshes[at], meshes[at + 1u], int(meshes[at + 2u]));
}

FrustaMeshletRange read_meshlet_range(uint object) {
    uint at = element(meshes_binding, mesh_of(object)) + 2u * level_of(object);
    uint first = min(meshes[at], dispatch.meshlet_count);
    return FrustaMeshletRange(first, min(meshes[at + 1u], dispatch.meshlet_count - first));
}

// VkDrawIndexedIndirectCommand.
struct Draw {
    uint index_count, instance_count, first_index;
    int vertex_offset;
    uint first_instance;
};

Draw draw_of(FrustaMesh mesh, uint instances, uint first_instance) {
    return Draw(mesh.index_count, instances, mesh.first_index, mesh.vertex_offset, first_instance);
}
