#include "chat/editor.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "chat/ink.hpp"

namespace zero::chat {
namespace {

constexpr std::string_view word_gaps = " \t\n";
constexpr size_t longest_cluster = 128;
/// More than a screen holds, on either side of the cursor.
constexpr size_t drawn_bytes = 16 * KiB;

size_t last_cluster_size(std::string_view text) {
  return text.empty() ? 0 : clusters_of(utf8::tail(text, longest_cluster)).back().size();
}

size_t first_cluster_size(std::string_view text) {
  return text.empty() ? 0 : clusters_of(utf8::head(text, longest_cluster)).front().size();
}

size_t last_word_size(std::string_view text) {
  const size_t last = text.find_last_not_of(word_gaps);
  return last == npos ? text.size() : text.size() - (text.find_last_of(word_gaps, last) + 1);
}

size_t first_word_size(std::string_view text) {
  return std::min(text.find_first_of(word_gaps, text.find_first_not_of(word_gaps)), text.size());
}

}  // namespace

void LineEditor::press(const KeyPress& key) {
  using enum KeyPress::Kind;
  switch (key.kind) {
    case KeyPress::Kind::text: return insert(key.text);
    case left: return move_left(last_cluster_size(before_));
    case right: return move_right(first_cluster_size(after_));
    case word_left: return move_left(last_word_size(before_));
    case word_right: return move_right(first_word_size(after_));
    case home: return move_left(to_line_start());
    case end: return move_right(to_line_end());
    case up: return move_up();
    case down: return move_down();
    case backspace: return before_.resize(before_.size() - last_cluster_size(before_));
    case erase:
    case end_of_input: after_.erase(0, first_cluster_size(after_)); return;
    case erase_word: return kill_left(last_word_size(before_));
    case erase_to_start: return kill_left(to_line_start());
    case erase_to_end: {
      const size_t size = to_line_end();
      move_right(size);
      return kill_left(size);
    }
    case yank: return insert(killed_);
    default: return;
  }
}

std::string LineEditor::take() {
  std::string all = std::exchange(before_, "") + std::exchange(after_, "");
  if (!trim(all).empty() && (history_.empty() || history_.back() != all)) history_.push_back(all);
  age_ = 0;
  return all;
}

void LineEditor::prepend_history(const Strings& entries) {
  history_.insert(history_.begin(), entries.begin(), entries.end());
}

void LineEditor::draw(const std::string& lead, size_t columns, LiveRows& live) const {
  const std::string hang(std::min<size_t>(cells_of(lead), 2), ' ');
  live.rows.push_back(lead);
  size_t used = cells_of(lead);
  const auto add = [&](std::string_view part) {
    for (const std::string_view cluster : clusters_of(part)) {
      const std::string shown = cluster == "\n" ? "" : visible(cluster);
      if (cluster == "\n" || used + cells_of(shown) > columns) {
        live.rows.push_back(hang);
        used = hang.size();
      }
      live.rows.back() += shown;
      used += cells_of(shown);
    }
  };
  add(utf8::tail(before_, drawn_bytes));
  live.cursor_row = live.rows.size() - 1;
  live.before_cursor = live.rows.back();
  add(utf8::head(after_, drawn_bytes));
}

void LineEditor::move_left(size_t bytes) {
  after_.insert(0, before_, before_.size() - bytes);
  before_.resize(before_.size() - bytes);
}

void LineEditor::move_right(size_t bytes) {
  before_.append(after_, 0, bytes);
  after_.erase(0, bytes);
}

void LineEditor::move_up() {
  const size_t start = before_.size() - to_line_start();
  if (start == 0) return recall(age_ + 1);
  const size_t column = cells_of(visible(before_.substr(start)));
  move_left(to_line_start() + 1);
  move_left(to_line_start());
  seek_column(column);
}

void LineEditor::move_down() {
  if (to_line_end() == after_.size()) return recall(age_ - 1);
  const size_t column = cells_of(visible(before_.substr(before_.size() - to_line_start())));
  move_right(to_line_end() + 1);
  seek_column(column);
}

/// From the start of a line.
void LineEditor::seek_column(size_t column) {
  size_t bytes = 0;
  size_t used = 0;
  for (const std::string_view cluster : clusters_of(std::string_view(after_).substr(0, to_line_end()))) {
    used += cells_of(visible(cluster));
    if (used <= column) bytes += cluster.size();
  }
  move_right(bytes);
}

/// Does nothing past either end of the history.
void LineEditor::recall(size_t age) {
  if (age > history_.size()) return;
  if (age_ == 0) draft_ = text();
  age_ = age;
  before_ = age == 0 ? draft_ : history_[history_.size() - age];
  after_.clear();
}

void LineEditor::kill_left(size_t bytes) {
  if (bytes > 0) killed_ = before_.substr(before_.size() - bytes);
  before_.resize(before_.size() - bytes);
}

size_t LineEditor::to_line_start() const {
  return before_.size() - (before_.rfind('\n') + 1);
}

size_t LineEditor::to_line_end() const {
  return std::min(after_.find('\n'), after_.size());
}

}  // namespace zero::chat
