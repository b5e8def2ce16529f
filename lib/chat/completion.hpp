#pragma once

#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::chat {

struct TabCompletion {
  std::string addition;  ///< what all the candidates go on with
  Strings choices;       ///< to be shown, if that is nothing
};

/// Completes `word` from `candidates`, ignoring those that don't start with it.
TabCompletion complete_from(std::string_view word, const Strings& candidates);
/// `word` starts in `directory`, or with ~/ in `home`.
TabCompletion complete_path(std::string_view word, const Path& directory, const Path& home);

}  // namespace zero::chat
