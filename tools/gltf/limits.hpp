// What the reader refuses. docs/gltf.md states the same figures.
#pragma once

#include "tools/model/error.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace frusta::tools::gltf {

inline constexpr std::uint64_t max_file_bytes = std::uint64_t{4} << 30;
inline constexpr std::uint64_t max_json_bytes = std::uint64_t{2} << 30;
inline constexpr std::size_t max_entries = 10'000'000; ///< Of nodes, and of each other list.
inline constexpr std::size_t max_objects = 20'000'000;
inline constexpr std::size_t max_joint_sets = 64; ///< Of four joints each, on one vertex.

/// Keeps time and memory in proportion to the input, which a few bytes of JSON could otherwise multiply at will:
/// by a huge count with no data behind it, or by naming the same data over and over.
class Budget {
public:
    static constexpr std::uint64_t default_spare_bytes = std::uint64_t{512} << 20;
    static constexpr std::uint64_t bytes_per_input_byte = 64;

    explicit Budget(std::uint64_t spare_bytes) : allowed_(spare_bytes), for_unpacking_(4 * spare_bytes) {}

    void earn(std::uint64_t input_bytes) { allowed_ += bytes_per_input_byte * input_bytes; }

    /// Compression can shrink regular geometry to almost nothing, so what it unpacks to earns too, up to a fixed sum.
    void earn_unpacked(std::uint64_t bytes) {
        const std::uint64_t earned = std::min(16 * bytes, for_unpacking_);
        allowed_ += earned;
        for_unpacking_ -= earned;
    }

    void require(std::uint64_t count, std::uint64_t bytes_each) const {
        if (count > (allowed_ - spent_) / bytes_each) {
            fail("the geometry unpacks to more than the limit for a file of this size, {} MiB", allowed_ >> 20);
        }
    }

    /// Call it before the work.
    void spend(std::uint64_t count, std::uint64_t bytes_each) {
        require(count, bytes_each);
        spent_ += count * bytes_each;
    }

private:
    std::uint64_t allowed_, for_unpacking_;
    std::uint64_t spent_ = 0;
};

} // namespace frusta::tools::gltf
