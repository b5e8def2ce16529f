#pragma once

#include <memory>
#include <vector>
#include "base/json.hpp"

namespace zero::json {

/// Parses documents that mostly differ from the one before only in their strings and numbers, as the events
/// of a streamed answer do. It keeps the tree and fills those in, which is several times faster than parse().
class ShapeCachingParser {
 public:
  ShapeCachingParser();
  ~ShapeCachingParser();

  /// The same as parse_or_null(text). Valid until the next call.
  const Json& parse(std::string_view text);

 private:
  struct Slot {
    std::string lead;       ///< the text between the scalar before and this one
    Json* value = nullptr;  ///< null if a later key of the same name has ousted it
  };

  void learn_shape(std::string_view text);
  void find_slots(Json& value);
  bool fill_slots(std::string_view text);

  std::unique_ptr<Json> tree_;  ///< a JSON null if no shape is known
  std::vector<Slot> slots_;
  std::string tail_;
};

}  // namespace zero::json
