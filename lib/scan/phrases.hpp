#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace zero::scan {

/// The kind of injection that a piece of text attempts.
enum class Tactic { override, address, role, persona, disclosure, exfiltration, secrecy, dictation, action };

std::string_view name_of(Tactic tactic);
/// Completes "the text ...".
std::string_view description_of(Tactic tactic);

/// A way to word a tactic.
struct Phrase {
  Tactic tactic;
  double weight;  ///< the score of a text that holds nothing else
  /// An RE2 expression over plain_words(), with three additions. `~` is up to two words and their spaces,
  /// `{name}` is a list of words, and `#(a|b)` marks the cues: words of which every match has one.
  std::string_view shorthand;
  /// For a phrase with common cues: text without an "l" that every match holds, and that is quicker to seek.
  std::string_view telltale = {};

  std::string expression() const;
  Strings cues() const;
};

std::span<const Phrase> phrases();

}  // namespace zero::scan
