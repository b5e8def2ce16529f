#include "mask/surroundings.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "mask/colours.hpp"
#include "mask/names.hpp"
#include "mask/sightings.hpp"

namespace zero::mask {
namespace {

/// The tokens before which, and after which, nothing belongs to the mask's line.
constexpr std::string_view line_starts = "\n echo printf";
constexpr std::string_view line_ends = "\n > |";

bool is_in_word(char c) {
  return ascii::is_alnum(c) || (c & 0x80) != 0;
}

Strings tokens_of(std::string_view coloured) {
  const std::string text = replace_all(without_colours(coloured), "\\n", "\n");
  Strings tokens;
  bool in_word = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '_' || c == '-') continue;
    if (std::string_view(text).substr(at).starts_with(placeholder)) {
      tokens.emplace_back("mask");
      at += placeholder.size() - 1;
    } else if (is_in_word(c)) {
      if (!in_word) tokens.emplace_back();
      tokens.back() += static_cast<char>(ascii::to_lower(c));
    } else if (!ascii::is_one_of(c, " \t\r\"'`\\,;+")) {
      tokens.emplace_back(1, c == ':' ? '=' : c);
    }
    in_word = is_in_word(c);
  }
  return tokens;
}

/// What two masks have in common on one side.
struct CommonSide {
  size_t tokens = 0;  ///< this and the next three are of the mask's line
  size_t words = 0;
  size_t letters = 0;
  bool has_name = false;  ///< a word and the `=` or `:` after it, if this is the side before the mask
  size_t words_beyond = 0;
};

CommonSide shared_by(const Strings& one, const Strings& other) {
  CommonSide shared;
  bool on_line = true;
  for (size_t i = 0; i < std::min(one.size(), other.size()) && one[i] == other[i]; ++i) {
    on_line &= one[i] != "\n";
    const bool is_word = is_in_word(one[i][0]);
    if (on_line) ++shared.tokens;
    if (is_word) ++(on_line ? shared.words : shared.words_beyond);
    if (!is_word || !on_line) continue;
    shared.letters += one[i].size();
    shared.has_name |= i > 0 && one[i - 1] == "=";
  }
  return shared;
}

bool is_edge(const Strings& side, size_t index, std::string_view edges) {
  return index >= side.size() || is_one_of(side[index], edges);
}

bool has_word(const Strings& side, std::string_view edges) {
  for (size_t i = 0; !is_edge(side, i, edges); ++i) {
    if (is_in_word(side[i][0]) && !parse_count(side[i])) return true;
  }
  return false;
}

}  // namespace

MaskContext::MaskContext(std::string_view before, std::string_view after)
    : before_(tokens_of(before.substr(before.size() - std::min(before.size(), Sighting::context_size)))),
      after_(tokens_of(after.substr(0, Sighting::context_size))) {
  std::ranges::reverse(before_);
  is_alone_ = !has_word(before_, line_starts) && !has_word(after_, line_ends);
}

std::optional<ContextMatch> MaskContext::agreement_with(const MaskContext& other) const {
  constexpr size_t letters_beyond_chance = 12;
  const CommonSide before = shared_by(before_, other.before_);
  const CommonSide after = shared_by(after_, other.after_);
  const auto is_whole_line = [&](const MaskContext& one) {
    return is_edge(one.before_, before.tokens, line_starts) && is_edge(one.after_, after.tokens, line_ends);
  };
  const bool has_host = after.words > 0 && after_[0] == "@";
  const bool is_copy = before.has_name || has_host ||
                       before.letters + after.letters >= letters_beyond_chance ||
                       (before.words + after.words > 0 && (is_whole_line(*this) || is_whole_line(other))) ||
                       (is_alone_ && other.is_alone_);
  if (!is_copy) return std::nullopt;
  return ContextMatch{before.words, after.words, 0, before.words_beyond + after.words_beyond};
}

bool MaskContext::assigns_credential() const {
  if (before_.size() < 2 || before_[0] != "=" || !is_edge(after_, 0, line_ends)) return false;
  // One word such as `export` or `const` may come first.
  const bool starts_line =
      is_edge(before_, 2, line_starts) || (is_in_word(before_[2][0]) && is_edge(before_, 3, line_starts));
  return starts_line && (is_credential_name(before_[1]) || before_[1].ends_with("key"));
}

std::string_view MaskContext::name_before(std::string_view before) {
  while (!before.empty() && !is_in_word(before.back()) && before.back() != '\n') before.remove_suffix(1);
  size_t begin = before.size();
  while (begin > 0 && (is_in_word(before[begin - 1]) || before[begin - 1] == '_')) --begin;
  return before.substr(begin);
}

}  // namespace zero::mask
