// Notices when the caller moves objects in a steady order that is not the array's, so that the array can follow it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>

namespace frusta::detail {

class MoveOrder {
public:
    // For a move that did not follow the last one in the array. The least hashes of such jumps are a sketch of the
    // order.
    void note_jump(std::uint32_t slot) {
        const std::uint32_t hash = (slot ^ std::exchange(last_jump_, slot) * 0x9e3779b1) * 0x85ebca6b;
        std::uint32_t& least = sketch_[slot % sketch_.size()];
        least = std::min(least, hash);
        ++jumps_;
    }

    // While it is, each object that moves is put after those that were placed before it.
    bool is_following() const { return quota_ != 0; }
    bool is_placed(std::size_t position) const { return position < placed_; }
    std::size_t take_place() {
        --quota_;
        return placed_++;
    }

    void end_frame(std::size_t movers) {
        const int alike =
            std::inner_product(sketch_.begin(), sketch_.end(), last_sketch_.begin(), 0, std::plus(), std::equal_to());
        const bool goes_on = placed_ != 0 && quota_ == 0;
        const bool starts = !goes_on && pause_ == 0 && jumps_ > movers / 512 + 16 && alike >= 24;
        placed_ = goes_on ? placed_ : 0;
        // Placing costs several times as much as a jump, so it is spread over frames.
        quota_ = goes_on || starts ? movers / 8 + 1024 : 0;
        pause_ = quota_ != 0 ? frames_between_tries : std::max(pause_ - 1, 0);
        last_sketch_ = sketch_;
        sketch_.fill(UINT32_MAX);
        jumps_ = last_jump_ = 0;
    }

private:
    // Some orders cannot be followed, as when objects move twice in a frame.
    static constexpr int frames_between_tries = 60;

    std::array<std::uint32_t, 32> sketch_ = {}, last_sketch_ = {};
    std::uint32_t jumps_ = 0, last_jump_ = 0;
    std::size_t placed_ = 0, quota_ = 0;
    int pause_ = 0;
};

} // namespace frusta::detail
