#pragma once

#include <string>
#include <string_view>

#include "scan/verdict.hpp"

namespace zero::scan {

/// `text` between tags that say that it is untrusted, after a warning if `judgement` is one. The tags carry a
/// hash of the text, which the text can't hold; and the same text is marked the same, as a replay needs.
std::string marked_untrusted(std::string_view text, const Judgement& judgement);

/// Whether a part of `text` is between such tags.
bool holds_untrusted_text(std::string_view text);

/// What the model is told of the tags, with a new canary.
std::string untrusted_briefing();

/// A word in the system prompt that has no use. If it turns up in a call, the prompt is being sent away.
class Canary {
 public:
  /// The one that untrusted_briefing() put there, if any.
  explicit Canary(std::string_view system_prompt = "");

  /// `briefing` without the random word, for telling whether the rest has changed.
  static std::string removed_from(std::string_view briefing);

  bool exists() const { return !digits_.empty(); }
  /// Also when encoded or spaced out.
  bool is_in(std::string_view text) const;

 private:
  std::string digits_;
};

}  // namespace zero::scan
