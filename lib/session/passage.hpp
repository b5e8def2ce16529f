#pragma once

#include <optional>
#include "protocol/message.hpp"
#include "session/records.hpp"

namespace zero::session {

/// A record as a person reads it.
struct Passage {
  enum class Kind { run, user, assistant, call, result, failure, note };

  int64_t sequence;
  Kind kind;
  std::string heading;
  std::string text;
  std::vector<Image> images;
};

/// Nothing for a record that is only bookkeeping.
std::optional<Passage> passage_of(const Record& record);

}  // namespace zero::session
