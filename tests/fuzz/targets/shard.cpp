// Any bytes are either refused or give a shard that every output can print.
#include <cstddef>
#include <cstdint>

#include "stripehmm/report.hpp"
#include "stripehmm/search.hpp"
#include "support.hpp"

using namespace stripehmm;
using fuzz::unless_refused;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Source source = Source::from_text(fuzz::with_checksum(data, size));
  auto shard = unless_refused([&] { return read_shard(source); });
  if (!shard) return 0;
  for (QueryResult& result : shard->results) {
    apply_thresholds(result, shard->settings.thresholds);
    format_report(result, Job::search, shard->settings);
    format_target_table(result, true);
    format_domain_table(result, true);
    format_pfam_tables(result);
    format_tsv(result, Job::search, true);
    unless_refused([&] { return format_hit_alignment(result); });
  }
  return 0;
}
