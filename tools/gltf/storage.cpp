#include "tools/gltf/storage.hpp"

#include <meshoptimizer.h>

#include <array>

namespace frusta::tools::gltf {
namespace {

void check_codec(const Meshopt& meshopt, Bytes stream) {
    constexpr int knows_version_1 = 230;
    if (MESHOPTIMIZER_VERSION < knows_version_1 && meshopt.mode == Meshopt::Mode::attributes && !stream.empty() &&
        stream[0] == 0xa1) {
        fail("its KHR_meshopt_compression needs meshoptimizer 0.23 or later, and this build has 0.{}; gltfpack -c "
             "writes a form that it reads",
             MESHOPTIMIZER_VERSION / 10);
    }
}

bool decompress(const Meshopt& meshopt, Bytes in, unsigned char* out) {
    using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    Decode decode = meshopt_decodeVertexBuffer;
    if (meshopt.mode == Meshopt::Mode::triangles) decode = meshopt_decodeIndexBuffer;
    if (meshopt.mode == Meshopt::Mode::indices) decode = meshopt_decodeIndexSequence;
    if (decode(out, meshopt.count, meshopt.stride, in.data(), in.size()) != 0) return false;
    switch (meshopt.filter) {
    case Meshopt::Filter::none:
    case Meshopt::Filter::color: break; // colours are never read
    case Meshopt::Filter::octahedral: meshopt_decodeFilterOct(out, meshopt.count, meshopt.stride); break;
    case Meshopt::Filter::quaternion: meshopt_decodeFilterQuat(out, meshopt.count, meshopt.stride); break;
    case Meshopt::Filter::exponential: meshopt_decodeFilterExp(out, meshopt.count, meshopt.stride); break;
    }
    return true;
}

} // namespace

std::optional<Bytes> Storage::view(Index index) {
    const BufferView& view = document_.views[index];
    const std::optional<Bytes> stored = buffers_.read(view.range);
    if (!stored || !view.meshopt) return stored;
    if (!decompressed_views_.contains(index)) {
        check_codec(*view.meshopt, *stored);
        if (unpacked_streams_.insert(stored->data()).second) budget_.earn_unpacked(view.length);
        budget_.spend(view.length, 1);
        Blob blob(view.length);
        if (!decompress(*view.meshopt, *stored, blob.data()))
            fail("the meshopt data of bufferView {} is damaged", index);
        decompressed_views_.emplace(index, std::move(blob));
    }
    return decompressed_views_.at(index).bytes();
}

std::optional<Values> Storage::accessor(Index index) {
    static constexpr std::array<unsigned char, 16 * sizeof(float)> zeros = {};
    const Accessor& accessor = document_.accessors[index];
    Values values = {zeros.data(), accessor.count, 0, accessor.component, accessor.normalized};
    if (accessor.count == 0) return values;
    if (accessor.data) {
        const std::optional<Bytes> bytes = view(accessor.data->view);
        if (!bytes) return {};
        const std::size_t stride = document_.views[accessor.data->view].stride;
        values.data = bytes->data() + accessor.data->offset;
        values.stride = stride != 0 ? stride : accessor.element_size;
    }
    return accessor.sparse ? make_dense(index, *accessor.sparse, values) : values;
}

std::optional<Values> Storage::make_dense(Index index, const Sparse& sparse, Values base) {
    const std::size_t size = document_.accessors[index].element_size;
    if (!dense_accessors_.contains(index)) {
        const std::optional<Bytes> index_bytes = view(sparse.indices.view);
        const std::optional<Bytes> replacements = view(sparse.values.view);
        if (!index_bytes || !replacements) return {};
        const Values indices = {index_bytes->data() + sparse.indices.offset, sparse.count,
                                size_of(sparse.index_component), sparse.index_component};
        budget_.spend(base.count, size);
        Blob dense(base.count * size);
        for (std::size_t i = 0; i < base.count; ++i)
            std::memcpy(dense.data() + i * size, base.data + i * base.stride, size);
        for (std::size_t i = 0; i < sparse.count; ++i) {
            const std::size_t element = indices.index(i);
            if (element >= base.count) {
                fail("sparse index {} is out of bounds in accessor {}, which has {} elements", element, index,
                     base.count);
            }
            std::memcpy(dense.data() + element * size, replacements->data() + sparse.values.offset + i * size, size);
        }
        dense_accessors_.emplace(index, std::move(dense));
    }
    base.data = dense_accessors_.at(index).data();
    base.stride = size;
    return base;
}

} // namespace frusta::tools::gltf
