// The decoding kernels of one instruction set.
#include "simd/decode_kernels.hpp"

#include "simd/decode_accuracy.hpp"
#include "simd/decode_rows.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {
namespace {

template <class S>
STRIPEHMM_INLINE S reversed(S x) {
  return x.map([](auto part) { return flip<V - 1>(part); });
}

/// In place of optimal accuracy, for a caller who wants the posteriors alone.
struct PlainPosteriors {
  std::size_t Q;

  template <class Source>
  STRIPEHMM_INLINE void step(std::size_t, ResiduePosterior, Source posterior, float* out) const {
    for (std::size_t q = 0; q < Q; ++q, out += 2 * V) {
      const Posterior p = posterior(q);
      p.m.store_aligned(out);
      p.i.store_aligned(out + V);
    }
  }
  void save() const {}
};

template <class S, bool scored_inserts>
struct Kernels {
  using Rows = DecodeRows<S, scored_inserts>;

  /// Viterbi and sampled paths are read from these arithmetics alone.
  static constexpr bool traces_paths = std::is_same_v<S, Scaled<Floats>> ||
                                       std::is_same_v<S, Log<Doubles>> ||
                                       std::is_same_v<S, Best<Doubles>>;

  static void start(const Pass& pass) { Rows::start(pass); }

  template <Keep keep>
  static void run_keeping(const Pass& pass, std::size_t done, std::size_t last, S* kept) {
    constexpr std::size_t parts = keep == Keep::nothing ? 0 : keep == Keep::backward_cells ? 2 : 3;
    Rows rows = Rows::of(pass);
    const std::size_t Q = pass.tables.steps;
    const Stored<S>* const row = rows.row();
    [[maybe_unused]] const auto* const units = reinterpret_cast<const Floats*>(pass.cell_units);
    for (std::size_t p = done + 1; p <= last; ++p) {
      S* const cells = kept + parts * Q * (keep == Keep::last_row ? p - done - 1 : last - p);
      rows.step(p, [&]([[maybe_unused]] std::size_t q, [[maybe_unused]] const Cell<S>& cell) {
        if constexpr (keep == Keep::backward_cells) {
          S* const out = cells + parts * (Q - 1 - q);
          const auto in_units = [&](S x, [[maybe_unused]] std::size_t n) {
            if constexpr (S::scaled) x = x * S{convert<typename S::Real>(units[out - cells + n])};
            return x;
          };
          out[0] = in_units(reversed(cell.to_match), 0);
          out[1] = in_units(reversed(cell.to_insert), 1);
        } else if constexpr (keep != Keep::nothing) {
          constexpr bool forward = keep == Keep::last_row;
          const auto turned = [](S x) { return forward ? x : reversed(x); };
          S* const out = cells + parts * (forward ? q : Q - 1 - q);
          out[0] = turned(row[q].m);
          out[1] = turned(row[q].i);
          out[2] = turned(cell.last_deletion);
        }
      });
    }
    Rows::of(pass) = rows;
  }

  static void run(const Pass& pass, std::size_t done, std::size_t last, Keep keep, void* memory) {
    auto* const cells = static_cast<S*>(memory);
    if (keep == Keep::nothing) return run_keeping<Keep::nothing>(pass, done, last, cells);
    if constexpr (traces_paths) {
      if (keep == Keep::last_row) return run_keeping<Keep::last_row>(pass, done, last, cells);
    }
    if constexpr (!std::is_same_v<S, Best<Doubles>>) {
      if (keep == Keep::backward_cells) {
        return run_keeping<Keep::backward_cells>(pass, done, last, cells);
      }
      run_keeping<Keep::backward_last_row>(pass, done, last, cells);
    }
  }

  static double log2_odds(const Pass& pass) {
    const auto& last = static_cast<const typename Rows::Record*>(pass.records)[pass.target.length];
    const double log2 = last.c.log2();
    if (S::scaled && !(__builtin_fabs(log2) < __builtin_inf())) return out_of_range;
    return log2 + static_cast<double>(last.shift) + log2_first_unit<S>(pass) +
           pass.tables.log2_exit_unit + __builtin_log2(pass.target.flanks.ct);
  }

  // A short row waits for its own sums across the lanes, and the other pass fills that time.
  static void run_both(const Pair& pair) {
    const std::size_t L = pair.forward.target.length;
    if constexpr (S::scaled) {
      Rows forward = Rows::of(pair.forward), backward = Rows::of(pair.backward);
      for (std::size_t p = 1; p <= L; ++p) {
        forward.step(p);
        backward.step(p);
      }
    } else {
      run(pair.forward, 0, L, Keep::nothing, nullptr);
      run(pair.backward, 0, L, Keep::nothing, nullptr);
    }
  }

  static void flanks(Pair& pair) {
    Meeting<S> meeting(pair);
    for (std::size_t i = 1; i <= pair.forward.target.length; ++i) meeting.residue(i);
    meeting.report(pair);
  }

  template <class Consumer>
  static void consume_posteriors(Pair& pair, const Block& block, Consumer consumer) {
    Rows rows = Rows::of(pair.forward);
    Meeting<S> meeting(pair);
    const Stored<S>* const row = rows.row();
    std::byte* cells = block.cells;
    for (std::size_t i = block.first; i <= block.last; ++i, cells += block.row_bytes) {
      if constexpr (S::scaled) {
        rows.step(i);
      } else {
        run(pair.forward, i - 1, i, Keep::nothing, nullptr);
      }
      const Times<S> as_share(meeting.factor(i, i));
      const auto* const after = reinterpret_cast<const Stored<S>*>(cells);
      const auto posterior = [&](std::size_t q) __attribute__((always_inline)) {
        return Posterior{plain(as_share(row[q].m) * after[q].m),
                         plain(as_share(row[q].i) * after[q].i)};
      };
      consumer.step(i, meeting.residue(i), posterior, reinterpret_cast<float*>(cells));
    }
    if constexpr (S::scaled) Rows::of(pair.forward) = rows;
    consumer.save();
    meeting.report(pair);
  }

  static void posteriors(Pair& pair, const Block& block, const Accuracy* accuracy) {
    const Pass& forward = pair.forward;
    if (!accuracy) return consume_posteriors(pair, block, PlainPosteriors{forward.tables.steps});
    if constexpr (S::scaled) {
      if (accuracy->all_open) {
        return consume_posteriors(pair, block,
                                  AccuracyRows<true>(*accuracy, forward, block.first - 1));
      }
    }
    consume_posteriors(pair, block, AccuracyRows<false>(*accuracy, forward, block.first - 1));
  }

  /// Adds the share of the paths from `before` through a transition to `after`, and returns it. A
  /// scaled sum takes its weight later, once.
  template <Field field>
  STRIPEHMM_INLINE static Floats count(Floats& sum, S before, const S* weights, S after) {
    const Floats share = plain((S::scaled ? before : before * weights[field]) * after);
    if constexpr (!S::scaled || (field != mm && field != ii && field != dm)) sum += share;
    return share;
  }

  static void counts(Pair& pair, const Block& block, float* memory) {
    Rows rows = Rows::of(pair.forward);
    Meeting<S> meeting(pair);
    const std::size_t Q = pair.forward.tables.steps;
    const Stored<S>* const row = rows.row();
    const auto* const nodes = static_cast<const S*>(pair.forward.tables.nodes);
    auto* const sums = reinterpret_cast<Floats*>(memory);
    const std::byte* cells = block.cells;
    for (std::size_t i = block.first; i <= block.last; ++i, cells += block.row_bytes) {
      const Times<S> as_share(meeting.factor(i - 1, i - 1));
      const S b = rows.begin();
      const S to_end = to_cell<S>(meeting.backward(i).b * meeting.factor(i - 1, i));
      const auto* const after = reinterpret_cast<const S*>(cells);
      Floats* const emitted = sums + (sum_count + 2 * rows.code(i)) * Q;
      rows.step(
          i, [&](std::size_t q, const Cell<S>& cell) __attribute__((always_inline)) {
            // Backward's M_(k+1) and I_k with x_i, and its D_(k+1) before x_i.
            const S m = as_share(after[3 * q]), ins = as_share(after[3 * q + 1]);
            const S d = as_share(after[3 * q + 2]);
            const Stored<S> last = row[q];
            const S* const w = nodes + Node<S>::fields * q;
            Floats* const sum = sums + sum_count * q;
            const Floats matched = count<mm>(sum[sum_mm], last.m, w, m) +
                                   count<im>(sum[sum_im], last.i, w, m) +
                                   count<dm>(sum[sum_dm], cell.last_deletion, w, m) +
                                   count<entry>(sum[first_match], b, w, m);
            count<md>(sum[sum_md], last.m, w, d);
            count<ii>(sum[sum_ii], last.i, w, ins);
            count<dd>(sum[sum_dd], cell.last_deletion, w, d);
            count<exit>(sum[last_match], cell.match, w, to_end);
            emitted[2 * q] += S::scaled ? plain(cell.to_match * m) : matched;
            emitted[2 * q + 1] += plain(cell.to_insert * ins);
          });
      meeting.residue(i);
    }
    Rows::of(pair.forward) = rows;
    meeting.report(pair);
  }

  static constexpr PassKernels table() {
    PassKernels all{sizeof(Rows), sizeof(S), sizeof(typename Rows::Record), start, run, log2_odds};
    if constexpr (!std::is_same_v<S, Best<Doubles>>) {
      all.run_both = run_both;
      all.flanks = flanks;
      all.posteriors = posteriors;
      all.counts = counts;
    }
    return all;
  }
};

void move_sums(float* sums, double* totals, std::size_t vectors, double weight) {
  for (std::size_t n = 0; n < vectors * V; n += V) {
    fused(widen(Floats::load_aligned(sums + n)), Doubles(weight),
          Doubles::load_unaligned(totals + n))
        .store_unaligned(totals + n);
    Floats(0).store_aligned(sums + n);
  }
}

constexpr DecodeKernels kernels = {
    {
        {Kernels<Scaled<Floats>, false>::table()},
        {Kernels<Scaled<Doubles>, false>::table()},
        {Kernels<Extended<Floats>, false>::table(), Kernels<Extended<Floats>, true>::table()},
        {Kernels<Extended<Doubles>, false>::table(), Kernels<Extended<Doubles>, true>::table()},
        {Kernels<Log<Doubles>, false>::table(), Kernels<Log<Doubles>, true>::table()},
        {Kernels<Best<Doubles>, false>::table(), Kernels<Best<Doubles>, true>::table()},
        {Kernels<SplitLog<Floats>, false>::table()},
    },
    move_sums,
};

}  // namespace
}  // namespace stripehmm::simd::STRIPEHMM_ISA

namespace stripehmm::simd {

template <Isa>
const DecodeKernels& decode_kernels() {
  return STRIPEHMM_ISA::kernels;
}
template const DecodeKernels& decode_kernels<STRIPEHMM_ISA::this_isa>();

}  // namespace stripehmm::simd
