#include "hmmer_peer.hpp"

#include <memory>
#include <vector>

#include "stripehmm/error.hpp"

extern "C" {
#include <p7_config.h>
// The configuration must come first.
#include <hmmer.h>
}

namespace stripehmm::bench {

std::function<double(std::size_t)> hmmer_forward(const std::string& profile_path,
                                                 std::span<const Sequence> sequences,
                                                 Alphabet alphabet) {
  impl_Init();
  P7_HMMFILE* file = nullptr;
  ESL_ALPHABET* letters = nullptr;
  P7_HMM* hmm = nullptr;
  if (p7_hmmfile_OpenE(profile_path.c_str(), nullptr, &file, nullptr) != eslOK ||
      p7_hmmfile_Read(file, &letters, &hmm) != eslOK) {
    throw Error("HMMER cannot read " + profile_path);
  }
  p7_hmmfile_Close(file);
  const std::shared_ptr<ESL_ALPHABET> abc(letters, esl_alphabet_Destroy);
  const std::shared_ptr<P7_HMM> model(hmm, p7_hmm_Destroy);
  const std::shared_ptr<P7_BG> null(p7_bg_Create(letters), p7_bg_Destroy);
  const std::shared_ptr<P7_PROFILE> generic(p7_profile_Create(hmm->M, letters), p7_profile_Destroy);
  const std::shared_ptr<P7_OPROFILE> striped(p7_oprofile_Create(hmm->M, letters),
                                             p7_oprofile_Destroy);
  p7_ProfileConfig(hmm, null.get(), generic.get(), 400, p7_LOCAL);
  p7_oprofile_Convert(generic.get(), striped.get());

  std::vector<std::vector<ESL_DSQ>> digital;
  int longest = 0;
  for (const Sequence& sequence : sequences) {
    digital.emplace_back(sequence.residues.size() + 2);
    esl_abc_Digitize(letters, to_text(alphabet, sequence.residues).c_str(), digital.back().data());
    longest = std::max(longest, static_cast<int>(sequence.residues.size()));
  }
  const std::shared_ptr<P7_OMX> rows(p7_omx_Create(hmm->M, 0, longest), p7_omx_Destroy);
  return [abc, striped, rows, digital](std::size_t n) {
    const int length = static_cast<int>(digital[n].size()) - 2;
    float nats = 0;
    p7_oprofile_ReconfigLength(striped.get(), length);
    p7_ForwardParser(digital[n].data(), length, striped.get(), rows.get(), &nats);
    return nats;
  };
}

}  // namespace stripehmm::bench
