#pragma once

#include "frusta/export.h"
#include "frusta/index_list.hpp"

#include <cstdint>
#include <memory_resource>
#include <span>

namespace frusta {

/// Tells what entered and left one view since the last frame, for streaming and for pausing animation.
class VisibilityTracker {
public:
    explicit VisibilityTracker(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : visible_(memory), next_(memory), entered_(memory), left_(memory) {}

    /// Takes this frame's indices or ids, in any order and with any repeats.
    FRUSTA_API void update(std::span<const std::uint32_t> visible);

    /// Ascending, each value once.
    const IndexList& entered() const { return entered_; }
    const IndexList& left() const { return left_; }

private:
    IndexList visible_, next_, entered_, left_;
};

} // namespace frusta
