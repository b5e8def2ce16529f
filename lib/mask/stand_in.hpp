#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero::mask {

/// What stands in a secret's place in a file. It needs no quoting in any format.
constexpr std::string_view stand_in_value = "REDACTED_BY_ZERO";

struct StandInOptions {
  std::string_view committed;  ///< git's version of the file, whose values are not replaced
  bool is_listed = false;      ///< the user named the file as secret
};

/// `content` with stand_in_value in place of each secret value and all other bytes as they are, or nothing if
/// it holds no secret. It is for a file whose name or place made it a candidate. A key file, a binary file or
/// a listed file in which no value can be told apart is replaced by one line.
std::optional<std::string> stand_in_for(std::string_view path, std::string_view content,
                                        const StandInOptions& options = {});

}  // namespace zero::mask
