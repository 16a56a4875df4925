#include "arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

namespace stripehmm::cli {

struct Arguments::State {
  CLI::App app;
  std::vector<std::string> words;
  std::string command_line;
  std::string section = "Options";
  bool abbreviations = false;

  std::vector<Declaration> declarations() const {
    std::vector<Declaration> all;
    for (const CLI::Option* option : app.get_options()) {
      if (option == app.get_help_ptr()) continue;
      const bool flag = option->get_expected_max() == 0;
      all.push_back({option->get_name(option->get_positional(), true),
                     flag ? "" : option->get_type_name(), option->get_description(),
                     option->get_group(), option->get_required()});
    }
    return all;
  }

  // `word` in full, if it is the start of just one long option.
  std::string expand(const std::string& word) const {
    if (!word.starts_with("--")) return word;
    const std::size_t end = std::min(word.find('='), word.size());
    const std::string start = word.substr(2, end - 2);
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) {
        if (name.starts_with(start)) names.push_back(name);
      }
    }
    return names.size() == 1 ? "--" + names.front() + word.substr(end) : word;
  }

  // An unknown option upsets the words after it, so it is the fault to name first.
  void refuse_unknown_option() const {
    for (const std::string& word : app.remaining()) {
      if (word.size() > 1 && word.front() == '-' && word != "--") {
        throw UsageError("unknown option " + word);
      }
    }
  }
};

Arguments::Arguments(std::string_view command, std::string_view summary,
                     std::vector<std::string> words)
    : state_(std::make_unique<State>()) {
  state_->command_line = "stripehmm " + std::string(command);
  state_->app.name(state_->command_line)->description(std::string(summary));
  state_->app.get_formatter()->label("REQUIRED", "");
  for (const std::string& word : words) state_->command_line += ' ' + word;
  std::reverse(words.begin(), words.end());  // CLI11 takes them from the back.
  state_->words = std::move(words);
}

Arguments::~Arguments() = default;

void Arguments::positional(std::string_view name, std::string& value, std::string_view help) {
  state_->app.add_option(std::string(name), value, std::string(help))->type_name("")->required();
}

void Arguments::positional(std::string_view name, std::optional<std::string>& value,
                           std::string_view help) {
  const auto take = [&value](const std::string& text) { value = text; };
  state_->app.add_option_function<std::string>(std::string(name), take, std::string(help))
      ->type_name("");
}

void Arguments::positional(std::string_view name, std::vector<std::string>& values,
                           std::string_view help) {
  state_->app.add_option(std::string(name), values, std::string(help))->type_name("")->required();
}

void Arguments::flag(std::string_view names, bool& value, std::string_view help) {
  on_flag(names, help, [&value] { value = true; });
}

void Arguments::on_flag(std::string_view names, std::string_view help, std::function<void()> take) {
  state_->app.add_flag_callback(std::string(names), std::move(take), std::string(help))
      ->group(state_->section);
}

void Arguments::on_option(std::string_view names, std::string_view label, std::string_view help,
                          std::function<void(const std::string&)> take) {
  const std::string name(names.substr(0, names.find(',')));
  const auto take_by_name = [name, take = std::move(take)](const std::string& text) {
    try {
      take(text);
    } catch (const UsageError& error) {
      throw UsageError(name + " " + text + ": " + error.what());
    }
  };
  state_->app.add_option_function<std::string>(std::string(names), take_by_name, std::string(help))
      ->type_name(std::string(label))
      ->group(state_->section);
}

void Arguments::section(std::string_view heading) { state_->section = heading; }

void Arguments::allow_abbreviations() { state_->abbreviations = true; }

void Arguments::parse() {
  for (auto word = state_->words.rbegin();
       state_->abbreviations && word != state_->words.rend() && *word != "--"; ++word) {
    *word = state_->expand(*word);
  }
  try {
    state_->app.parse(state_->words);
  } catch (const CLI::CallForHelp&) {
    throw HelpRequest{state_->app.help(), state_->declarations()};
  } catch (const CLI::ParseError& error) {
    state_->refuse_unknown_option();
    throw UsageError(error.what());
  }
}

bool Arguments::given(std::string_view name) const {
  return state_->app.count(std::string(name)) > 0;
}

const std::string& Arguments::command_line() const { return state_->command_line; }

}  // namespace stripehmm::cli
