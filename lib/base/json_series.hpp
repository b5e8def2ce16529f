#pragma once

#include <memory>
#include <vector>
#include "base/json.hpp"

namespace zero::json {

/// Parses documents that mostly differ from the one before only in their strings and numbers, as the events
/// of a streamed answer do. It keeps the tree and fills those in, which is several times faster than parse().
class SeriesParser {
 public:
  SeriesParser();
  ~SeriesParser();

  /// The same as parse_or_null(text). Valid until the next call.
  const Json& parse(std::string_view text);

 private:
  enum class Blanks { alike, numbered };

  void cut_out_scalars(std::string_view text, Blanks blanks, std::string& shape);
  void build_tree(std::string_view text);
  void find_slots(Json& value);
  bool fill_slots();

  std::vector<std::string_view> scalars_;  ///< of the current text, in order
  std::string shape_;                      ///< the current text with a blank for each
  std::string shape_of_tree_;
  std::unique_ptr<Json> tree_;
  std::vector<Json*> slots_;  ///< where each scalar goes; null if a later key of the same name has ousted it
};

}  // namespace zero::json
