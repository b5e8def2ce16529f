#include "chat/markdown.hpp"

#include <algorithm>

#include "chat/inlines.hpp"
#include "chat/table.hpp"

namespace zero::chat {
namespace {

/// A long line is flushed in pieces: past the first size at a space outside all markup, and past the second
/// anywhere.
constexpr size_t usual_piece = 160;
constexpr size_t longest_piece = 2000;
constexpr size_t max_table_lines = 100;
constexpr size_t code_indent = 4;

size_t run_of(std::string_view text, std::string_view characters) {
  return std::min(text.find_first_not_of(characters), text.size());
}

bool has_open_markup(std::string_view text) {
  const auto count = [&](char mark) { return std::ranges::count(text, mark); };
  const size_t strong_marks = (text.size() - replace_all(text, "**", "").size()) / 2;
  return count('`') % 2 != 0 || count('*') % 2 != 0 || strong_marks % 2 != 0 || count('[') > count(']');
}

bool is_rule(std::string_view line) {
  const std::string marks = replace_all(line, " ", "");
  return marks.size() >= 3 && contains("-*_", marks.substr(0, 1)) &&
         marks.find_first_not_of(marks[0]) == npos;
}

/// The size of "- " or "12. ", or 0.
size_t list_marker_size(std::string_view text) {
  const size_t digits = run_of(text, "0123456789");
  const std::string_view mark = text.substr(digits, 2);
  const bool marks = digits > 0 ? mark == ". " || mark == ") " : mark == "- " || mark == "* " || mark == "+ ";
  return marks && digits < 10 ? digits + 2 : 0;
}

}  // namespace

Strings Markdown::feed(std::string_view delta, size_t columns) {
  columns_ = columns;
  for (const char next : delta) {
    if (next == '\n') {
      end_line();
      continue;
    }
    if (is_ripe(next)) flush();
    held_ += next;
  }
  return std::exchange(rows_, {});
}

Strings Markdown::rest(size_t columns) const {
  Markdown ended = *this;
  ended.columns_ = columns;
  if (flow_ || !held_.empty()) ended.end_line();
  ended.end_table();
  return std::move(ended.rows_);
}

bool Markdown::is_ripe(char next) const {
  constexpr size_t longest_character = 4;
  if (held_.size() >= longest_piece)
    return (next & 0xC0) != 0x80 || held_.size() >= longest_piece + longest_character;
  return held_.size() >= usual_piece && held_.back() == ' ' && next != ' ' && held_.front() != '|' &&
         !has_open_markup(held_);
}

void Markdown::flush() {
  const std::string_view text = flow_ ? held_ : open_line(held_);
  is_code_ ? flow_->add(text, style_) : add_inlines(text, style_, styled_, *flow_);
  flow_->take_full_rows(columns_, rows_);
  held_.clear();
}

void Markdown::end_line() {
  if (held_.ends_with('\r')) held_.pop_back();
  if (flow_ || !take_whole_line(held_)) {
    flush();
    flow_->finish(columns_, rows_);
  }
  flow_.reset();
  held_.clear();
}

void Markdown::end_table() {
  if (table_.empty()) return;
  if (std::exchange(owes_blank_, false)) rows_.emplace_back();
  std::ranges::move(table_rows(std::exchange(table_, {}), styled_, columns_), std::back_inserter(rows_));
  has_text_ = true;
}

/// Handles the kinds of line that can be recognised only when complete. Returns whether this line was one.
bool Markdown::take_whole_line(std::string_view line) {
  const std::string_view text = trim(line);
  if (take_fence(line)) return true;
  if (!fence_.empty()) return false;
  if (text.starts_with('|')) {
    table_.emplace_back(text);
    if (table_.size() == max_table_lines) end_table();
    return true;
  }
  end_table();
  if (text.empty()) {
    owes_blank_ = has_text_;
    return true;
  }
  if (!is_rule(text)) return false;
  open_line("");
  rows_.push_back(paint(replace_all(std::string(columns_, '-'), "-", "─"), ink::dim));
  return true;
}

bool Markdown::take_fence(std::string_view line) {
  const std::string_view text = trim(line);
  const std::string_view marks = text.substr(0, run_of(text, text.starts_with('~') ? "~" : "`"));
  const std::string_view language = trim(text.substr(marks.size()));
  const bool closes = !fence_.empty() && marks.starts_with(fence_) && language.empty();
  if (!closes && (!fence_.empty() || marks.size() < 3 || contains(language, "`"))) return false;
  open_line("");
  fence_ = closes ? "" : marks;
  is_diff_ = language == "diff" || language == "patch";
  std::ranges::move(code_rows(line, ink::dim, columns_), std::back_inserter(rows_));
  return true;
}

/// Tells the kind of a line from its start, and gives what follows the marks.
std::string_view Markdown::open_line(std::string_view text) {
  end_table();
  if (std::exchange(owes_blank_, false)) rows_.emplace_back();
  has_text_ = true;
  const size_t indent = run_of(text, " \t");
  const bool is_item = list_marker_size(text.substr(indent)) > 0;
  const bool is_indented = indent >= code_indent || text.starts_with('\t');
  is_code_ = !fence_.empty() || (is_indented && !in_list_);
  if (!is_code_) {
    in_list_ = is_item || (in_list_ && indent > 0) || (in_list_ && text.empty());
    return open_prose(text);
  }
  style_ = is_diff_ ? diff_style(text) : "";
  flow_ = LineWrapper::for_code(text);
  return text;
}

std::string_view Markdown::open_prose(std::string_view text) {
  std::string lead = visible(text.substr(0, run_of(text, " \t")));
  text.remove_prefix(run_of(text, " \t"));
  for (; text.starts_with('>'); text.remove_prefix(text.starts_with("> ") ? 2 : 1))
    lead += paint("│ ", ink::dim);
  std::string hang = lead;
  style_ = "";
  if (const size_t marker = list_marker_size(text)) {
    lead += marker == 2 ? "• " : text.substr(0, marker);
    hang.append(marker, ' ');
    text.remove_prefix(marker);
  }
  if (const size_t level = run_of(text, "#"); level > 0 && text.substr(level).starts_with(' ')) {
    style_ = ink::bold;
    if (styled_) text.remove_prefix(level + 1);
  }
  flow_.emplace(lead, hang, LineWrapper::Breaks::between_words);
  return text;
}

}  // namespace zero::chat
