// A k-d tree that tells which cell a new object should join. Queries never read it, so a poor choice costs only speed.
#pragma once

#include "scene/order.hpp"
#include "scene/pool.hpp"

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace frusta::detail {

class Router {
public:
    explicit Router(std::pmr::memory_resource* memory) : forks_(memory) {}

    void reserve(std::size_t cells) { reserve_gently(forks_, cells); }
    std::size_t cell_count() const { return root_ == nothing ? 0 : forks_.size() + 1; }
    void clear();

    // Divides the keys evenly among `cells` cells. `cell_for` names the cell for each group of keys.
    template <class CellFor>
    void build(std::span<Key> keys, std::size_t cells, CellFor cell_for) {
        clear();
        root_ = divide(keys, cells, cell_for);
    }

    // Sets each key's index to its cell, and returns the greatest depth.
    std::size_t route(std::span<Key> keys) const;

    // Sends what lies beyond the split from `cell` to `new_cell`.
    void split(std::uint32_t cell, Split where, std::uint32_t new_cell);
    // Gives the cell's region to its neighbour.
    void remove(std::uint32_t cell);
    void renumber(std::uint32_t cell, std::uint32_t new_number) { link_to(cell | cell_flag) = new_number | cell_flag; }

    // Gives each cell the number renumbered(cell), called in an order that keeps neighbours together.
    template <class Renumbered>
    void renumber_all(Renumbered renumbered) {
        if (root_ != nothing) renumber_under(root_, renumbered);
    }

private:
    // A link is a fork's index, or a cell's number with this flag.
    static constexpr std::uint32_t cell_flag = 0x80000000;
    static constexpr std::uint32_t nothing = 0xffffffff;

    struct Fork {
        Split split;
        std::array<std::uint32_t, 2> links;
    };

    template <class CellFor>
    std::uint32_t divide(std::span<Key> keys, std::size_t cells, CellFor& cell_for) {
        if (cells == 1) return cell_for(keys) | cell_flag;
        const std::size_t count = static_cast<std::size_t>(std::uint64_t{keys.size()} * (cells / 2) / cells);
        const Split where = split_at(keys, count);
        const std::uint32_t before = divide(keys.first(count), cells / 2, cell_for);
        const std::uint32_t after = divide(keys.subspan(count), cells - cells / 2, cell_for);
        forks_.push_back({where, {before, after}});
        return static_cast<std::uint32_t>(forks_.size() - 1);
    }

    template <class Renumbered>
    void renumber_under(std::uint32_t& link, Renumbered& renumbered) {
        if ((link & cell_flag) != 0) {
            link = renumbered(link & ~cell_flag) | cell_flag;
            return;
        }
        for (std::uint32_t& child : forks_[link].links) renumber_under(child, renumbered);
    }

    // These search, which costs little beside the rebuilding of a cell that calls for them.
    Fork* parent_of(std::uint32_t link);
    std::uint32_t& link_to(std::uint32_t link);

    std::pmr::vector<Fork> forks_;
    std::uint32_t root_ = nothing;
};

} // namespace frusta::detail
