#pragma once

#include "tools/gltf/storage.hpp"

#include <map>
#include <memory>
#include <vector>

namespace frusta::tools::gltf {

/// A channel with its keyframes.
class Track {
public:
    using Numbers = std::shared_ptr<const std::vector<float>>;

    /// `known` holds the accessors that other tracks have read. Throws an Error if the keyframes are missing or broken.
    Track(const Channel& channel, const Document& document, Storage& storage, Budget& budget,
          std::map<Index, Numbers>& known);

    Index node() const { return channel_.node; }
    double seconds() const { return times_->back(); }

    /// Sets what the channel animates. An absent `trs` starts at rest. Before the first keyframe and after the last,
    /// that one holds.
    void apply(double time, std::optional<Trs>& trs, std::vector<double>& morph_weights) const;

private:
    void sample(double time, double* out) const;

    Channel channel_;
    std::optional<Trs> at_rest_; // where it moves its node
    Numbers times_, values_;
    std::size_t width_ = 0; // the numbers in one value
};

} // namespace frusta::tools::gltf
