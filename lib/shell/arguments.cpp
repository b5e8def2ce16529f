#include "shell/arguments.hpp"

#include <algorithm>

#include "shell/marks.hpp"
#include "shell/spelling.hpp"

namespace zero::shell {

GetoptArguments::GetoptArguments(Words words, std::string_view valued, Options where) {
  bool options_ended = false;
  bool value_is_next = false;
  for (const std::string& word : words) {
    if (std::exchange(value_is_next, false)) {
      options_.back().second = word;
    } else if (options_ended || word.size() < 2 || word[0] != '-') {
      operands_.push_back(word);
      options_ended |= where == Options::first;
    } else if (word == "--") {
      options_ended = true;
    } else {
      value_is_next = add_options(word, valued);
    }
  }
}

bool GetoptArguments::add_options(std::string_view word, std::string_view valued) {
  if (word.starts_with("--")) {
    options_.emplace_back(cut(word, '='));
    return is_one_of(word, valued);
  }
  for (size_t i = 1; i < word.size(); ++i) {
    auto& [name, value] = options_.emplace_back(concat('-', word[i]), "");
    if (!is_one_of(name, valued)) continue;
    value = word.substr(i + 1);
    return value.empty();
  }
  return false;
}

std::optional<std::string> GetoptArguments::value(std::string_view options) const {
  for (auto option = options_.rbegin(); option != options_.rend(); ++option) {
    if (is_one_of(option->first, options)) return option->second;
  }
  return std::nullopt;
}

Strings GetoptArguments::values(std::string_view options) const {
  Strings all;
  for (const auto& [name, given] : options_) {
    if (is_one_of(name, options)) all.push_back(given);
  }
  return all;
}

Words take_while(Words& words, bool (*wanted)(const std::string&)) {
  const Words taken(words.begin(), std::ranges::find_if_not(words, wanted));
  words = after(words, taken.size());
  return taken;
}

Strings substitute(Words words, const std::string& placeholder, Words values) {
  // Unbounded, many placeholders and many values would multiply.
  constexpr size_t max_added_bytes = 4 * KiB;
  size_t added = 0;
  Strings out;
  for (const std::string& word : words) {
    if (!contains(word, placeholder) || added > max_added_bytes) {
      out.push_back(word);
      continue;
    }
    for (const std::string& value : word == placeholder ? values : values.first(values.empty() ? 0 : 1)) {
      const bool fits = word.size() * value.size() <= max_added_bytes * 16;
      out.push_back(replace_all(word, placeholder, fits ? value : mark::unknown));
      added += out.back().size() + 1;
    }
  }
  return out;
}

}  // namespace zero::shell
