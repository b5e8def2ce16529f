#pragma once

#include "base/error.hpp"
#include "base/line_buffer.hpp"
#include "base/text.hpp"

namespace zero::map {

constexpr size_t max_record_size = 16 * MiB;

/// What is wrong with the input. It is for the catcher to say which input that is.
Error bad_line(size_t number, std::string_view why);

/// Lines of UTF-8 that end in LF, CRLF or CR.
class Lines {
 public:
  /// An empty piece is the end of the input.
  void feed(std::string_view bytes);
  /// Without a BOM, and valid until the next feed().
  std::optional<std::string_view> next();
  bool is_all_fed() const { return is_all_fed_; }
  /// Of the last line that was given.
  size_t number() const { return number_; }

 private:
  LineBuffer lines_{max_record_size};
  size_t number_ = 0;
  bool is_after_cr_ = false;
  bool is_all_fed_ = false;
};

}  // namespace zero::map
