#pragma once

#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::attach {

/// The file of --remember: what one run leaves for the next, which starts in a session of its own.
struct Memory {
  static constexpr size_t max_note_size = 4 * KiB;
  static constexpr size_t max_answer_size = 16 * KiB;

  std::string answer;       ///< the last that there was
  std::string answered_at;  ///< in RFC 3339
  std::string note;

  /// It is empty if there is no such file. Any other fault is an Error with Exit::usage.
  static Memory read(const Path& file);
  void write(const Path& file) const;
  Json to_json() const;
  /// As a model or a person reads it. Empty if there is nothing in it.
  std::string shown() const;
};

}  // namespace zero::attach
