#include "documents.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stripehmm::cli {
namespace {

constexpr std::string_view manual_start = R"(.TH STRIPEHMM 1 "" "stripehmm )" STRIPEHMM_VERSION R"("
.nh
.ad l
.SH NAME
stripehmm \- score, align and search sequences with profile HMMs
.SH SYNOPSIS
.B stripehmm
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
Profiles are HMMER3, HMMER2 or bracket files, and sequences FASTA or FASTQ.
Any input may be gzip, and one may be \-, for standard input.
An output file appears whole or not at all.
)";

constexpr std::string_view manual_end = R"(.SH EXIT STATUS
0 on success.
1 for bad input, a failed read or write, no memory, or a failed check.
2 for a mistake on the command line.
.SH SEE ALSO
The full manual is in the folder share/doc/stripehmm of the installation.
)";

// With no match, `-o default` offers file names.
constexpr std::string_view completion_script = R"(# Bash completion for stripehmm.
_stripehmm() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words="--help --version{}"
  else
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _stripehmm stripehmm
)";

// Text as part of a line of roff.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char symbol : text) {
    if (symbol == '-' || symbol == '`') escaped += '\\';
    escaped += symbol == '\\' ? "\\e" : std::string(1, symbol);
  }
  return escaped;
}

std::string spaced(std::string list, char separator) {
  std::ranges::replace(list, separator, ' ');
  return list;
}

std::string manual_section(const CommandHelp& command) {
  std::string usage, entries, section;
  for (const Declaration& argument : command.arguments) {
    if (argument.is_positional()) {
      usage += argument.required ? " " + argument.names : " [" + argument.names + "]";
    }
  }
  std::vector<Declaration> sorted = command.arguments;
  std::ranges::stable_sort(sorted, {}, [&](const Declaration& argument) {
    if (argument.is_positional()) return std::ptrdiff_t{-1};
    return std::ranges::find(command.arguments, argument.section, &Declaration::section) -
           command.arguments.begin();
  });
  for (const Declaration& argument : sorted) {
    if (!argument.is_positional() && argument.section != section) {
      section = argument.section;
      entries += fmt::format(".SS {}\n", roff(section));
    }
    entries += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(argument.names),
                           roff(argument.label), roff(argument.help));
  }
  return fmt::format(".SH stripehmm {}{} [OPTIONS]\n{}.\n{}", command.name, usage,
                     roff(command.summary), entries);
}

std::string completion_cases(const CommandHelp& command) {
  std::string cases, options = "--help";
  for (const Declaration& argument : command.arguments) {
    if (argument.is_positional()) continue;
    options += ' ' + spaced(argument.names, ',');
    if (argument.label.find('|') == std::string::npos) continue;
    cases += fmt::format("      '{} {}') words='{}' ;;\n", command.name, argument.names,
                         spaced(argument.label, '|'));
  }
  return cases + fmt::format("      '{} '*) [[ $current == -* ]] && words='{}' ;;\n", command.name,
                             options);
}

}  // namespace

std::string manual_page(std::span<const CommandHelp> commands) {
  std::string page(manual_start);
  for (const CommandHelp& command : commands) page += manual_section(command);
  return page += manual_end;
}

std::string bash_completion(std::span<const CommandHelp> commands) {
  std::string names, cases;
  for (const CommandHelp& command : commands) {
    (names += ' ') += command.name;
    cases += completion_cases(command);
  }
  return fmt::format(completion_script, names, cases);
}

}  // namespace stripehmm::cli
