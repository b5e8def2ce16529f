#pragma once

#include "base/line_buffer.hpp"
#include "base/text.hpp"

namespace zero::map {

constexpr size_t max_record_size = 16 * MiB;

/// Cuts input that arrives in pieces into records. A record is a line that is not blank, or a JSON value that
/// is spread over lines as jq prints it.
class Records {
 public:
  /// An empty piece is the end of the input.
  void feed(std::string_view bytes);
  /// Nothing until more is fed. Bad input is an Error (Exit::usage) that names the line.
  std::optional<std::string> next();
  bool has_ended() const { return has_ended_; }

 private:
  std::optional<std::string_view> next_line();
  std::optional<std::string> add_to_spread(std::string_view line);
  [[noreturn]] static void reject(size_t line, std::string_view why);

  LineBuffer lines_{max_record_size};
  size_t line_number_ = 0;
  std::string spread_;  ///< the lines so far of a value that is spread
  size_t spread_start_ = 0;
  bool is_after_cr_ = false;
  bool is_all_fed_ = false;
  bool has_ended_ = false;
};

}  // namespace zero::map
