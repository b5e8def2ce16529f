#include "chat/line_wrapper.hpp"

#include <algorithm>

namespace zero::chat {
namespace {

constexpr std::string_view closing_marks = ",.;:!?)，。、；：！？）」』】";

void add_code_line(std::string_view line, std::string_view style, size_t columns, Strings& rows) {
  LineWrapper flow = LineWrapper::for_code(line);
  flow.add(line, style);
  flow.finish(columns, rows);
}

}  // namespace

LineWrapper LineWrapper::for_code(std::string_view line) {
  return {"", visible(line.substr(0, line.find_first_not_of(" \t"))), Breaks::anywhere};
}

void LineWrapper::add(std::string_view text, std::string_view style) {
  const std::string shown = visible(text);
  for (const std::string_view cluster : clusters_of(shown))
    cells_.push_back({std::string(cluster), std::string(style), cluster.size() == 1 ? 1 : cells_of(cluster)});
}

void LineWrapper::take_full_rows(size_t columns, Strings& rows) {
  size_t start = 0;
  for (size_t end = 0; (end = end_of_row(start, columns)) < cells_.size();) {
    rows.push_back(take_row(start, end));
    start = end;
    while (breaks_ == Breaks::between_words && start < cells_.size() && cells_[start].text == " ") ++start;
  }
  cells_.erase(cells_.begin(), cells_.begin() + static_cast<ptrdiff_t>(start));
}

void LineWrapper::finish(size_t columns, Strings& rows) {
  take_full_rows(columns, rows);
  if (!cells_.empty() || !has_rows_) rows.push_back(take_row(0, cells_.size()));
  cells_.clear();
}

size_t LineWrapper::end_of_row(size_t start, size_t columns) {
  if (const size_t deepest = columns * 3 / 4; cells_of(lead_) > deepest) lead_ = std::string(deepest, ' ');
  size_t used = cells_of(lead_);
  size_t soft_end = start;
  for (size_t end = start; end < cells_.size(); ++end) {
    if (end > start && may_break_before(end)) soft_end = end;
    used += cells_[end].width;
    if (used > columns && end > start) return soft_end > start ? soft_end : end;
  }
  return cells_.size();
}

/// Chinese and Japanese have no spaces, and break between any two characters.
bool LineWrapper::may_break_before(size_t index) const {
  const Cell& before = cells_[index - 1];
  const Cell& after = cells_[index];
  if (breaks_ == Breaks::anywhere || before.text == " " || after.text == " ") return true;
  return (before.width > 1 || after.width > 1) && !contains(closing_marks, after.text);
}

std::string LineWrapper::take_row(size_t start, size_t end) {
  while (breaks_ == Breaks::between_words && end > start && cells_[end - 1].text == " ") --end;
  std::string row = std::exchange(lead_, hang_);
  while (start < end) {
    const std::string& style = cells_[start].style;
    std::string run;
    for (; start < end && cells_[start].style == style; ++start) run += cells_[start].text;
    row += paint(run, style);
  }
  has_rows_ = true;
  return row;
}

Strings prose_rows(std::string_view text, std::string_view style, size_t columns, const std::string& lead) {
  const std::string hang(cells_of(lead), ' ');
  Strings rows;
  do {
    LineWrapper flow(rows.empty() ? lead : hang, hang, LineWrapper::Breaks::between_words);
    flow.add(chomp(take_line(text)), style);
    flow.finish(columns, rows);
  } while (!text.empty());
  return rows;
}

Strings code_rows(std::string_view text, std::string_view style, size_t columns) {
  Strings rows;
  while (!text.empty()) add_code_line(chomp(take_line(text)), style, columns, rows);
  return rows;
}

std::string_view diff_style(std::string_view line) {
  if (line.starts_with('+')) return ink::green;
  if (line.starts_with('-')) return ink::red;
  return line.starts_with("@@") ? ink::cyan : "";
}

Strings diff_rows(std::string_view patch, size_t columns) {
  Strings rows;
  for (bool in_hunk = false; !patch.empty();) {
    const std::string_view line = chomp(take_line(patch));
    in_hunk = line.starts_with("@@") || (in_hunk && !line.starts_with("diff "));
    // Without the hanging indent, a wrapped row that starts with + or - would look like a diff line of its
    // own.
    const size_t indent = line.empty() ? 0 : std::min(line.find_first_not_of(" \t", 1), line.size()) - 1;
    LineWrapper flow("", " " + visible(line.substr(line.empty() ? 0 : 1, indent)),
                     LineWrapper::Breaks::anywhere);
    flow.add(line, in_hunk ? diff_style(line) : ink::bold);
    flow.finish(columns, rows);
  }
  return rows;
}

}  // namespace zero::chat
