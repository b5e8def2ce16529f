#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "mask/names.hpp"
#include "mask/settings.hpp"

namespace zero::mask {
namespace {

/// Gives each value the name that last stood before a `:` or `=`, or that of the list which it is in.
class NestedReader {
 public:
  NestedReader(std::string_view text, Format format, std::string_view name, FileSettings& out)
      : rest_(text), format_(format), name_(name), out_(out) {}

  void read() {
    while (!rest_.empty()) {
      const char c = rest_[0];
      if (ascii::is_one_of(c, "\"'`")) {
        read_string();
      } else if (in_word(c)) {
        read_word();
      } else {
        read_punctuation(c);
        rest_.remove_prefix(1);
      }
    }
  }

 private:
  bool in_word(char c) const {
    if (format_ == Format::source) return ascii::is_alnum(c) || ascii::is_one_of(c, "_$");
    return !ascii::is_one_of(c, " \t\r\n\"'`{}[],:=");
  }

  void read_punctuation(char c) {
    if (ascii::is_one_of(c, "[{(")) {
      holds_credentials_ = c == '{' && names_many_credentials(name_);
      // In `env["TOKEN"]` and `read("TOKEN")` the brackets hold no value.
      lists_.push_back(c == '[' && (follows_name_ || format_ != Format::source) ? name_ : "");
      name_ = lists_.back();
    } else if (ascii::is_one_of(c, "]})") && !lists_.empty()) {
      lists_.pop_back();
      holds_credentials_ = false;
    }
    if (ascii::is_one_of(c, ",;]}") || (c == '\n' && !follows_name_))
      name_ = lists_.empty() ? "" : lists_.back();
    if (!ascii::is_one_of(c, " \t\r\n")) follows_name_ = false;
  }

  void read_string() {
    const char quote = rest_[0];
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != quote && (rest_[end] != '\n' || quote == '`'))
      end += rest_[end] == '\\' ? 2 : 1;
    const std::string_view written = rest_.substr(1, end - 1);
    rest_.remove_prefix(std::min(rest_.size(), end + 1));
    if (format_ == Format::source && rest_.starts_with("] =")) rest_.remove_prefix(1);
    if (!take_name(written))
      out_.push_back({std::string(name_), written, without_escapes(written), holds_credentials_});
  }

  void read_word() {
    const std::string_view start = rest_;
    rest_.remove_prefix(std::ranges::find_if_not(rest_, [&](char c) { return in_word(c); }) - rest_.begin());
    const bool is_value = follows_name_ || (!lists_.empty() && !lists_.back().empty());
    if (format_ == Format::source || !is_value) {
      take_name(start.substr(0, start.size() - rest_.size()));
      return;
    }
    const std::string_view written = trim(start.substr(0, start.find_first_of(",]}\n")));
    rest_ = start.substr(std::max<size_t>(written.size(), 1));
    follows_name_ = false;
    out_.push_back({.name = std::string(name_),
                    .written = written,
                    .value = std::string(written),
                    .is_credential = holds_credentials_,
                    .needs_quotes = format_ != Format::lines});
  }

  /// Takes `word` for the name of what follows, if a separator comes next.
  bool take_name(std::string_view word) {
    const std::string_view next = rest_.substr(std::min(rest_.size(), rest_.find_first_not_of(" \t")));
    if (next.starts_with("==") || next.starts_with("!=")) name_ = "";
    follows_name_ = !next.empty() && ascii::is_one_of(next[0], ":=") && !next.starts_with("==");
    if (!follows_name_) return false;
    // A type may stand between a name and its value: `token: string = "x"`.
    if (format_ != Format::source || !is_one_of(lowercase(word), "string str")) name_ = word;
    rest_ = next.substr(next.starts_with("=>") || next.starts_with(":=") ? 2 : 1);
    return true;
  }

  std::string_view rest_;
  Format format_;
  std::string_view name_;
  bool follows_name_ = true;
  bool holds_credentials_ = false;       ///< the name of the open table says that all its values are
  std::vector<std::string_view> lists_;  ///< for each open bracket, the name that its values have
  FileSettings& out_;
};

}  // namespace

void read_nested(std::string_view text, Format format, std::string_view name, FileSettings& out) {
  NestedReader(text, format, name, out).read();
}

}  // namespace zero::mask
