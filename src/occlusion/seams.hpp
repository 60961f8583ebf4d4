// Closes the cracks where occluders share edges. No sheet covers the cells that its outline touches, so sheets that
// meet are drawn once more as one, without the edges that they share.
#pragma once

#include "occlusion/rasterizer.hpp"

#include <span>

namespace frusta::detail {

class Seams {
public:
    // Forgets the sheets so far.
    void clear();

    // Edges of the sheet that is being drawn. It may meet others at those that are open.
    void add(const EdgeBatch& edges, bool reversed, bool all_open);
    // Ends that sheet, and draws it with those that it meets.
    void finish(std::span<const Footprint> footprints, double error, Rasterizer& rasterizer, Effort& effort);

private:
    struct Record {
        std::uint32_t first_edge, edge_count, first_footprint, footprint_count;
        double error;
    };
    // A vertex of a sheet. A hash stands for it, since finding a sheet in vain only costs time.
    struct Corner {
        std::uint16_t hash, sheet;
    };
    using Group = FixedList<std::uint16_t, 12>;

    static constexpr std::size_t max_edges = 8192;

    std::span<const Edge> edges_of(const Record& sheet) const {
        return {edges_.begin() + sheet.first_edge, sheet.edge_count};
    }
    Group meet_neighbours(std::uint16_t sheet);
    bool cancel_shared_edges(const Group& group);

    FixedList<Edge, max_edges> edges_;
    FixedList<Footprint, max_edges / 2> footprints_, joined_footprints_;
    FixedList<Record, max_edges / 4> sheets_;
    std::array<Corner, 2 * max_edges> corners_;         // a hash table
    std::array<std::uint16_t, 2 * max_edges> unpaired_; // another, of edges
    std::array<bool, max_edges> cancelled_;
    EdgeBatch batch_;
};

} // namespace frusta::detail
