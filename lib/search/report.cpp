// The report for people to read. Its layout and its fixed phrases are those that parsers of HMMER's
// output look for.
#include <algorithm>

#include "search/fields.hpp"
#include "support/pipeline.hpp"

namespace stripehmm {
namespace {

using detail::as_phrase;
using detail::count_domains;
using detail::for_reported_domains;

// `[` and `]` mark the ends of an interval that are also the ends of the whole.
std::string bounds(Interval interval, std::size_t length) {
  return fmt::format("{:7} {:7} {}{}", interval.first, interval.last,
                     interval.first == 1 ? '[' : '.', interval.last == length ? ']' : '.');
}

class Report : public detail::TextLines {
 public:
  Report(const QueryResult& result, Job job, const SearchSettings& settings,
         const ReportOptions& options)
      : result_(result),
        job_(job),
        settings_(settings),
        options_(options),
        alignments_(options.alignments && settings.alignments) {}

  void heading() {
    const Record& query = result_.query;
    add("Query:       {}  [{}={}]", detail::replace_blanks(query.name, '_'), pick('M', 'L'),
        query.length);
    if (!query.accession.empty()) add("Accession:   {}", as_phrase(query.accession));
    if (!query.description.empty()) add("Description: {}", as_phrase(query.description));
  }

  void targets() {
    const std::size_t width =
        detail::column_width(result_, 8, [this](const Record& target) { return label(target); });
    add("Scores for complete sequence{} (score includes all domains):", pick("s", ""));
    add("   --- full sequence ---   --- best 1 domain ---    -#dom-");
    add("    E-value  score  bias    E-value  score  bias    exp  N  {:<{}} Description",
        pick("Sequence", "Model"), width);
    add("    ------- ------ -----    ------- ------ -----   ---- --  {:<{}} -----------",
        "--------", width);
    bool above_threshold = true;
    for (const Hit& hit : result_.hits) {
      if (above_threshold && !hit.included) add("  ------ inclusion threshold ------");
      above_threshold &= hit.included;
      const DomainHit& best = best_domain(hit);
      add("  {:9.2g} {:6.1f} {:5.1f}  {:9.2g} {:6.1f} {:5.1f}  {:5.1f} {:2}  {:<{}}  {}",
          hit.evalue, hit.bits, hit.bias_bits, best.independent_evalue, best.bits, best.bias_bits,
          hit.counts.expected, count_domains(hit, &DomainHit::reported), label(hit.target), width,
          description(hit.target, width + 61));
    }
    if (result_.hits.empty()) add("\n   [No hits detected that satisfy reporting thresholds]");
  }

  void domains() {
    add("\n\nDomain annotation for each {}{}:", pick("sequence", "model"),
        alignments_ ? " (and alignments)" : "");
    for (const Hit& hit : result_.hits) domains_of(hit);
    if (result_.hits.empty()) add("\n   [No targets detected that satisfy reporting thresholds]");
  }

  void statistics() {
    const StageCounts& counts = result_.counts;
    add("\n\nInternal pipeline statistics summary:\n-------------------------------------");
    add("{:<28} {:15}  ({} {})", pick("Query model(s):", "Query sequence(s):"), 1,
        result_.query.length, pick("nodes", "residues searched"));
    add("{:<28} {:15}  ({} {})", pick("Target sequences:", "Target model(s):"), counts.targets,
        counts.target_length, pick("residues searched", "nodes"));
    const auto passed = [&](std::string_view caption, std::uint64_t count, double limit) {
      const auto targets = static_cast<double>(counts.targets);
      limit = std::min(limit, 1.0);
      add("{:<28} {:15}  ({:.6g}); expected {:.1f} ({:.6g})", caption, count,
          static_cast<double>(count) / std::max(targets, 1.0), limit * targets, limit);
    };
    passed("Passed MSV filter:", counts.msv, settings_.filters.msv);
    passed("Passed bias filter:", counts.bias, settings_.filters.msv);
    passed("Passed Vit filter:", counts.viterbi, settings_.filters.viterbi);
    passed("Passed Fwd filter:", counts.forward, settings_.filters.forward);
    const Thresholds& thresholds = settings_.thresholds;
    add("Initial search space (Z):    {:15.0f}  [{}]", result_.search_space,
        thresholds.search_space ? "as set by --Z on cmdline" : "actual number of targets");
    add("Domain search space  (domZ): {:15.0f}  [{}]\n//", result_.domain_search_space,
        thresholds.domain_search_space ? "as set by --domZ on cmdline"
                                       : "number of targets reported over threshold");
  }

 private:
  char pick(char in_search, char in_scan) const {
    return job_ == Job::search ? in_search : in_scan;
  }
  std::string_view pick(std::string_view in_search, std::string_view in_scan) const {
    return job_ == Job::search ? in_search : in_scan;
  }

  std::string label(const Record& record) const {
    const bool by_accession = options_.prefer_accessions && !record.accession.empty();
    return detail::replace_blanks(by_accession ? record.accession : record.name, '_');
  }

  // What is left of a line that has `used` columns already, but `least` at the least.
  std::size_t room(std::size_t used, std::size_t least) const {
    return options_.width == 0 ? std::string::npos : std::max(options_.width, used + least) - used;
  }

  std::string description(const Record& record, std::size_t used) const {
    const std::string_view whole = record.description;
    std::size_t size = std::min(whole.size(), room(used, 32));
    while (size > 0 && size < whole.size() && (whole[size] & 0xc0) == 0x80) --size;  // UTF-8
    return as_phrase(whole.substr(0, size));
  }

  void domains_of(const Hit& hit) {
    const detail::Sides sides(result_, hit, job_);
    const std::string name = label(hit.target);
    add(">> {}  {}", name, description(hit.target, name.size() + 5));
    if (count_domains(hit, &DomainHit::reported) == 0) {
      add("   [No individual domains that satisfy reporting thresholds (although complete target "
          "did)]\n");
      return;
    }
    add("   #    score  bias  c-Evalue  i-Evalue hmmfrom  hmm to    alifrom  ali to    envfrom  "
        "env to"
        "     acc");
    add(" ---   ------ ----- --------- --------- ------- -------    ------- -------    ------- "
        "-------"
        "    ----");
    for_reported_domains(hit, [&](const DomainHit& d, std::size_t number) {
      add(" {:3} {} {:6.1f} {:5.1f} {:9.2g} {:9.2g} {} {} {} {:4.2f}", number,
          d.included ? '!' : '?', d.bits, d.bias_bits, d.conditional_evalue, d.independent_evalue,
          bounds(d.nodes, sides.profile.length), bounds(d.residues, sides.sequence.length),
          bounds(d.envelope, sides.sequence.length), d.accuracy);
    });
    add("{}", alignments_ ? "\n  Alignments for each domain:" : "");
    if (!alignments_) return;
    for_reported_domains(hit, [&](const DomainHit& d, std::size_t number) {
      add("  == domain {}  score: {:.1f} bits;  conditional E-value: {:.2g}", number, d.bits,
          d.conditional_evalue);
      alignment(d, label(sides.profile), label(sides.sequence));
    });
  }

  void alignment(const DomainHit& domain, const std::string& profile, const std::string& sequence) {
    const AlignmentText& rows = domain.alignment;
    const std::size_t names = std::max(profile.size(), sequence.size());
    const std::size_t digits =
        std::to_string(std::max(domain.nodes.last, domain.residues.last)).size();
    const std::size_t columns = std::min(rows.profile.size(), room(names + 2 * digits + 5, 40));
    std::size_t k = domain.nodes.first, i = domain.residues.first;
    for (std::size_t from = 0; from < rows.profile.size(); from += columns) {
      const auto note = [&](std::string_view row, std::string_view tag) {
        if (row.empty()) return;
        text.append(names + digits + 4, ' ').append(row.substr(from, columns)).append(tag) += '\n';
      };
      const auto numbered = [&](std::string_view name, std::string_view row, char gap,
                                std::size_t& position) {
        row = row.substr(from, columns);
        const auto used = row.size() - static_cast<std::size_t>(std::ranges::count(row, gap));
        text.append(2 + names - name.size(), ' ').append(name);
        if (used == 0 && gap == '-') return add(" {0:>{1}} {2} {0:>{1}}", '-', digits, row);
        add(" {0:{1}} {2} {3:<{1}}", position, digits, row, position + used - 1);
        position += used;
      };
      note(rows.structure, " CS");
      note(rows.reference, " RF");
      note(rows.mask, " MM");
      numbered(profile, rows.profile, '.', k);
      note(rows.agreement, "");
      numbered(sequence, rows.sequence, '-', i);
      note(rows.posterior, " PP\n");
    }
  }

  const QueryResult& result_;
  Job job_;
  const SearchSettings& settings_;
  const ReportOptions& options_;
  bool alignments_;
};

}  // namespace

std::string format_report(const QueryResult& result, Job job, const SearchSettings& settings,
                          const ReportOptions& options) {
  Report report(result, job, settings, options);
  report.heading();
  report.targets();
  report.domains();
  report.statistics();
  return std::move(report.text);
}

void format_in_order(std::span<const QueryResult> results, std::size_t threads,
                     const std::function<std::string(const QueryResult&)>& format,
                     const std::function<void(std::string_view)>& write) {
  constexpr std::size_t rows_in_job = 100;  // A few tenths of a millisecond.
  using Results = std::span<const QueryResult>;
  std::vector<Results> jobs;
  for (std::size_t first = 0, end = 0; first < results.size(); first = end) {
    for (std::size_t rows = 0; end < results.size() && rows < rows_in_job; ++end) {
      rows += 1 + results[end].hits.size();
    }
    jobs.push_back(results.subspan(first, end - first));
  }
  if (jobs.empty()) return;
  auto next = jobs.begin();
  detail::run_in_order(
      std::min(threads, jobs.size()),
      [&] { return next == jobs.end() ? std::nullopt : std::optional(*next++); },
      [&](Results job, std::size_t /*worker*/) {
        std::string text;
        for (const QueryResult& result : job) text += format(result);
        return text;
      },
      write);
}

}  // namespace stripehmm
