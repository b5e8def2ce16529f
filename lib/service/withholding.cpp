#include "service/withholding.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/ascii.hpp"
#include "base/utf8.hpp"
#include "mask/escapes.hpp"
#include "mask/values.hpp"
#include "service/harmless.hpp"

namespace zero::service {
namespace {

constexpr size_t shortest_value = 8;

bool is_quote(char c) {
  return ascii::is_one_of(c, "\"'`");
}

/// With up to three layers of percent, JSON, C and systemd escapes undone.
std::string decoded(std::string_view escaped) {
  std::string text = replace_all(replace_all(escaped, "%%", "%"), "$$", "$");
  for (int layer = 0; layer < 3 && text.find_first_of("%\\") != npos; ++layer) {
    mask::Input input(text, true);
    std::string plain;
    for (size_t at = 0; at < text.size();) {
      const auto escape = text[at] == '%' || text[at] == '\\' ? mask::read_escape(input, at) : std::nullopt;
      plain += escape ? escape->meaning() : std::string_view(&text[at], 1);
      at = escape ? escape->end : at + 1;
    }
    text = std::move(plain);
  }
  return text;
}

/// The form in which values are compared, whatever their case and quoting.
std::string comparable(std::string_view text) {
  std::string form = lowercase(text);
  std::erase_if(form, [](char c) { return is_quote(c) || c == '\\'; });
  std::ranges::replace(form, '+', ' ');
  return form;
}

std::string letters_and_digits(std::string_view text) {
  std::string folded = lowercase(text);
  std::erase_if(folded, [](char c) { return !ascii::is_alnum(c); });
  return folded;
}

/// Whether a variable, flag, header or key of this name may hold a credential.
bool may_name_credential(std::string_view name) {
  constexpr const char* stems[]{"pass",   "pwd", "secret",  "token",  "key",  "auth", "cred",
                                "bearer", "jwt", "session", "cookie", "priv", "sig",  "otp"};
  const std::string folded = letters_and_digits(name);
  if (std::ranges::any_of(stems, [&](const char* stem) { return contains(folded, stem); })) return true;
  std::string segments = " ";
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && ascii::is_lower(name[i - 1]) && ascii::is_upper(name[i])) segments += ' ';
    segments += ascii::is_letter(name[i]) ? static_cast<char>(ascii::to_lower(name[i])) : ' ';
  }
  return contains(segments += ' ', " pw ") || contains(segments, " pat ") || folded == "pw" ||
         folded == "pat";
}

/// What stands before the `=` or `:` at `end`, back to a blank or another of those, or to its opening quote.
std::string_view name_before(std::string_view line, size_t end) {
  while (end > 0 && ascii::is_blank(line[end - 1])) --end;
  size_t start = end;
  if (start > 1 && is_quote(line[start - 1])) {
    if (const size_t opening = line.rfind(line[start - 1], start - 2); opening != npos) start = opening;
  }
  while (start > 0 && !ascii::is_one_of(line[start - 1], " \t=:") &&
         (start == end || !is_quote(line[start - 1]) || !is_quote(line[end - 1])))
    --start;
  return line.substr(start, end - start);
}

/// The flag whose first dash is at `start`. Quotes, round it or inside it, keep its blanks.
std::string_view flag_at(std::string_view line, size_t start) {
  char quote = start > 0 && is_quote(line[start - 1]) ? line[start - 1] : '\0';
  size_t end = start;
  for (; end < line.size() && line[end] != '=' && (quote || !ascii::is_one_of(line[end], " \t,")); ++end) {
    if (is_quote(line[end]) && (!quote || quote == line[end])) quote = quote ? '\0' : line[end];
  }
  return line.substr(start, end - start);
}

enum class Danger { none, unknown_shape, credential, environment };

Danger danger_in_name(std::string_view name) {
  const std::string folded = letters_and_digits(name);
  if (folded.ends_with("environment") || folded.ends_with("environmentfile") ||
      contains(folded, "credential"))
    return Danger::environment;
  return may_name_credential(name) ? Danger::credential : Danger::none;
}

Danger danger_in_line(std::string_view line) {
  const bool spaced_out = contains(line, "=") && letters_and_digits(cut(line, '=').first) == "environment";
  Danger danger = spaced_out ? Danger::environment : Danger::none;
  for (size_t at = 0, flag_end = 0; at < line.size(); ++at) {
    if (line[at] == '=' || line[at] == ':') danger = std::max(danger, danger_in_name(name_before(line, at)));
    if (line[at] != '-' || at < flag_end || (at > 0 && ascii::is_alnum(line[at - 1]))) continue;
    const std::string_view flag = flag_at(line, at);
    flag_end = at + flag.size();
    if (may_name_credential(flag)) danger = std::max(danger, Danger::credential);
  }
  return danger;
}

/// The quote that is open at the end of `line`, of those that start a value.
char open_quote_after(std::string_view line, char quote) {
  char previous = 0;
  for (const char c : line) {
    if (quote ? c == quote && previous != '\\' : is_quote(c) && previous == '=') quote = quote ? '\0' : c;
    if (!ascii::is_blank(c)) previous = c;
  }
  return quote;
}

/// A line, with all that continue it.
struct LogicalLine {
  std::vector<std::string_view> lines;
  Strings readings;  ///< its lines as each program may join them, both as they are and decoded
  Danger danger = Danger::none;
};

/// Finds comments such as "# the old token was x", in which the credential's name is not an assignment.
bool is_comment_on_credential(std::string_view line) {
  line = trim(line);
  return (line.starts_with('#') || line.starts_with(';')) &&
         std::ranges::any_of(split(line, " \t"), may_name_credential);
}

LogicalLine take_statement(std::string_view& text, const Withholder::Lines& own_lines) {
  LogicalLine statement;
  std::array<std::string, 3> joined;  // by a shell, by systemd, and with the comments
  char quote = 0;
  for (bool continues = true; continues && !text.empty();) {
    std::string_view line = take_line(text);
    line.remove_suffix(line.ends_with('\n'));
    statement.lines.push_back(line);
    line = trim(line);
    const bool is_comment = line.empty() || line.starts_with('#') || line.starts_with(';');
    const bool is_inner_comment = is_comment && statement.lines.size() > 1 && !quote;
    if (!is_inner_comment) {
      quote = open_quote_after(line, quote);
      continues = quote || line.ends_with('\\') || (!is_comment && line.ends_with(':'));
      line.remove_suffix(line.ends_with('\\'));
      joined[0] += line;
      joined[1] += concat(line, " ");
    }
    joined[2] += concat(line, " ");
  }
  for (const std::string& reading : std::span(joined).first(statement.lines.size() > 1 ? 3 : 1)) {
    statement.readings.push_back(reading);
    if (std::string plain = decoded(reading); plain != reading)
      statement.readings.push_back(std::move(plain));
  }
  for (const std::string& reading : statement.readings)
    statement.danger = std::max(statement.danger, danger_in_line(reading));
  const bool is_ours = statement.lines.size() == 1 && own_lines.contains(trim(statement.lines[0]));
  if (!is_ours && (!std::ranges::all_of(statement.readings, is_harmless) ||
                   is_comment_on_credential(statement.readings.back())))
    statement.danger = std::max(statement.danger, Danger::unknown_shape);
  return statement;
}

/// Without each "NAME=" that it starts with. The padding of base64 ends no name.
std::string_view without_names(std::string_view field) {
  const auto in_name = [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "_.-"); };
  while (true) {
    field = trim(field);
    const size_t end = std::ranges::find_if_not(field, in_name) - field.begin();
    if (end == 0 || end + 1 >= field.size() || field[end] != '=' || field[end + 1] == '=') return field;
    field.remove_prefix(end + 1);
  }
}

/// A key in base64 may start with a slash too, and is not commonplace.
bool ends_in_path(std::string_view value) {
  const std::string_view last_word = without_names(value.substr(value.find_last_of(" \t") + 1));
  const bool is_rooted =
      last_word.starts_with('/') || last_word.starts_with("./") || last_word.starts_with("~/");
  return is_rooted && last_word.size() >= shortest_value && mask::is_commonplace(last_word);
}

}  // namespace

Withholder::Withholder(const Strings& secrets, const mask::Masker& masker) : masker_(masker) {
  for (const std::string& secret : secrets) note(secret);
}

void Withholder::note(std::string_view value) {
  for (const std::string& form : {comparable(value), comparable(decoded(value))}) {
    const size_t size = std::min(form.size(), shortest_value);
    if (size == 0) continue;
    endings_.insert(form.substr(form.size() - size));
    sizes_.insert(size);
  }
}

void Withholder::vouch_for(std::string_view text) {
  while (!text.empty()) own_lines_.emplace(trim(take_line(text)));
}

void Withholder::collect(std::string_view text) {
  // Where a value ends depends on who reads it, so each way of cutting the line is tried.
  constexpr std::string_view cuts[]{
      "", "\"", "'", "\"'`", " \t", " \t\"'`", {" \t\"'`,;&|()[]{}<>@?:\r\v\f\xC2\xE2\0", 26}};
  while (!text.empty()) {
    const LogicalLine statement = take_statement(text, own_lines_);
    if (statement.danger == Danger::none) continue;
    for (const std::string& reading : statement.readings) {
      for (const std::string_view separators : cuts) {
        for (const std::string& field : split(without_names(reading), separators)) {
          const std::string_view value = without_names(field);
          if (value.size() >= shortest_value && !ends_in_path(value)) note(value);
        }
      }
    }
  }
}

bool Withholder::holds_value(std::string_view line) const {
  const std::string form = comparable(line);
  for (const size_t size : sizes_) {
    for (size_t at = 0; at + size <= form.size(); ++at) {
      if (endings_.contains(std::string_view(form).substr(at, size))) return true;
    }
  }
  return !masker_.find(line).empty();
}

Strings Withholder::show(std::string_view text) const {
  Strings shown;
  while (!text.empty()) {
    const LogicalLine statement = take_statement(text, own_lines_);
    const bool withheld = statement.danger != Danger::none ||
                          std::ranges::any_of(statement.readings,
                                              [this](const std::string& line) { return holds_value(line); });
    for (const std::string_view line : statement.lines) {
      shown.push_back(statement.danger == Danger::environment ? "Environment=<withheld>"
                      : withheld                              ? "<withheld>"
                                 : utf8::printable(line.substr(0, line.size() - line.ends_with('\r'))));
    }
  }
  return shown;
}

std::string masked_diff(std::string_view before, std::string_view after, Withholder withholder) {
  before = utf8::without_bom(before);
  withholder.vouch_for(after);
  withholder.collect(before);
  withholder.collect(after);
  const auto only_in = [&](std::string_view text, std::string_view other, std::string_view sign) {
    std::set<std::string_view> kept;
    while (!other.empty()) kept.insert(chomp(take_line(other)));
    std::string lines;
    for (const std::string& shown : withholder.show(text)) {
      const std::string_view line = chomp(take_line(text));
      if (!kept.contains(line) && !trim(line).empty()) lines += concat(sign, shown, "\n");
    }
    return lines;
  };
  return only_in(before, after, "- ") + only_in(after, before, "+ ");
}

}  // namespace zero::service
