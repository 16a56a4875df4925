#include "search/engine.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm {

PreparedLibrary::PreparedLibrary(std::vector<Profile> profiles, const SearchOptions& options)
    : profiles_(std::make_shared<const std::vector<Profile>>(std::move(profiles))),
      engine_(std::make_shared<const detail::Engine>(*profiles_, options,
                                                     detail::Engine::Use::many_searches)) {
  engine_->prepare(options);
}

}  // namespace stripehmm
