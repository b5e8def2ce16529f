#pragma once

#include <vector>

#include "protocol/message.hpp"

namespace zero {

/// A conversation whose old tool results have moved to a file, where the model can read them again.
struct Elision {
  /// Elides the long results in all but the last `kept` messages. A run and a later reading of its log both
  /// come through here. `file` is where `archive` is, or will be.
  Elision(std::vector<Message> whole, size_t kept, std::string_view file);

  std::vector<Message> messages;
  std::string archive;
  size_t count = 0;
};

}  // namespace zero
