// The tables of hits, and their alignment.
#include <algorithm>
#include <vector>

#include "search/fields.hpp"
#include "stripehmm/alignment.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

using detail::as_phrase;
using detail::as_word;
using detail::column_width;
using detail::count_domains;
using detail::for_reported_domains;
using detail::TextLines;
using detail::tsv_field;

// The widths of a name and an accession, and the two side by side.
struct NameColumns {
  std::size_t name = 20, accession = 10;

  void fit(const Record& record) {
    name = std::max(name, as_word(record.name).size());
    accession = std::max(accession, as_word(record.accession).size());
  }
  std::size_t width() const { return name + 1 + accession; }
  std::string text(std::string_view first, std::string_view second) const {
    return fmt::format("{:<{}} {:<{}}", first, name, second, accession);
  }
  std::string of(const Record& record) const {
    return text(as_word(record.name), as_word(record.accession));
  }
};

struct Names {
  explicit Names(const QueryResult& result) {
    for (const Hit& hit : result.hits) target.fit(hit.target);
    query.fit(result.query);
  }

  static constexpr std::string_view name_rule = "--------------------";
  static constexpr std::string_view accession_rule = "----------";
  std::string target_caption() const { return target.text("# target name", "accession"); }
  std::string query_caption() const { return query.text("query name", "accession"); }
  std::string target_rule() const {
    return fmt::format("#{:>{}} {:>{}}", name_rule.substr(1), target.name - 1, accession_rule,
                       target.accession);
  }
  std::string query_rule() const {
    return fmt::format("{:>{}} {:>{}}", name_rule, query.name, accession_rule, query.accession);
  }

  NameColumns target, query;
};

// The amino alphabet has every letter of the others, so it carries any row through unchanged.
AlignedRow aligned_row(const Hit& hit, const DomainHit& domain, std::size_t profile_length) {
  const AlignmentText& text = domain.alignment;
  if (text.sequence.empty()) throw Error("the search did not keep its alignments");
  AlignedRow row;
  std::string letters;
  row.steps.assign(domain.nodes.first - 1, 'D');
  for (std::size_t n = 0; n < text.sequence.size(); ++n) {
    row.steps += text.sequence[n] == '-' ? 'D' : text.profile[n] == '.' ? 'I' : 'M';
    if (row.steps.back() == 'D') continue;
    letters += text.sequence[n];
    row.posterior.push_back(
        text.posterior[n] == '*' ? 1 : static_cast<float>(text.posterior[n] - '0') / 10);
  }
  row.steps.append(profile_length - domain.nodes.last, 'D');
  const Record& target = hit.target;
  row.sequence = {fmt::format("{}/{}-{}", target.name, domain.residues.first, domain.residues.last),
                  fmt::format("[subseq from] {}",
                              target.description.empty() ? target.name : target.description),
                  encode(Alphabet::amino, letters)};
  return row;
}

}  // namespace

std::string format_target_table(const QueryResult& result, bool captions) {
  if (!captions && result.hits.empty()) return {};
  const Names names(result);
  TextLines lines;
  if (captions) {
    lines.add(
        "#{:{}} --- full sequence ---- --- best 1 domain ---- --- domain number estimation ----",
        "", names.target.width() + names.query.width());
    lines.add(
        "{} {}   E-value  score  bias   E-value  score  bias   exp reg clu  ov env dom rep inc "
        "description of target",
        names.target_caption(), names.query_caption());
    lines.add(
        "{} {} --------- ------ ----- --------- ------ -----   --- --- --- --- --- --- --- --- "
        "---------------------",
        names.target_rule(), names.query_rule());
  }
  const std::string query = names.query.of(result.query);
  for (const Hit& hit : result.hits) {
    const DomainHit& best = best_domain(hit);
    lines.add(
        "{} {} {:9.2g} {:6.1f} {:5.1f} {:9.2g} {:6.1f} {:5.1f} {:5.1f} {:3} {:3} {:3} {:3} {:3} "
        "{:3} {:3} {}",
        names.target.of(hit.target), query, hit.evalue, hit.bits, hit.bias_bits,
        best.independent_evalue, best.bits, best.bias_bits, hit.counts.expected, hit.counts.regions,
        hit.counts.multi_domain_regions, hit.counts.overlaps, hit.counts.envelopes,
        hit.domains.size(), count_domains(hit, &DomainHit::reported),
        count_domains(hit, &DomainHit::included), as_phrase(hit.target.description, "-"));
  }
  return std::move(lines.text);
}

std::string format_domain_table(const QueryResult& result, bool captions) {
  if (!captions && result.hits.empty()) return {};
  const Names names(result);
  TextLines lines;
  if (captions) {
    lines.add(
        "#{:{}} --- full sequence --- -------------- this domain -------------   hmm coord   "
        "ali coord   env coord",
        "", names.target.width() + names.query.width() + 13);
    lines.add(
        "{}  tlen {}  qlen   E-value  score  bias   #  of  c-Evalue  i-Evalue  score  bias  from"
        "    to  from    to  from    to  acc description of target",
        names.target_caption(), names.query_caption());
    lines.add(
        "{} ----- {} ----- --------- ------ ----- --- --- --------- --------- ------ ----- -----"
        " ----- ----- ----- ----- ----- ---- ---------------------",
        names.target_rule(), names.query_rule());
  }
  const std::string query = names.query.of(result.query);
  for (const Hit& hit : result.hits) {
    const std::string start = fmt::format("{} {:5} {} {:5} {:9.2g} {:6.1f} {:5.1f}",
                                          names.target.of(hit.target), hit.target.length, query,
                                          result.query.length, hit.evalue, hit.bits, hit.bias_bits);
    const std::string description = as_phrase(hit.target.description, "-");
    const std::size_t reported = count_domains(hit, &DomainHit::reported);
    for_reported_domains(hit, [&](const DomainHit& d, std::size_t number) {
      lines.add(
          "{} {:3} {:3} {:9.2g} {:9.2g} {:6.1f} {:5.1f} {:5} {:5} {:5} {:5} {:5} {:5} {:4.2f} {}",
          start, number, reported, d.conditional_evalue, d.independent_evalue, d.bits, d.bias_bits,
          d.nodes.first, d.nodes.last, d.residues.first, d.residues.last, d.envelope.first,
          d.envelope.last, d.accuracy, description);
    });
  }
  return std::move(lines.text);
}

std::string format_pfam_tables(const QueryResult& result) {
  const std::size_t width =
      column_width(result, 20, [](const Record& target) { return as_word(target.name); });
  struct Row {
    const Hit* hit;
    const DomainHit* domain;
    std::size_t number;
  };
  std::vector<Row> rows;
  TextLines lines;
  lines.add("# Sequence scores\n# ---------------\n#");
  lines.add("# {:<{}}   bits   E-value   n   exp  bias    description", "name", width - 1);
  lines.add("# {:>{}} ------ --------- --- ----- -----    ---------------------",
            Names::name_rule.substr(1), width - 1);
  for (const Hit& hit : result.hits) {
    lines.add("{:<{}}  {:6.1f} {:9.2g} {:3} {:5.1f} {:5.1f}    {}", as_word(hit.target.name), width,
              hit.bits, hit.evalue, hit.domains.size(), hit.counts.expected, hit.bias_bits,
              as_phrase(hit.target.description, "-"));
    for_reported_domains(hit, [&](const DomainHit& domain, std::size_t number) {
      rows.push_back({&hit, &domain, number});
    });
  }
  std::ranges::stable_sort(rows, {}, [&](const Row& row) {
    return std::pair(result.ranked_by_score ? -row.domain->bits : row.domain->log_p,
                     std::string_view(row.hit->target.name));
  });
  lines.add("\n# Domain scores\n# -------------\n#");
  lines.add(
      "# {:<{}}   bits   E-value   hit  bias env-st env-en ali-st ali-en hmm-st hmm-en     "
      "description",
      " name", width - 1);
  lines.add(
      "# {:>{}} ------ --------- ----- ----- ------ ------ ------ ------ ------ ------      "
      "---------------------",
      Names::name_rule.substr(1), width - 1);
  for (const auto& [hit, d, number] : rows) {
    lines.add("{:<{}}  {:6.1f} {:9.2g} {:5} {:5.1f} {:6} {:6} {:6} {:6} {:6} {:6}     {}",
              as_word(hit->target.name), width, d->bits, d->independent_evalue, number,
              d->bias_bits, d->envelope.first, d->envelope.last, d->residues.first,
              d->residues.last, d->nodes.first, d->nodes.last,
              as_phrase(hit->target.description, "-"));
  }
  return std::move(lines.text);
}

std::string format_tsv(const QueryResult& result, Job job, bool captions) {
  TextLines lines;
  if (captions) {
    lines.add(
        "profile\tprofile_accession\tprofile_length\tsequence\tsequence_length\tevalue\tbits\t"
        "bias\tdomain\tdomains\tconditional_evalue\tindependent_evalue\tdomain_bits\t"
        "domain_bias\tprofile_from\tprofile_to\tali_from\tali_to\tenv_from\tenv_to\taccuracy\t"
        "profile_coverage\tincluded\tprofile_description\tsequence_description");
  }
  for (const Hit& hit : result.hits) {
    const detail::Sides sides(result, hit, job);
    const Record &profile = sides.profile, &sequence = sides.sequence;
    const std::size_t reported = count_domains(hit, &DomainHit::reported);
    for_reported_domains(hit, [&](const DomainHit& d, std::size_t number) {
      lines.add(
          "{}\t{}\t{}\t{}\t{}\t{:.3g}\t{:.2f}\t{:.2f}\t{}\t{}\t{:.3g}\t{:.3g}\t{:.2f}\t{:.2f}\t"
          "{}\t{}\t{}\t{}\t{}\t{}\t{:.3f}\t{:.3f}\t{}\t{}\t{}",
          tsv_field(profile.name), tsv_field(profile.accession), profile.length,
          tsv_field(sequence.name), sequence.length, hit.evalue, hit.bits, hit.bias_bits, number,
          reported, d.conditional_evalue, d.independent_evalue, d.bits, d.bias_bits, d.nodes.first,
          d.nodes.last, d.residues.first, d.residues.last, d.envelope.first, d.envelope.last,
          d.accuracy, static_cast<double>(d.nodes.size()) / static_cast<double>(profile.length),
          d.included, tsv_field(profile.description), tsv_field(sequence.description));
    });
  }
  return std::move(lines.text);
}

std::string format_hit_alignment(const QueryResult& result, const ReportOptions& options) {
  std::string text;
  AlignmentWriter writer(options.width == 0 ? AlignmentFormat::pfam : AlignmentFormat::stockholm,
                         Alphabet::amino, result.query.length,
                         [&](std::string_view piece) { text += piece; });
  bool any = false;
  for (const Hit& hit : result.hits) {
    for (const DomainHit& domain : hit.domains) {
      if (domain.included) writer.add(aligned_row(hit, domain, result.query.length));
      any |= domain.included;
    }
  }
  if (!any) return {};
  writer.finish();
  TextLines about;
  about.add("#=GF ID {}", as_word(result.query.name));
  if (!result.query.accession.empty()) about.add("#=GF AC {}", as_word(result.query.accession));
  if (!result.query.description.empty())
    about.add("#=GF DE {}", as_phrase(result.query.description));
  return text.insert(text.find('\n') + 1, about.text);
}

}  // namespace stripehmm
