#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

// JSON taken apart as text. Parsing and printing it anew would round long numbers and sort keys, and needs
// all of it in memory.
namespace zero::json {

/// Finds where a value ends, in text that may arrive in pieces. It checks nothing.
class ValueEnd {
 public:
  /// The position of the first comma, colon or closing bracket that is no part of the value. With npos, the
  /// next call takes the text that follows.
  size_t find(std::string_view text);

 private:
  size_t depth_ = 0;
  bool is_in_string_ = false;
  bool is_escaped_ = false;
};

/// Names and values.
using Fields = std::vector<std::pair<std::string, std::string>>;

/// Those of a JSON object, in order; none if `text` is anything else. A string is decoded, null is empty, and
/// any other value is as it is spelt.
Fields fields_of(std::string_view text);
/// Null if there is none.
const std::string* find_field(const Fields& fields, std::string_view name);

}  // namespace zero::json
