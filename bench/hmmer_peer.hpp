// HMMER 3's library, behind plain C++ types.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace stripehmm::bench {

using Jobs = std::map<std::string, std::function<void()>>;

/// The first profile of a file, in multi-hit local mode, and the sequences of another.
class HmmerPeer {
 public:
  HmmerPeer(const std::string& profile_path, const std::string& sequence_path);
  ~HmmerPeer();

  /// The vector Forward score of sequence n, in nats of log odds.
  double forward(std::size_t n);

  /// By the name of our call, HMMER's calls that do its job on all the sequences.
  Jobs jobs();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stripehmm::bench
