#pragma once

#include <map>

#include "base/json_parts.hpp"
#include "config/settings.hpp"

namespace zero::map {

/// The names that a prompt has in braces, and which of them are fields of the records.
class Placeholders {
 public:
  Placeholders(std::string_view task, bool are_rows);

  /// An early row that holds all the names is the real header, below a title. That is an Error (Exit::usage).
  void note(std::string_view record);
  /// Names each that is a field of no record so far.
  void warn_of_unknown(const config::Warn& warn) const;
  /// The record, with an empty value for each field in the prompt that only other records have.
  std::string completed(std::string record) const;
  /// What the model gets of it.
  std::string sent_part(const std::string& record) const;

 private:
  bool is_header(const json::Fields& row) const;

  size_t rows_to_check_;
  std::map<std::string, bool> is_field_;
  Strings first_fields_;
};

}  // namespace zero::map
