// Takes what a view's planes kept through its layers and stages and into the results, for arrays and scenes alike.
#pragma once

#include "cull/plan.hpp"
#include "cull/results.hpp"

#include <array>
#include <span>

namespace frusta::detail {

// Each task has its own.
class Reporter {
public:
    Reporter(const Plan& plan, Results& results, std::uint32_t task) : plan_(plan), results_(results), task_(task) {
        std::fill_n(counts_.begin(), plan.size(), 0);
    }
    Reporter(const Reporter&) = delete;
    Reporter& operator=(const Reporter&) = delete;
    ~Reporter() { results_.end_task(task_, counts_, all_fitted_); }

    const Plan& plan() const { return plan_; }
    bool reads_bounds(std::size_t view) const { return plan_[view].reads_bounds() || fills_draw_lists(); }

    // Takes a bit for each object from `first` on that passed the planes. It may change the bits. With
    // `untouched`, the stages are known to have nothing to do.
    void report(std::size_t view, const Objects& objects, std::size_t first, std::span<Word> bits,
                bool untouched = false);

    // For objects that the caller has written to the output itself.
    void count(std::size_t view, std::size_t kept) {
        counts_[view] += static_cast<std::uint32_t>(kept);
        described_ = 0;
    }

private:
    // The stages run faster on long lists, but those are on the stack.
    static constexpr std::size_t longest_list = 14 * run_size;

    bool fills_draw_lists() const { return results_.output().form == Output::Form::draw_lists; }
    std::span<std::uint32_t> room(std::size_t view) const { return after(results_.room(task_, view), counts_[view]); }
    // Returns those of the chosen objects that the stages keep, and gives them their levels of detail.
    Word filter_run(std::size_t view, const Objects& objects, const FilterInput& input, Word chosen);
    void describe(std::size_t view, Filter& filter, Word kept, const RunLevels& levels, const RunLevels& faces);
    void report_in_lists(std::size_t view, const Objects& objects, std::size_t first, std::span<const Word> bits,
                         bool filter);
    void report_by_list(std::size_t view, const Objects& objects, std::size_t first, std::span<const Word> bits,
                        bool filter);
    std::size_t filter_list(std::size_t view, const Objects& objects, std::span<std::uint32_t> list);
    void append(std::size_t view, std::span<const std::uint32_t> kept);

    const Plan& plan_;
    Results& results_;
    std::uint32_t task_;
    bool all_fitted_ = true;
    std::size_t described_ = 0; // results in a draw list that still wait for their ids
    BevelCache bevels_;
    std::array<std::uint32_t, max_views> counts_;
};

// Calls cull(reporter, task) for each task.
template <class Cull>
CullResult run_tasks(Views views, const Output& output, std::span<const std::uint32_t> starts, Room room,
                     const ParallelFor& parallel, Cull cull) {
    const Plan plan(views);
    Results results(output, views.size(), starts, room);
    do {
        parallel.for_each(static_cast<std::uint32_t>(starts.size() - 1), [&](std::uint32_t task) {
            Reporter reporter(plan, results, task);
            cull(reporter, task);
        });
    } while (results.grow());
    CullResult result = results.finish();
    // Objects that are missing matter more than a rule that kept too many.
    if (result.status == Status::ok) result.status = plan.status(output.form == Output::Form::draw_lists);
    return result;
}

} // namespace frusta::detail
