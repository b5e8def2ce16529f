#pragma once

#include <span>
#include <string>

#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::grant {

/// A program and a pattern of its arguments, as in "systemctl restart *". A * stands for any text in one
/// word, and a last word * for any further words.
class RunRule {
 public:
  using Arguments = std::span<const std::string>;

  /// Throws an Error that says what is wrong with it.
  explicit RunRule(std::string text);

  const std::string& text() const { return text_; }
  /// A name or a path, as it was written.
  const std::string& program() const { return words_.front(); }
  std::string name() const { return Path(program()).filename(); }

  /// For a rule that allows. Within a word, * takes no ".." and starts no option.
  bool matches(Arguments arguments) const;
  /// Whether a script is nothing but a command that it allows.
  bool matches_script(const std::string& script) const;
  /// For a rule that forbids: it looks past options, as in "git -C . push", and ignores further arguments.
  bool catches(Arguments arguments) const;
  /// For one that guards a way out of the sandbox: its words may stand anywhere, as long as they are in
  /// order.
  bool catches_anywhere(Arguments arguments) const;
  /// Whether it matches all that `other` does.
  bool covers(const RunRule& other) const;

 private:
  Arguments patterns() const;
  bool is_open_ended() const { return words_.back() == "*"; }

  std::string text_;
  Strings words_;
};

}  // namespace zero::grant
