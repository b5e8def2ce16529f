#pragma once

#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::chat {

struct Completion {
  std::string addition;  ///< what all the candidates go on with
  Strings choices;       ///< to be shown, if that is nothing
};

/// `candidates` are those for `word`, and others, which are passed over.
Completion complete_from(std::string_view word, const Strings& candidates);
/// `word` starts in `folder`, or with ~/ in `home`.
Completion complete_path(std::string_view word, const Path& folder, const Path& home);

}  // namespace zero::chat
