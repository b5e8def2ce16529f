#include "base/regex.hpp"

#include <re2/filtered_re2.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero {
namespace {

re2::StringPiece piece(std::string_view text) {
  return {text.empty() ? "" : text.data(), text.size()};
}

/// The bytes of RE2's lower-cased strings that may stand for other bytes in a match.
std::string unreliable_bytes(std::string_view pattern) {
  std::string bytes(0x80, '\0');
  std::iota(bytes.begin(), bytes.end(), '\x80');
  // The Kelvin sign and the long s fold to ASCII. They get in by (?i), as themselves or as escapes.
  static const Regex reaches_beyond_ascii(R"(\(\?[a-zA-Z]*i|[^\x00-\x7F]|\\[x0-7])");
  return reaches_beyond_ascii.found_in(pattern) ? bytes + "ks" : bytes;
}

/// The longest piece of each string that is free of `bytes`; nothing at all if one has no such piece.
Strings longest_pieces_without(const Strings& strings, std::string_view bytes) {
  Strings longest;
  for (const std::string& text : strings) {
    const Strings pieces = split(text, bytes);
    if (pieces.empty()) return {};
    longest.push_back(std::ranges::max(pieces, {}, [](const std::string& part) { return part.size(); }));
  }
  return longest;
}

}  // namespace

Regex::Regex(std::string_view pattern) : compiled_(std::make_unique<RE2>(piece(pattern), RE2::Quiet)) {
  if (!compiled_->ok()) throw Error("bad regular expression: " + compiled_->error());
}

Regex::Regex(Regex&&) noexcept = default;
Regex::~Regex() = default;

bool Regex::found_in(std::string_view text) const {
  return compiled_->Match(piece(text), 0, text.size(), RE2::UNANCHORED, nullptr, 0);
}

std::optional<std::string_view> Regex::find(std::string_view text, size_t from) const {
  re2::StringPiece match;
  if (!compiled_->Match(piece(text), from, text.size(), RE2::UNANCHORED, &match, 1)) return std::nullopt;
  return text.empty() ? text : std::string_view(match.data(), match.size());
}

std::optional<std::string_view> Regex::capture(std::string_view text) const {
  std::array<re2::StringPiece, 2> groups;
  if (!compiled_->Match(piece(text), 0, text.size(), RE2::UNANCHORED, groups.data(), 2)) return std::nullopt;
  return std::string_view(groups[1].data(), groups[1].size());
}

Strings Regex::required_strings() const {
  constexpr int shortest = 2;
  re2::FilteredRE2 filter(shortest);
  int id = 0;
  filter.Add(compiled_->pattern(), RE2::Quiet, &id);
  Strings atoms;
  filter.Compile(&atoms);

  // RE2 gives every string of its AND-OR tree. Drop, shortest first, each that a match can't hold alone.
  std::vector<int> by_length(atoms.size());
  std::iota(by_length.begin(), by_length.end(), 0);
  std::ranges::stable_sort(by_length, {}, [&](int atom) { return atoms[atom].size(); });
  const auto could_match = [&](const std::vector<int>& present) {
    std::vector<int> candidates;
    filter.AllPotentials(present, &candidates);
    return !candidates.empty();
  };
  std::vector<int> dropped;
  if (could_match(dropped)) return {};
  Strings required;
  for (const int atom : by_length) {
    dropped.push_back(atom);
    if (!could_match(dropped)) continue;
    dropped.pop_back();
    required.push_back(atoms[atom]);
  }
  return longest_pieces_without(required, unreliable_bytes(compiled_->pattern()));
}

}  // namespace zero
