#include "tools/gltf/track.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace frusta::tools::gltf {
namespace {

Track::Numbers read_numbers(Index index, const Document& document, Storage& storage, Budget& budget) {
    const std::optional<Values> values = storage.accessor(index);
    if (!values) fail("{}", storage.why_missing());
    const Type type = document.accessors[index].type;
    if (type > Type::vec4) fail("accessor {} has the wrong type for keyframes", index);
    const int parts = static_cast<int>(type) + 1;
    budget.spend(values->count, parts * sizeof(float));
    std::vector<float> numbers;
    numbers.reserve(values->count * parts);
    for (std::size_t i = 0; i < values->count; ++i) {
        for (int part = 0; part < parts; ++part) numbers.push_back(static_cast<float>(values->vector<1>(i, part).x));
    }
    return std::make_shared<const std::vector<float>>(std::move(numbers));
}

} // namespace

Track::Track(const Channel& channel, const Document& document, Storage& storage, Budget& budget,
             std::map<Index, Numbers>& known)
    : channel_(channel) {
    const auto numbers = [&](Index accessor) {
        if (!known[accessor]) known[accessor] = read_numbers(accessor, document, storage, budget);
        return known[accessor];
    };
    if (channel.path < Channel::Path::weights) at_rest_ = document.at_rest.at(channel.node);
    times_ = numbers(channel.times);
    values_ = numbers(channel.values);
    if (times_->empty() || !std::isfinite(seconds())) fail("accessor {} holds no times", channel.times);
    const std::size_t count = times_->size() * (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1);
    width_ = channel.path == Channel::Path::rotation ? 4
             : channel.path < Channel::Path::weights ? 3
                                                     : values_->size() / count;
    if (values_->size() < count * width_) fail("accessor {} has too few values for its times", channel.values);
}

void Track::sample(double time, double* out) const {
    using enum Channel::Interpolation;
    const std::vector<float>& times = *times_;
    const auto later = static_cast<std::size_t>(
        std::partition_point(times.begin(), times.end(), [time](float key) { return key <= time; }) - times.begin());
    const std::size_t from = std::max<std::size_t>(later, 1) - 1;
    const std::size_t to = std::min(later, times.size() - 1);
    const double length = times[to] - times[from];
    const double t = length > 0 && channel_.interpolation != step ? (time - times[from]) / length : 0;

    // A cubic keyframe is three values: a tangent in, the point and a tangent out.
    const std::size_t stride = channel_.interpolation == cubic ? 3 * width_ : width_;
    const float* const a = values_->data() + from * stride;
    const float* const b = values_->data() + to * stride;
    if (channel_.interpolation == cubic) {
        for (std::size_t i = 0; i < width_; ++i) {
            out[i] = std::lerp(double{a[width_ + i]}, double{b[width_ + i]}, t * t * (3 - 2 * t)) +
                     length * t * (1 - t) * ((1 - t) * a[2 * width_ + i] - t * b[i]);
        }
    } else if (channel_.path == Channel::Path::rotation) {
        const glm::dquat turn = glm::slerp(glm::dquat(a[3], a[0], a[1], a[2]), glm::dquat(b[3], b[0], b[1], b[2]), t);
        std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, out);
    } else {
        for (std::size_t i = 0; i < width_; ++i) out[i] = std::lerp(double{a[i]}, double{b[i]}, t);
    }
}

void Track::apply(double time, std::optional<Trs>& trs, std::vector<double>& morph_weights) const {
    using enum Channel::Path;
    if (channel_.path == weights) {
        morph_weights.resize(width_);
        sample(time, morph_weights.data());
    }
    if (!at_rest_) return;
    Trs& own = trs ? *trs : trs.emplace(*at_rest_);
    sample(time, channel_.path == translation ? &own.translation.x
                 : channel_.path == scale     ? &own.scale.x
                                              : &own.rotation.x);
    if (channel_.path == rotation && channel_.interpolation == Channel::Interpolation::cubic)
        own.rotation = glm::normalize(own.rotation);
}

} // namespace frusta::tools::gltf
