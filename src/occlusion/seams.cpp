#include "occlusion/seams.hpp"

#include "occlusion/hash.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace frusta::detail {
namespace {

constexpr std::uint16_t none = UINT16_MAX;
// A hash table gives up after so many slots, so that no input makes it slow.
constexpr std::size_t longest_search = 32;

} // namespace

void Seams::clear() {
    edges_.clear();
    footprints_.clear();
    sheets_.clear();
}

void Seams::add(const EdgeBatch& edges, bool reversed, bool all_open) {
    for (std::size_t i = 0; i < edges.size; ++i) {
        const auto [from, to, is_open] = edges[i];
        edges_.append({reversed ? to : from, reversed ? from : to, is_open || all_open});
    }
}

void Seams::finish(std::span<const Footprint> footprints, double error, Rasterizer& rasterizer, Effort& effort) {
    const std::uint32_t first_edge = sheets_.empty() ? 0 : sheets_.back().first_edge + sheets_.back().edge_count;
    const bool fits = edges_.complete() && !sheets_.full() && footprints.size() <= footprints_.room();
    if (!fits || effort.over_budget()) return edges_.shorten_to(first_edge);
    if (sheets_.empty()) corners_.fill({none, none});
    sheets_.append({first_edge, static_cast<std::uint32_t>(edges_.size()) - first_edge,
                    static_cast<std::uint32_t>(footprints_.size()), static_cast<std::uint32_t>(footprints.size()),
                    error});
    footprints_.append_all(footprints);

    const Group group = meet_neighbours(static_cast<std::uint16_t>(sheets_.size() - 1));
    if (group.size() == 1) return;
    for (const std::uint16_t member : group) effort.spend(sheets_[member].edge_count);
    if (!cancel_shared_edges(group)) return;
    joined_footprints_.clear();
    for (const std::uint16_t member : group) {
        const Record& sheet = sheets_[member];
        for (std::uint32_t i = sheet.first_edge, end = i + sheet.edge_count; i < end;
             rasterizer.add(batch_, false, sheet.error))
            for (batch_.size = 0; i < end && batch_.size < EdgeBatch::capacity; ++i)
                if (!cancelled_[i]) batch_.append(edges_[i]);
        joined_footprints_.append_all({&footprints_[sheet.first_footprint], sheet.footprint_count});
    }
    rasterizer.finish(joined_footprints_);
}

// Returns the sheet and those that share a vertex with it. All that meet at a vertex are needed to cover it.
Seams::Group Seams::meet_neighbours(std::uint16_t sheet) {
    Group group;
    group.append(sheet);
    for (const Edge& edge : edges_of(sheets_[sheet])) {
        if (!edge.is_open) continue;
        const std::size_t hash = hash_of(edge.from);
        const Corner own = {static_cast<std::uint16_t>(hash >> 16), sheet};
        for (std::size_t step = 0; step < longest_search; ++step) {
            Corner& corner = corners_[(hash + step) % corners_.size()];
            if (corner.sheet == none) {
                corner = own;
                break;
            }
            if (corner.hash == own.hash && std::ranges::count(group, corner.sheet) == 0) group.append(corner.sheet);
        }
    }
    return group;
}

// Returns whether the newest sheet shares any edge.
bool Seams::cancel_shared_edges(const Group& group) {
    std::size_t count = 0;
    for (const std::uint16_t member : group) count += sheets_[member].edge_count;
    const std::span table = std::span(unpaired_).first(std::bit_ceil(2 * count));
    std::ranges::fill(table, none);
    bool any = false;
    for (const std::uint16_t member : group) {
        const Record& sheet = sheets_[member];
        for (std::uint32_t i = sheet.first_edge; i < sheet.first_edge + sheet.edge_count; ++i) {
            cancelled_[i] = false;
            const Edge& edge = edges_[i];
            for (std::size_t step = 0, hash = hash_of(edge.from + edge.to); step < longest_search && edge.is_open;
                 ++step) {
                std::uint16_t& other = table[(hash + step) & (table.size() - 1)];
                if (other == none) {
                    other = static_cast<std::uint16_t>(i);
                    break;
                }
                if (cancelled_[other] || edges_[other].from != edge.to || edges_[other].to != edge.from) continue;
                cancelled_[i] = cancelled_[other] = true;
                any |= other >= sheets_.back().first_edge;
                break;
            }
        }
    }
    return any;
}

} // namespace frusta::detail
