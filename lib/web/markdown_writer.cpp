#include "web/markdown_writer.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::web {
namespace {

constexpr size_t max_frames = 16;
constexpr size_t max_markdown_size = 16 * MiB;

}  // namespace

void MarkdownWriter::open(Frame frame) {
  if (frames_.size() == max_frames) {
    ++too_deep_;
  } else {
    frames_.push_back(std::move(frame));
  }
}

void MarkdownWriter::close() {
  if (too_deep_ > 0) {
    --too_deep_;
    return;
  }
  if (opened_ == frames_.size()) out_ += frames_[--opened_].closer;
  frames_.pop_back();
}

void MarkdownWriter::add_words(std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n\f"));
    word.empty() ? void(space_ = true) : put(word);
    text.remove_prefix(std::max<size_t>(word.size(), 1));
  }
}

void MarkdownWriter::add_code_block(std::string_view code) {
  if (trim(code).empty()) return;
  std::string fence = "```";
  while (contains(code, fence)) fence += fence;
  starts_cell_ = false;
  add_break(2);
  put(fence);
  for (breaks_ = 1; !code.empty(); breaks_ = 1) put(chomp(take_line(code)));
  put(fence);
  add_break(2);
}

void MarkdownWriter::add_break(int lines) {
  const bool starts_item = opened_ < frames_.size() && !frames_.back().indent.empty();
  if (!starts_cell_ && !starts_item) breaks_ = std::max(breaks_, lines);
}

void MarkdownWriter::start_row() {
  breaks_ = std::max(breaks_, 1);
  starts_row_ = true;
}

void MarkdownWriter::end_row() {
  breaks_ = 1;
  starts_cell_ = false;
}

void MarkdownWriter::start_cell() {
  if (!std::exchange(starts_row_, false)) {
    breaks_ = 0;
    add_words(" | ");
  }
  starts_cell_ = true;
}

void MarkdownWriter::put(std::string_view text) {
  if (out_.size() > max_markdown_size) throw Error("the page's text is too long");
  if (breaks_ > 0 && !out_.empty()) {
    out_.append(breaks_, '\n');
    for (size_t i = 0; i < opened_; ++i) out_ += frames_[i].indent;
  } else if (space_ && !out_.empty()) {
    out_ += ' ';
  }
  for (; opened_ < frames_.size(); ++opened_) out_ += frames_[opened_].opener;
  out_ += text;
  breaks_ = 0;
  space_ = starts_cell_ = false;
}

}  // namespace zero::web
