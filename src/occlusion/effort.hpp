// How much work the drawing of one layer has done, and how much more is worth doing. docs/architecture.md has the idea.
#pragma once

#include <algorithm>
#include <cstddef>

namespace frusta::detail {

// Roughly the work of drawing a piece of a mesh.
inline double work_of_drawing(std::size_t leaves) {
    return static_cast<double>(32 + 4 * std::min<std::size_t>(leaves, 500));
}

class Effort {
public:
    Effort(std::size_t budget, std::size_t objects) : budget_(budget), slope_(0.4 / static_cast<double>(objects)) {}

    void spend(std::size_t units) { work_ += units; }
    std::size_t work() const { return work_; }
    bool over_budget() const { return work_ > budget_; }

    // How many cells a unit of work has to cover. It rises as work is done, and more slowly in a world with more
    // objects. It does not depend on the budget, so a lower budget draws a part of what a higher one does.
    double price() const { return std::clamp(slope_ * static_cast<double>(work_), 0.25, 1.8); }

private:
    std::size_t work_ = 0, budget_;
    double slope_;
};

} // namespace frusta::detail
