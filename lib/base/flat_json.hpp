#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace zero::json {

// JSON objects that hold only strings, whole numbers and booleans, for the logs that are read by the million.
// These are some ten times faster than the general parser and printer.

class FlatReader {
 public:
  explicit FlatReader(std::string_view line);

  /// Moves to the next field. False at the end, and at anything that doesn't belong in such an object.
  bool next();
  /// After next() has returned false: whether that was the object's proper end.
  bool is_whole() const { return whole_; }

  std::string_view key() const { return key_; }
  /// Empty unless the value is a string. Valid until the next call.
  std::string_view text() const { return text_; }
  /// 0 unless the value is a number; 1 for true.
  int64_t number() const { return number_; }

 private:
  bool take(char expected);
  bool take_string(std::string_view& raw);
  bool take_value();

  std::string_view rest_;
  bool has_escapes_;
  char separator_ = '{';
  bool whole_ = false;
  std::string_view key_;
  std::string_view text_;
  int64_t number_ = 0;
  std::string unescaped_;
};

class FlatWriter {
 public:
  /// An empty text is left out.
  FlatWriter& text(std::string_view key, std::string_view value);
  FlatWriter& number(std::string_view key, int64_t value);
  /// False is left out.
  FlatWriter& flag(std::string_view key, bool value);
  std::string finish();

 private:
  std::string& start(std::string_view key);

  std::string out_ = "{";
};

}  // namespace zero::json
