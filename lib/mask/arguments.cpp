#include "mask/arguments.hpp"

#include <algorithm>
#include <functional>

#include "base/ascii.hpp"
#include "base/regex.hpp"
#include "base/utf8.hpp"
#include "mask/command_passwords.hpp"
#include "mask/names.hpp"
#include "mask/values.hpp"
#include "shell/simple_commands.hpp"

namespace zero::mask {
namespace {

constexpr int deepest_command_line = 2;

/// The end of what stands before `value`, which is a view into `word`.
std::string_view lead_in(std::string_view word, std::string_view value) {
  constexpr size_t enough = 12;
  return utf8::tail(word.substr(0, value.data() - word.data()), enough);
}

/// For an argument that is a URL, a form, a JSON object, an SQL statement or a script with a here-string.
void learn_fields(Masker& masker, std::string_view word) {
  static const Regex field(
      R"re((?i)(?:(?:^|&)(?:password|secret|token)=|"(?:password|secret|token)" *: *"|(?:password|identified by) +')([^&"']+))re");
  static const Regex here_string(R"re((?:sudo -k?S|passwd|-stdin)[^|;&]*<<< *["']?([^"' ;]+))re");
  static const Regex token_as_user(R"(^https://([\w-]{20,})@)");
  const auto learn = [&](const Regex& form) {
    const std::optional<std::string_view> value = form.capture(word);
    if (value) masker.add_secret(*value, lead_in(word, *value));
  };
  if (contains(word, "@")) learn(token_as_user);
  if (word.find_first_of("&\"'") != npos) learn(field);
  if (contains(word, "<<<")) learn(here_string);
}

/// What stands before `value`, in its word or as the word before.
std::string_view lead_of(std::string_view value, CommandWords words) {
  const auto word = std::ranges::find_if(words, [&](std::string_view one) {
    return std::less_equal()(one.data(), value.data()) && std::less()(value.data(), one.data() + one.size());
  });
  const std::string_view start = lead_in(*word, value);
  return start.empty() ? word[-1] : start;
}

/// After --key or --auth a short word is more likely a field or a method, and `--pass 2` counts.
bool is_secret_value(std::string_view name, std::string_view value) {
  if (!(is_credential_name(name) || is_one_of(name, "pwd setcookie")) || is_no_value(value) ||
      value.starts_with("id="))
    return false;
  const bool is_vague = is_one_of(name, "key auth cookie salt") || name.ends_with("-auth") ||
                        (is_path(value) && !contains(name, "pass"));
  return !is_commonplace(value) || (!is_vague && value.size() > 2);
}

/// How far it is to the closing quote, if one opens just before `begin`. In JSON a backslash comes first.
size_t quoted_size(std::string_view text, size_t begin) {
  if (!ascii::is_one_of(text[begin - 1], "\"'")) return 0;
  const size_t close = text.find(text[begin - 1], begin);
  return close == npos ? 0 : text.find_last_not_of('\\', close - 1) + 1 - begin;
}

void learn_words(Masker& masker, const Strings& words, int depth) {
  const std::vector<std::string_view> views(words.begin(), words.end());
  visit_argument_values(views, [&](std::string_view name, std::string_view value) {
    masker.add_variable(whole_argument, value);
    if (is_secret_value(name, value)) masker.add_secret(value, lead_of(value, views));
  });
  for (const std::string& word : words) {
    learn_fields(masker, word);
    // One argument may be a whole command line: cron's and ssh's are, and so is a title that a process sets.
    if (depth == deepest_command_line || !contains(word, " ")) continue;
    Strings inner;
    for (const Strings& command : shell::simple_commands(word)) {
      inner.insert(inner.end(), command.begin(), command.end());
      inner.emplace_back("|");
    }
    learn_words(masker, inner, depth + 1);
  }
}

}  // namespace

void learn_arguments(Masker& masker, const Strings& words) {
  learn_words(masker, words, 0);
}

std::vector<Span> logged_passwords(Input& input, Span mark) {
  constexpr size_t longest_line = 2 * KiB;
  if (input.text({0, mark.begin}).ends_with("-u ")) return {};  // journalctl -u mysql -perr
  // What follows the same mark again is read from there, so that no text is read over and over.
  size_t end = mark.end;
  while (end - mark.end < longest_line && input.at(end) >= ' ' && !input.has(end, input.text(mark))) ++end;
  std::string_view line = input.text({mark.begin, end});
  // In JSON the next field follows on the same line, or only its comma does.
  line = line.substr(0, line.find("\",\""));
  if (line.ends_with("\",")) line.remove_suffix(2);
  const size_t line_end = mark.begin + line.size();
  if (line.starts_with("CMD (")) line = line.substr(0, line.find_last_not_of(")\"}") + 1);
  if (ascii::is_upper(line.front()) || line.starts_with('_') || line.starts_with("argv"))
    line.remove_prefix(std::min(line.find_first_of("=(:"), line.size() - 1) + 1);
  std::vector<std::string_view> words;
  for (std::string_view word; !line.empty();) {
    std::tie(word, line) = cut(line, ' ');
    word.remove_prefix(std::min(word.find_first_not_of("\"'("), word.size()));
    if (!word.empty()) words.push_back(word);
  }
  std::vector<Span> found;
  visit_argument_values(words, [&](std::string_view name, std::string_view value) {
    if (name == whole_argument) std::tie(name, value) = cut(value, '=');
    value = value.substr(0, value.find_last_not_of("\\\"');}") + 1);
    if (value.starts_with("\\\"")) value.remove_prefix(1);
    value.remove_prefix(std::min(value.find_first_not_of("\"'"), value.size()));
    if (value.starts_with('$') || !is_secret_value(name, value) || is_path(value) || is_placeholder(value))
      return;
    const size_t begin = value.data() - input.text().data();
    found.push_back({begin, begin + std::max(value.size(), quoted_size(input.text({0, line_end}), begin))});
  });
  return found;
}

}  // namespace zero::mask
