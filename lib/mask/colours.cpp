#include "mask/colours.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "mask/input.hpp"

namespace zero::mask {
namespace {

/// The end of the sequence whose ESC is at `position`, as in ECMA-48.
std::optional<size_t> end_of_sequence(Input& input, size_t position) {
  constexpr size_t longest_parameters = 64;
  constexpr size_t longest_string = 2 * KiB;
  const int kind = input.at(position + 1);
  if (ascii::is_one_of(kind, "]PX^_")) {
    const size_t end = input.skip(position + 2, longest_string,
                                  [](int c) { return c != Input::end && !ascii::is_one_of(c, "\a\x1b\n"); });
    if (input.at(end) == '\a') return end + 1;
    return input.has(end, "\x1b\\") ? std::optional(end + 2) : std::nullopt;
  }
  const char last_parameter = kind == '[' ? '?' : '/';
  const size_t end = input.skip(position + (kind == '[' ? 2 : 1), longest_parameters,
                                [&](int c) { return c >= ' ' && c <= last_parameter; });
  const int last = input.at(end);
  return last > last_parameter && last <= '~' ? std::optional(end + 1) : std::nullopt;
}

/// The end of the piece of a line that is set in `colour` at `position`, with the code that ends the colour.
std::optional<size_t> end_of_coloured(Input& input, size_t position, std::string_view colour) {
  constexpr size_t longest = 256;
  constexpr std::string_view reset = "\x1b[m";
  if (!input.has(position, colour)) return std::nullopt;
  const size_t end = input.skip(position + colour.size(), longest,
                                [](int c) { return c >= 0 && c != escape_character && c != '\n'; });
  return input.has(end, reset) ? std::optional(end + reset.size()) : std::nullopt;
}

}  // namespace

VisibleText::VisibleText(std::string_view original, bool finished,
                         std::initializer_list<std::string_view> dropped_colours)
    : runs_{{0, 0}} {
  Input input(original, finished);
  text_.reserve(original.size());
  size_t copied = 0;
  size_t at = 0;
  while ((at = original.find(escape_character, at)) != npos) {
    std::optional<size_t> end = end_of_sequence(input, at);
    for (const std::string_view colour : dropped_colours) {
      if (const auto coloured = end_of_coloured(input, at, colour)) end = coloured;
    }
    if (input.starved()) break;
    if (!end) {
      ++at;
      continue;
    }
    text_.append(original, copied, at - copied);
    copied = at = *end;
    if (runs_.back().visible == text_.size()) runs_.pop_back();
    runs_.push_back({text_.size(), copied});
  }
  text_.append(original, copied, at - copied);
}

size_t VisibleText::to_original(size_t position) const {
  const Run& run = *std::prev(std::ranges::upper_bound(runs_, position, {}, &Run::visible));
  return run.original + position - run.visible;
}

size_t VisibleText::from_original(size_t position) const {
  const auto next = std::ranges::upper_bound(runs_, position, {}, &Run::original);
  if (next == runs_.begin()) return 0;
  const Run& run = *std::prev(next);
  return std::min(run.visible + position - run.original, next == runs_.end() ? text_.size() : next->visible);
}

std::string without_colours(std::string_view text) {
  return VisibleText(text, true).text();
}

std::string colours_in(std::string_view text, Span range, size_t limit) {
  Input input(text.substr(0, limit), true);
  const std::string_view searched = text.substr(0, range.end);
  std::string colours;
  for (size_t at = range.begin; (at = searched.find(escape_character, at)) != npos; ++at) {
    const std::optional<size_t> end = input.at(at + 1) == '[' ? end_of_sequence(input, at) : std::nullopt;
    // What only looks like a code may be part of the secret.
    if (end && input.text({at + 2, *end - 1}).find_first_not_of("0123456789;:?") == npos)
      colours += input.text({at, *end});
  }
  return colours;
}

}  // namespace zero::mask
