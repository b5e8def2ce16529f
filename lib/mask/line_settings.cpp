#include <algorithm>
#include <optional>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "mask/names.hpp"
#include "mask/settings.hpp"

namespace zero::mask {
namespace {

constexpr size_t longest_value = 64 * KiB;

std::string_view without_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.size(), text.find_first_not_of(characters)));
}

/// Some loaders end a line at a lone CR.
std::string_view first_line(std::string_view text) {
  return text.substr(
      0, std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
}

/// Whether `text` starts as `NAME=` does.
bool starts_assignment(std::string_view text) {
  const auto in_name = [](char c) { return ascii::is_upper(c) || ascii::is_digit(c) || c == '_'; };
  const auto end = std::ranges::find_if_not(text, in_name);
  return end != text.begin() && end != text.end() && *end == '=';
}

/// What is inside the quotes that `text` starts with, if they close and nothing is joined to them.
std::optional<std::string_view> inside_quotes(std::string_view text) {
  if (text.empty() || !ascii::is_one_of(text[0], "\"'`")) return std::nullopt;
  const bool is_triple = text.starts_with(R"(""")") || text.starts_with("'''");
  const std::string_view quote = text.substr(0, is_triple ? 3 : 1);
  const size_t limit = std::min(text.size(), longest_value);
  size_t end = quote.size();
  while (end < limit && !text.substr(end).starts_with(quote))
    end += quote[0] == '"' && text[end] == '\\' ? 2 : 1;
  if (end >= limit) return std::nullopt;
  const std::string_view after = text.substr(end + quote.size());
  if (!after.empty() && !ascii::is_one_of(after[0], " \t\r\n,;#")) return std::nullopt;
  return text.substr(quote.size(), end - quote.size());
}

/// The list or table that `text` starts with, if it is the whole value.
std::optional<std::string_view> bracketed(std::string_view text) {
  size_t depth = 0;
  char quote = 0;
  for (size_t i = 0; i < std::min(text.size(), longest_value); ++i) {
    if (quote != 0) {
      if (text[i] == quote) quote = 0;
      if (text[i] == '\\') ++i;
    } else if (ascii::is_one_of(text[i], "\"'")) {
      quote = text[i];
    } else if (ascii::is_one_of(text[i], "[{")) {
      ++depth;
    } else if (ascii::is_one_of(text[i], "]}") && --depth == 0) {
      const std::string_view after = trim(first_line(text.substr(i + 1)));
      return after.empty() || after[0] == '#' ? std::optional(text.substr(0, i + 1)) : std::nullopt;
    }
  }
  return std::nullopt;
}

class LineReader {
 public:
  LineReader(std::string_view text, Format format, FileSettings& out)
      : rest_(text), format_(format), is_kubernetes_secret_(contains(text, "kind: Secret")), out_(out) {}

  void read() {
    while (!rest_.empty()) {
      line_ = first_line(rest_);
      if (!trim(line_).empty()) read_line();
      rest_.remove_prefix(std::min(rest_.size(), first_line(rest_).size() + 1));
    }
  }

 private:
  /// A name in YAML whose value is on the lines below it.
  struct Parent {
    std::string name;
    size_t indent = 0;
    bool holds_text = false;  ///< it ended in `|` or `>`, so those lines are not settings
  };

  /// Leaves `rest_` on the last line that it has read.
  void read_line() {
    const size_t indent = line_.find_first_not_of(" \t");
    const bool is_item = line_.substr(indent).starts_with("- ");
    if (indent + (is_item ? 1 : 0) <= parent_.indent && line_[indent] != '#') parent_ = {};
    if (parent_.holds_text && is_credential_name(parent_.name)) return add(parent_.name, trim(line_));
    is_comment_ = ascii::is_one_of(line_[indent], "#;");
    std::string_view start = without_leading(line_, " \t#;");
    if (is_item) start = without_leading(start.substr(1), " ");
    do {
      move_to(start.data());
      read_setting(start, indent);
      start = without_leading(rest_of_line(), " \t;");
    } while (starts_assignment(start) || (start.starts_with("export ") && contains(start, "=")));
  }

  void read_setting(std::string_view line, size_t indent) {
    const size_t separator = separator_in(line);
    if (separator == npos) return read_value(is_comment_ ? "" : parent_.name, false);
    std::string_view name = trim(line.substr(0, separator));
    while (!name.empty() && ascii::is_one_of(name.back(), "\"'")) name.remove_suffix(1);
    const bool is_yaml = line[separator] == ':' && format_ != Format::properties;
    if (is_comment_ && is_yaml && contains(name, " ")) return read_value("", false);
    // Neither "export" nor the registry in "//registry/:_authToken" is part of the name.
    if (!is_yaml || name.starts_with('"')) name.remove_prefix(name.find_last_of(" \t:\"'") + 1);
    move_to(line.data() + separator + 1);
    rest_ = without_leading(rest_, " \t");
    if (is_yaml && read_yaml_marks(name, indent)) return;
    read_value(name, is_yaml);
  }

  size_t separator_in(std::string_view line) const {
    if (format_ == Format::properties && !is_comment_) {
      const size_t name_end = line.find_first_of("=: \t");
      const size_t next = line.find_first_not_of(" \t", name_end);
      return next != npos && ascii::is_one_of(line[next], "=:") ? next : name_end;
    }
    for (size_t at = 0; (at = line.find_first_of("=:", at)) != npos; ++at) {
      const std::string_view after = line.substr(at + 1);
      if (after.starts_with("//") && line[at] == ':') return npos;
      // The padding of a long word of base64 is no separator.
      if (line[at] == '=')
        return at > 0 && after.find_first_not_of('=') == npos && is_padded(line) ? npos : at;
      if (after.empty() || ascii::is_one_of(after[0], " \t\"") || is_credential_word(line.substr(0, at)))
        return at;
    }
    return npos;
  }

  static bool is_padded(std::string_view line) {
    return line.size() % 4 == 0 && std::ranges::any_of(line, ascii::is_lower) &&
           line.find_first_of("_. ") == npos && std::ranges::any_of(line, ascii::is_digit);
  }

  static bool is_credential_word(std::string_view word) {
    return word.size() < 64 && word.find_first_of(" /:") == npos && is_credential_name(word);
  }

  /// Skips an anchor or a tag. Returns true if no value follows on this line.
  bool read_yaml_marks(std::string_view name, size_t indent) {
    std::string_view value = rest_of_line();
    while (!value.empty() && ascii::is_one_of(value[0], "&!") && contains(value, " "))
      value = without_leading(value.substr(value.find(' ')), " ");
    move_to(value.data());
    value = trim(value.substr(0, value.starts_with('#') ? 0 : value.find(" #")));
    if (value.size() > 3 || value.find_first_not_of("|>+-") != npos) return false;
    if (!is_comment_) parent_ = {std::string(name), indent, !value.empty()};
    return true;
  }

  void read_value(std::string_view name, bool is_yaml) {
    const std::string_view text = is_comment_ ? rest_of_line() : rest_;
    const bool may_nest =
        is_yaml || format_ == Format::toml || text.starts_with("[\"") || text.starts_with("{\"");
    const bool opens =
        may_nest && (text.starts_with('[') || text.starts_with('{')) && !text.starts_with("{{");
    const auto nested = opens && failures_left_ > 0 ? bracketed(text) : std::nullopt;
    if (opens && !nested && failures_left_ > 0) --failures_left_;
    if (nested) {
      read_nested(*nested, is_yaml ? Format::lines : Format::toml, name, out_);
      return rest_.remove_prefix(nested->size());
    }
    if (const auto inside = format_ == Format::properties ? std::nullopt : inside_quotes(text)) {
      add(name, *inside, text[0] == '"');
      return move_to(inside->data() + inside->size() + (inside->data() - text.data()));
    }
    const std::string_view written = unquoted_value(text);
    rest_.remove_prefix(written.size());
    add(name, written, format_ == Format::properties);
    out_.back().needs_quotes = format_ == Format::toml && !is_comment_;
  }

  std::string_view unquoted_value(std::string_view text) {
    size_t end = rest_of_line().size();
    // A backslash continues the line, unless the next one is a setting of its own.
    while (end > 0 && text[end - 1] == '\\' && end < text.size()) {
      const size_t next = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
      const std::string_view line = first_line(text.substr(next));
      if (line.empty() || (format_ != Format::properties && contains(line, "="))) break;
      end = next + line.size();
    }
    text = text.substr(0, end);
    for (size_t at = 0; format_ != Format::properties && (at = text.find_first_of(" \t", at)) != npos; ++at) {
      const std::string_view next = text.substr(at + 1);
      if (!next.starts_with('#') && !starts_assignment(next) && !next.starts_with("export ")) continue;
      text = text.substr(0, at > 0 && text[at - 1] == ';' ? at - 1 : at);
      break;
    }
    if (text.starts_with("# ")) return text.substr(0, 0);
    return text.substr(0, text.find_last_not_of(" \t") + 1);
  }

  void add(std::string_view name, std::string_view written, bool has_escapes = false) {
    // Only the default in `${NAME:-default}` is a value.
    if (const size_t at = written.find(":-");
        written.starts_with("${") && written.ends_with('}') && at != npos)
      written = written.substr(at + 2, written.size() - at - 3);
    const std::string value = replace_all(written, "\r\n", "\n");
    const bool is_credential = (is_kubernetes_secret_ && is_one_of(parent_.name, "data stringData")) ||
                               names_many_credentials(parent_.name);
    out_.push_back({std::string(name), written, has_escapes ? without_escapes(value) : value, is_credential,
                    is_comment_});
  }

  /// Doesn't search again for the end of a line that has many settings.
  std::string_view rest_of_line() {
    if (rest_.data() > line_.data() + line_.size()) line_ = first_line(rest_);
    return line_.substr(rest_.data() - line_.data());
  }

  void move_to(const char* position) { rest_.remove_prefix(position - rest_.data()); }

  std::string_view rest_;
  Format format_;
  bool is_kubernetes_secret_;
  FileSettings& out_;
  std::string_view line_;
  bool is_comment_ = false;
  Parent parent_;
  size_t failures_left_ = 100;  ///< bounds the time that goes into brackets which never close
};

}  // namespace

void read_lines(std::string_view text, Format format, FileSettings& out) {
  LineReader(text, format, out).read();
}

}  // namespace zero::mask
