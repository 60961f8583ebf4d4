// A cull's results with what drawing needs of each, and their order for instanced draws.
#pragma once

#include "frusta/export.h"
#include "frusta/status.hpp"
#include "frusta/strided.hpp"

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>

namespace frusta {

namespace detail {
struct DrawColumns;
}

enum class Order { near_to_far, far_to_near };

/// The results from `first` on that share a key and a level: one instanced draw.
struct DrawRange {
    std::uint32_t key, level, first, count;
};

/// An output of a cull. Keep it between frames: it allocates only to grow. Its spans last until the next cull, sort()
/// or group().
class FRUSTA_API DrawList {
public:
    DrawList() noexcept = default;
    explicit DrawList(std::pmr::memory_resource* memory) noexcept : memory_(memory) {}
    DrawList(DrawList&& other) noexcept;
    DrawList& operator=(DrawList&& other) noexcept;
    DrawList(const DrawList&) = delete;
    DrawList& operator=(const DrawList&) = delete;
    ~DrawList();

    std::size_t size() const { return ids().size(); }
    bool empty() const { return size() == 0; }

    /// Ids in a scene, or indices in an array. The other three run parallel to them.
    std::span<const std::uint32_t> ids() const;
    /// From the eye to the nearest point of the bound, and 0 from inside it.
    std::span<const float> distances() const;
    /// Of detail. Without `lod.levels`, they have no hysteresis. Without `lod.thresholds`, they are 0.
    std::span<const std::uint8_t> levels() const;
    /// For Frustum::cube_casters(), a bit for each face that the object falls in. Otherwise 0.
    std::span<const std::uint8_t> faces() const;

    void clear();

    /// Orders the results by distance. Those that are equally far keep their order.
    void sort(Order order = Order::near_to_far);

    /// Orders them by keys[id & id_mask], then by level and then by distance, and makes ranges(). If an id lies past
    /// the end of the keys, the status is `length_mismatch` and that object has the key 0xffffffff.
    Status group(Strided<std::uint32_t> keys, Order order = Order::near_to_far, std::uint32_t id_mask = 0xffffffff);
    /// Empty until group() is called.
    std::span<const DrawRange> ranges() const;

    /// After this, up to so many results are culled, sorted and grouped without allocating.
    void reserve(std::size_t results);

private:
    friend struct detail::DrawColumns;

    std::pmr::memory_resource* memory_ = std::pmr::get_default_resource();
    detail::DrawColumns* columns_ = nullptr; // made by the first reserve()
};

} // namespace frusta
