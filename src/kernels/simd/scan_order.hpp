// The order in which a scan reads its bounds.

// Zen 3's memory delivers several streams at once a third faster than one. So in an array that is larger than the
// cache, each run takes one group from each of several places, and the groups' bits are then stored where they belong.
// Zen 5 reads one stream up to half as fast again, so processors with AVX-512 do that.
inline constexpr bool reads_in_streams = lanes < 16;
inline constexpr std::size_t stream_count = groups_in_run;
// The processor takes a while to detect a stream, so shorter ones are slower than one.
inline constexpr std::size_t least_stream_length = 256;
// Enough objects ahead for memory to answer in time.
inline constexpr std::size_t prefetch_distance = reads_in_streams ? 256 : 512;
inline constexpr std::size_t stream_prefetch_distance = 8 * group_size;

// Where the objects of one run lie.
struct RunPlaces {
    std::size_t first;
    std::size_t pitch; // from one group to the next

    // The objects of the vector at this position in the run. It prefetches those that come later.
    template <class Reader>
    HWY_INLINE From fetched(const Reader& reader, std::size_t position) const {
        const std::size_t step = reads_in_streams ? pitch : group_size;
        const std::size_t index = first + position / group_size * step + position % group_size;
        // The processor follows columns well by itself.
        if constexpr (!requires { reader.columns; })
            reader.fetch(index + (step == group_size ? prefetch_distance : stream_prefetch_distance));
        return {index};
    }

    // Calls visit(the objects of one vector, their position in the run).
    template <class Reader, class Visit>
    HWY_INLINE void for_vectors(const Reader& reader, Visit visit) const {
        for (std::size_t group = 0; group < run_size; group += group_size)
            for (std::size_t part = 0; part < group_size; part += lanes)
                visit(fetched(reader, group + part), group + part);
    }
};

class ScanOrder {
public:
    // `first` + `count` is a run's size at least.
    HWY_INLINE ScanOrder(std::size_t first, std::size_t count, bool in_streams)
        : first_(first), count_(count),
          streamed_runs_(
              reads_in_streams && in_streams && count >= stream_count * least_stream_length ? count / run_size : 0) {}

    // Sets the bits from test(places), which is called for whole runs only.
    template <class Test>
    HWY_INLINE void for_runs(Word* bits, Test test) const {
        const auto [first, count, streamed_runs] = *this;
        for (std::size_t run = 0; run * run_size < count; ++run) {
            // The last run starts early and drops the bits that it repeats.
            const std::size_t end = std::min((run + 1) * run_size, count);
            const bool streamed = run < streamed_runs;
            const Word word = test(streamed ? RunPlaces{first + run * group_size, streamed_runs * group_size}
                                            : RunPlaces{first + end - run_size, group_size});
            if (streamed) {
                FRUSTA_UNROLL
                for (std::size_t stream = 0; stream < stream_count; ++stream)
                    set_group(bits, stream * streamed_runs + run, word >> stream * group_size);
            } else {
                bits[run] = word >> ((run + 1) * run_size - end);
            }
        }
    }

private:
    std::size_t first_, count_, streamed_runs_;
};
