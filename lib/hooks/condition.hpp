#pragma once

#include <string>

#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::hooks {

/// The `if` of a hook: a tool's name with an optional pattern, as in "Bash(git push *)" or "Edit(*.ts)". It
/// only spares the hook calls that can't concern it, so where the answer is not known, the hook runs.
class Condition {
 public:
  Condition() = default;
  /// Throws an Error if it has another form. An empty text is met by every call.
  explicit Condition(std::string_view text);

  const std::string& tool() const { return tool_; }
  /// `names` are all those of the call's tool, and `input` is its `tool_input`.
  bool is_met_by(const Strings& names, const Json& input, const Path& workspace) const;

 private:
  bool may_match_command(const Strings& words) const;
  bool matches_file(const Path& file, const Path& workspace) const;

  std::string tool_;
  std::string pattern_;
};

}  // namespace zero::hooks
