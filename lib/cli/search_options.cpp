#include "search_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <random>

#include "common.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm::cli {
namespace {

template <class T>
void add_positive(Arguments& arguments, std::string_view name, T& value, std::string_view help) {
  arguments.on_option(name, "X", help, [&value](const std::string& text) {
    value = parse_number<double>(text);
    if (value <= 0) throw UsageError("expected a number above 0");
  });
}

}  // namespace

SearchArguments::SearchArguments(Arguments& arguments, std::string_view format_option)
    : arguments_(arguments) {
  arguments.allow_abbreviations();
  add_profiles(arguments, profiles);
  add_sequences(arguments, sequences);
  add_thresholds();
  add_filters();
  add_others(format_option);
  add_sequence_options(arguments, sequence_options);
}

void SearchArguments::add_thresholds() {
  arguments_.section("Thresholds");
  Thresholds& t = options.thresholds;
  const auto add = [&](std::string_view prefix, Threshold& threshold, std::string_view action) {
    add_positive(arguments_, fmt::format("{}E", prefix), threshold.evalue,
                 fmt::format("{} up to this E-value. Default: {}", action, threshold.evalue));
    arguments_.option(fmt::format("{}T", prefix), "BITS", threshold.bits,
                      fmt::format("{} from this score", action));
  };
  add("-", t.report, "Report targets");
  add("--dom", t.report_domain, "Report domains");
  add("--inc", t.include, "Include targets");
  add("--incdom", t.include_domain, "Include domains");
  const auto add_cutoff = [&](std::string_view name, CutoffKind kind, std::string_view tag) {
    arguments_.on_flag(name, fmt::format("Take all four from each profile's {} line", tag),
                       [&t, kind] { t.cutoff = kind; });
  };
  add_cutoff("--cut_ga", CutoffKind::gathering, "GA");
  add_cutoff("--cut_tc", CutoffKind::trusted, "TC");
  add_cutoff("--cut_nc", CutoffKind::noise, "NC");
  add_positive(arguments_, "-Z", t.search_space, "Take E-values as among this many targets");
  add_positive(arguments_, "--domZ", t.domain_search_space,
               "Take conditional E-values as among this many reported targets");
}

void SearchArguments::add_filters() {
  arguments_.section("Filters");
  FilterLimits& filters = options.filters;
  arguments_.on_flag("--max", "Turn every filter off", [&filters] { filters = no_filters; });
  arguments_.option("--F1", "P", filters.msv, "The MSV filter's P-value. Default: 0.02");
  arguments_.option("--F2", "P", filters.viterbi, "The Viterbi filter's P-value. Default: 1e-3");
  arguments_.option("--F3", "P", filters.forward, "The Forward filter's P-value. Default: 1e-5");
  arguments_.on_flag("--nobias", "Turn the bias filter off", [&filters] { filters.bias = false; });
}

void SearchArguments::add_others(std::string_view format_option) {
  arguments_.section("Scores");
  ModeOptions& mode = options.mode;
  arguments_.choice(
      "--mode", mode.mode,
      {{"local", Mode::local}, {"glocal", Mode::glocal}, {"swentry", Mode::swentry}},
      "Default: local, as in HMMER. glocal finds whole domains, and swentry favours them");
  add_swentry_options(arguments_, mode);
  arguments_.on_flag("--nonull2", "Do not correct for biased composition",
                     [this] { options.null2 = false; });
  arguments_.option("--seed", "N", options.seed, "For splitting domains; 0 picks one. Default: 42");

  arguments_.section("Options");
  add_threads(arguments_, options.threads);
  arguments_.on_option(
      "--cpu", "N", "The same as --threads; 0 is 1", [this](const std::string& text) {
        options.threads = std::clamp<std::size_t>(parse_number<std::size_t>(text), 1, max_threads);
      });
  add_isa(arguments_, options.isa);
  arguments_.on_option(
      format_option, "fasta|fastq", "No effect: the format is detected", [](std::string text) {
        std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
        if (text != "fasta" && text != "fastq") throw UsageError("only FASTA and FASTQ are read");
      });
}

void SearchArguments::settle() {
  using Names = std::initializer_list<std::string_view>;
  const auto exclude = [this](Names these, Names those) {
    for (const std::string_view a : these) {
      for (const std::string_view b : those) {
        if (a == b || !arguments_.given(a) || !arguments_.given(b)) continue;
        throw UsageError(fmt::format("{} and {} exclude each other", a, b));
      }
    }
  };
  exclude({"-E"}, {"-T"});
  exclude({"--domE"}, {"--domT"});
  exclude({"--incE"}, {"--incT"});
  exclude({"--incdomE"}, {"--incdomT"});
  exclude({"--cut_ga", "--cut_tc", "--cut_nc"},
          {"--cut_ga", "--cut_tc", "--cut_nc", "-E", "-T", "--domE", "--domT", "--incE", "--incT",
           "--incdomE", "--incdomT"});
  exclude({"--max"}, {"--F1", "--F2", "--F3", "--nobias"});
  exclude({"--cpu"}, {"--threads"});
  require_one_pipe(profiles, sequences);
  if (options.seed == 0) options.seed = std::random_device()();
}

}  // namespace stripehmm::cli
