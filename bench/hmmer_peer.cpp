#include "hmmer_peer.hpp"

#include <cstdio>
#include <vector>

#include "stripehmm/error.hpp"

extern "C" {
#include <p7_config.h>
// The configuration must come first.
#include <esl_sqio.h>
#include <hmmer.h>
}

namespace stripehmm::bench {
namespace {

template <class T, auto destroy>
using Owned = std::unique_ptr<T, decltype([](T* owned) { destroy(owned); })>;
using Hmm = Owned<P7_HMM, p7_hmm_Destroy>;
using Generic = Owned<P7_PROFILE, p7_profile_Destroy>;
using Striped = Owned<P7_OPROFILE, p7_oprofile_Destroy>;
using Rows = Owned<P7_OMX, p7_omx_Destroy>;
using Target = Owned<ESL_SQ, esl_sq_Destroy>;

Hmm read_hmm(const std::string& path, ESL_ALPHABET*& letters) {
  P7_HMMFILE* file = nullptr;
  P7_HMM* hmm = nullptr;
  if (p7_hmmfile_OpenE(path.c_str(), nullptr, &file, nullptr) != eslOK ||
      p7_hmmfile_Read(file, &letters, &hmm) != eslOK) {
    throw Error("HMMER cannot read " + path);
  }
  p7_hmmfile_Close(file);
  return Hmm(hmm);
}

std::vector<Target> read_targets(const std::string& path, const ESL_ALPHABET* letters) {
  ESL_SQFILE* file = nullptr;
  if (esl_sqfile_OpenDigital(letters, path.c_str(), eslSQFILE_FASTA, nullptr, &file) != eslOK) {
    throw Error("HMMER cannot read " + path);
  }
  std::vector<Target> targets;
  while (esl_sqio_Read(file, targets.emplace_back(esl_sq_CreateDigital(letters)).get()) == eslOK) {
  }
  targets.pop_back();
  esl_sqfile_Close(file);
  return targets;
}

}  // namespace

struct HmmerPeer::State {
  ~State() { esl_alphabet_Destroy(letters); }

  void prepare() {
    generic.reset(p7_profile_Create(hmm->M, letters));
    striped.reset(p7_oprofile_Create(hmm->M, letters));
    p7_ProfileConfig(hmm.get(), null.get(), generic.get(), 400, p7_LOCAL);
    p7_oprofile_Convert(generic.get(), striped.get());
  }

  /// The calls below work on this target.
  void aim(const Target& next) {
    target = next.get();
    x = target->dsq;
    L = static_cast<int>(target->n);
    p7_oprofile_ReconfigLength(striped.get(), L);
  }

  P7_OMX* one_row(const Rows& rows) const {
    p7_omx_GrowTo(rows.get(), hmm->M, 0, L);
    return rows.get();
  }
  P7_OMX* all_rows(const Rows& rows) const {
    p7_omx_GrowTo(rows.get(), hmm->M, L, L);
    return rows.get();
  }
  P7_GMX* log_rows() const {
    p7_ReconfigLength(generic.get(), L);
    p7_gmx_GrowTo(logs.get(), hmm->M, L);
    return logs.get();
  }

  void forward() { p7_ForwardParser(x, L, striped.get(), one_row(before), &nats); }
  void both_ways() {
    forward();
    p7_BackwardParser(x, L, striped.get(), before.get(), one_row(after), &nats);
  }
  void hit_posteriors() {
    both_ways();
    p7_domaindef_GrowTo(domains.get(), L);
    p7_DomainDecoding(striped.get(), before.get(), after.get(), domains.get());
  }
  void posteriors() {
    p7_Forward(x, L, striped.get(), all_rows(before), &nats);
    p7_Backward(x, L, striped.get(), before.get(), all_rows(after), &nats);
    p7_Decoding(striped.get(), before.get(), after.get(), after.get());
  }
  void accurate_path() {
    posteriors();
    p7_OptimalAccuracy(striped.get(), after.get(), before.get(), &nats);
    p7_trace_Reuse(trace.get());
    p7_OATrace(striped.get(), after.get(), before.get(), trace.get());
  }
  void samples() {
    p7_Forward(x, L, striped.get(), all_rows(before), &nats);
    for (int n = 0; n < 200; ++n) {
      p7_trace_Reuse(trace.get());
      p7_StochasticTrace(random.get(), x, L, striped.get(), before.get(), trace.get());
    }
  }
  void log_forward() { p7_GForward(x, L, generic.get(), log_rows(), &nats); }
  void viterbi() { p7_GViterbi(x, L, generic.get(), log_rows(), &nats); }
  void viterbi_path() {
    viterbi();
    p7_trace_Reuse(trace.get());
    p7_GTrace(x, L, generic.get(), logs.get(), trace.get());
  }
  void msv_filter() { p7_MSVFilter(x, L, striped.get(), one_row(before), &nats); }
  void viterbi_filter() { p7_ViterbiFilter(x, L, striped.get(), one_row(before), &nats); }
  void bias_filter() {
    p7_bg_SetLength(null.get(), L);
    p7_bg_FilterScore(null.get(), x, L, &nats);
  }
  void find_domains() {
    both_ways();
    p7_domaindef_ByPosteriorHeuristics(target, nullptr, striped.get(), before.get(), after.get(),
                                       inner_before.get(), inner_after.get(), domains.get(),
                                       null.get(), FALSE, nullptr, nullptr, nullptr);
    p7_domaindef_Reuse(domains.get());
  }
  void emit() {
    const Target drawn(esl_sq_CreateDigital(letters));
    p7_ReconfigLength(generic.get(), 100);
    p7_bg_SetLength(null.get(), 100);
    p7_ProfileEmit(random.get(), hmm.get(), generic.get(), null.get(), drawn.get(), nullptr);
  }
  void write_profile() const {
    const Owned<FILE, std::fclose> sink(std::fopen("/dev/null", "w"));
    p7_hmmfile_WriteASCII(sink.get(), -1, hmm.get());
  }

  const std::string profile_path, sequence_path;
  ESL_ALPHABET* letters = nullptr;
  Hmm hmm = read_hmm(profile_path, letters);
  std::vector<Target> targets = read_targets(sequence_path, letters);
  Owned<P7_BG, p7_bg_Destroy> null{p7_bg_Create(letters)};
  Generic generic{};
  Striped striped{};
  Rows before{p7_omx_Create(hmm->M, 0, 0)}, after{p7_omx_Create(hmm->M, 0, 0)};
  Rows inner_before{p7_omx_Create(hmm->M, 0, 0)}, inner_after{p7_omx_Create(hmm->M, 0, 0)};
  Owned<P7_GMX, p7_gmx_Destroy> logs{p7_gmx_Create(hmm->M, 1)};
  Owned<P7_TRACE, p7_trace_Destroy> trace{p7_trace_CreateWithPP()};
  Owned<ESL_RANDOMNESS, esl_randomness_Destroy> random{esl_randomness_CreateFast(42)};
  Owned<P7_DOMAINDEF, p7_domaindef_Destroy> domains{p7_domaindef_Create(random.get())};

  const ESL_SQ* target = nullptr;
  const ESL_DSQ* x = nullptr;
  int L = 0;
  float nats = 0;
};

HmmerPeer::HmmerPeer(const std::string& profile_path, const std::string& sequence_path)
    : state_(new State{profile_path, sequence_path}) {
  impl_Init();
  p7_FLogsumInit();
  state_->prepare();
  p7_bg_SetFilter(state_->null.get(), state_->hmm->M, state_->striped->compo);
}

HmmerPeer::~HmmerPeer() = default;

double HmmerPeer::forward(std::size_t n) {
  state_->aim(state_->targets[n]);
  state_->forward();
  return state_->nats;
}

Jobs HmmerPeer::jobs() {
  State& s = *state_;
  const auto on_each = [&s](void (State::*call)()) {
    return [&s, call] {
      for (const Target& target : s.targets) {
        s.aim(target);
        (s.*call)();
      }
    };
  };
  return {
      {"read_profile", [&s] { read_hmm(s.profile_path, s.letters); }},
      {"read_sequences", [&s] { read_targets(s.sequence_path, s.letters); }},
      {"format_profile", [&s] { s.write_profile(); }},
      {"PreparedProfile", [&s] { s.prepare(); }},
      {"calibrate",
       [&s] { p7_Calibrate(s.hmm.get(), nullptr, nullptr, nullptr, nullptr, nullptr); }},
      {"score", on_each(&State::forward)},
      {"score_batch", on_each(&State::forward)},
      {"score_batch, log", on_each(&State::log_forward)},
      {"score_batch, viterbi", on_each(&State::viterbi)},
      {"matrix", on_each(&State::log_forward)},
      {"hit_posteriors", on_each(&State::hit_posteriors)},
      {"posteriors", on_each(&State::posteriors)},
      {"optimal_accuracy_path", on_each(&State::accurate_path)},
      {"viterbi_path", on_each(&State::viterbi_path)},
      {"sample_paths", on_each(&State::samples)},
      {"Filters::msv_nats", on_each(&State::msv_filter)},
      {"Filters::viterbi_nats", on_each(&State::viterbi_filter)},
      {"Filters::biased_null_nats", on_each(&State::bias_filter)},
      {"DomainFinder::find", on_each(&State::find_domains)},
      {"Emitter::draw", on_each(&State::emit)},
  };
}

}  // namespace stripehmm::bench
