#include "tools/gltf/draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <set>

namespace frusta::tools::gltf {
namespace {

constexpr std::uint64_t bytes_per_draco_element = 32;

draco::DecoderBuffer draco_buffer(Bytes bytes) {
    draco::DecoderBuffer buffer;
    buffer.Init(as_text(bytes).data(), bytes.size());
    return buffer;
}

// Draco allocates whatever its header asks for, so the faces and points there are paid for first.
std::uint64_t elements_in_header(Bytes bytes) {
    draco::DecoderBuffer buffer = draco_buffer(bytes);
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) fail("its Draco data has no valid header");
    if (header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 || header.version_minor != 2) {
        fail("its Draco data is not a triangle mesh of bit stream version 2.2, as glTF requires");
    }
    buffer.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
    draco::GeometryMetadata metadata;
    std::uint8_t traversal = 0;
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    const bool whole = ((header.flags & METADATA_FLAG_MASK) == 0 ||
                        draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) &&
                       (header.encoder_method != draco::MESH_EDGEBREAKER_ENCODING || buffer.Decode(&traversal)) &&
                       draco::DecodeVarint(&first, &buffer) && draco::DecodeVarint(&second, &buffer);
    if (!whole) fail("its Draco data is cut short");
    return std::uint64_t{first} + second;
}

Component component_of(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return Component::int8;
    case draco::DT_UINT8: return Component::uint8;
    case draco::DT_INT16: return Component::int16;
    case draco::DT_UINT16: return Component::uint16;
    case draco::DT_INT32: return Component::int32;
    case draco::DT_UINT32: return Component::uint32;
    case draco::DT_FLOAT32: return Component::float32;
    default: fail("its Draco data has a component type that glTF lacks");
    }
}

} // namespace

void allow_for_draco(const Document& document, Storage& storage, Budget& budget) {
    std::vector<bool> is_used(document.meshes.size());
    for (const Node& node : document.nodes) {
        if (const OptionalIndex mesh = node.drawn_mesh()) is_used[*mesh] = true;
    }
    std::set<Index> views;
    for (std::size_t mesh = 0; mesh < is_used.size(); ++mesh) {
        if (!is_used[mesh]) continue;
        for (const Primitive& primitive : document.meshes[mesh].primitives) {
            if (primitive.geometry.draco_view) views.insert(*primitive.geometry.draco_view);
        }
    }
    std::uint64_t elements = 0;
    for (const Index view : views) {
        if (const std::optional<Bytes> bytes = storage.view(view))
            elements += within([&] { return fmt::format("bufferViews[{}]", view); },
                               [&] { return elements_in_header(*bytes); });
    }
    budget.earn_unpacked(8 * elements);
    budget.require(elements, 2 * bytes_per_draco_element);
}

DracoMesh decode_draco(Bytes bytes, const Geometry& geometry, const Document& document, Budget& budget) {
    draco::DecoderBuffer buffer = draco_buffer(bytes);
    budget.spend(bytes.size(), 1);
    budget.spend(elements_in_header(bytes), bytes_per_draco_element);
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) fail("its Draco data is damaged: {}", decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();

    DracoMesh result;
    const std::size_t corners = std::size_t{3} * mesh.num_faces();
    unsigned char* const indices = result.memory.emplace_back(corners * sizeof(std::uint32_t)).data();
    for (std::size_t corner = 0; corner < corners; ++corner) {
        const std::uint32_t point =
            mesh.face(draco::FaceIndex(static_cast<std::uint32_t>(corner / 3)))[corner % 3].value();
        std::memcpy(indices + corner * sizeof point, &point, sizeof point);
    }
    result.indices = {indices, corners, sizeof(std::uint32_t), Component::uint32};

    for (const auto& [index, id] : geometry.draco_ids) {
        const Accessor& accessor = document.accessors[index];
        const draco::PointAttribute* const attribute = mesh.GetAttributeByUniqueId(id);
        if (attribute == nullptr || attribute->num_components() != (accessor.type == Type::vec3 ? 3 : 4)) {
            fail("its Draco data has no attribute {} of the type of accessor {}", id, index);
        }
        const Component component = component_of(attribute->data_type());
        const std::size_t size = size_of(component) * attribute->num_components();
        budget.spend(mesh.num_points(), size);
        unsigned char* const values = result.memory.emplace_back(mesh.num_points() * size).data();
        for (draco::PointIndex i(0); i < mesh.num_points(); ++i) {
            const draco::AttributeValueIndex value = attribute->mapped_index(i);
            if (value.value() >= attribute->size()) fail("its Draco data is damaged: a point has no value");
            std::memcpy(values + i.value() * size, attribute->GetAddress(value), size);
        }
        result.attributes[index] = {values, mesh.num_points(), size, component, accessor.normalized};
    }
    return result;
}

} // namespace frusta::tools::gltf
