#include "hit_tables.hpp"

#include <algorithm>

#include "arrays.hpp"

namespace stripehmm::python {
namespace {

// A hit, or one of its reported domains.
struct Row {
  const Record &profile, &sequence;
  std::size_t profile_index = 0, sequence_index = 0;
  const Hit& hit;
  std::size_t domains = 0, number = 0;
  const DomainHit* domain = nullptr;
};

using Rows = Table<std::vector<Row>>;
using R = const Row&;
using Text = std::string_view;

void add_hit_columns(Rows& table) {
  table.add("profile", [](R r) -> Text { return r.profile.name; });
  table.add("profile_accession", [](R r) -> Text { return r.profile.accession; });
  table.add("profile_length", [](R r) { return r.profile.length; });
  table.add("sequence", [](R r) -> Text { return r.sequence.name; });
  table.add("sequence_length", [](R r) { return r.sequence.length; });
  table.add("evalue", [](R r) { return r.hit.evalue; });
  table.add("bits", [](R r) { return r.hit.bits; });
  table.add("bias", [](R r) { return r.hit.bias_bits; });
  table.add("log_p", [](R r) { return r.hit.log_p; });
  table.add("domains", &Row::domains);
}

void add_domain_columns(Rows& table) {
  table.add("domain", &Row::number);
  table.add("conditional_evalue", [](R r) { return r.domain->conditional_evalue; });
  table.add("independent_evalue", [](R r) { return r.domain->independent_evalue; });
  table.add("domain_bits", [](R r) { return r.domain->bits; });
  table.add("domain_bias", [](R r) { return r.domain->bias_bits; });
  table.add("profile_from", [](R r) { return r.domain->nodes.first; });
  table.add("profile_to", [](R r) { return r.domain->nodes.last; });
  table.add("ali_from", [](R r) { return r.domain->residues.first; });
  table.add("ali_to", [](R r) { return r.domain->residues.last; });
  table.add("env_from", [](R r) { return r.domain->envelope.first; });
  table.add("env_to", [](R r) { return r.domain->envelope.last; });
  table.add("accuracy", [](R r) { return r.domain->accuracy; });
  table.add("profile_coverage", [](R r) {
    return static_cast<double>(r.domain->nodes.size()) / static_cast<double>(r.profile.length);
  });
}

void add_last_columns(Rows& table) {
  table.add("included", [](R r) { return r.domain ? r.domain->included : r.hit.included; });
  table.add("profile_index", &Row::profile_index);
  table.add("sequence_index", &Row::sequence_index);
  table.add("profile_description", [](R r) -> Text { return r.profile.description; });
  table.add("sequence_description", [](R r) -> Text { return r.sequence.description; });
}

void add_alignment_columns(Rows& table) {
  table.add("aligned_profile", [](R r) -> Text { return r.domain->alignment.profile; });
  table.add("aligned_agreement", [](R r) -> Text { return r.domain->alignment.agreement; });
  table.add("aligned_sequence", [](R r) -> Text { return r.domain->alignment.sequence; });
  table.add("aligned_posterior", [](R r) -> Text { return r.domain->alignment.posterior; });
}

nb::dict query_table(std::span<const QueryResult> results) {
  using Q = const QueryResult&;
  Table table(results);
  table.add("query", [](Q q) -> Text { return q.query.name; });
  table.add("length", [](Q q) { return q.query.length; });
  table.add("targets", [](Q q) { return q.counts.targets; });
  table.add("passed_msv", [](Q q) { return q.counts.msv; });
  table.add("passed_bias", [](Q q) { return q.counts.bias; });
  table.add("passed_viterbi", [](Q q) { return q.counts.viterbi; });
  table.add("passed_forward", [](Q q) { return q.counts.forward; });
  table.add("hits", [](Q q) { return q.hits.size(); });
  table.add("Z", &QueryResult::search_space);
  table.add("domZ", &QueryResult::domain_search_space);
  return table.columns();
}

}  // namespace

nb::dict hit_tables(std::span<const QueryResult> results, Job job, bool alignments) {
  std::vector<Row> hit_rows, domain_rows;
  for (std::size_t n = 0; n < results.size(); ++n) {
    for (const Hit& hit : results[n].hits) {
      Row row = job == Job::search ? Row{results[n].query, hit.target, n, hit.index, hit}
                                   : Row{hit.target, results[n].query, hit.index, n, hit};
      row.domains = std::ranges::count_if(hit.domains, &DomainHit::reported);
      hit_rows.push_back(row);
      for (const DomainHit& domain : hit.domains) {
        if (!domain.reported) continue;
        ++row.number;
        row.domain = &domain;
        domain_rows.push_back(row);
      }
    }
  }
  Rows hits(hit_rows), domains(domain_rows);
  add_hit_columns(hits);
  add_last_columns(hits);
  add_hit_columns(domains);
  add_domain_columns(domains);
  add_last_columns(domains);
  if (alignments) add_alignment_columns(domains);
  nb::dict tables;
  tables["queries"] = query_table(results);
  tables["hits"] = hits.columns();
  tables["domains"] = domains.columns();
  return tables;
}

}  // namespace stripehmm::python
