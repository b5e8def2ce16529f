#pragma once

#include "map/input.hpp"

namespace zero::map {

/// The results of a map as CSV: the input's own columns, and then the answer's, the status and the cost.
class Sheet {
 public:
  /// `schema` is the text of --output-schema, or empty.
  Sheet(const Input& input, std::string_view schema, config::Warn warn);

  /// Gives the fields of a JSON record columns, unless the header is printed already.
  void make_room_for(std::string_view record);
  /// For a result as a line of JSON. The first row has the header before it.
  std::string row_of(std::string_view result);
  /// Empty once it has been given.
  std::string take_header();

 private:
  std::string line_of(const Strings& cells) const;
  Dialect dialect() const { return table_ ? table_->dialect() : Dialect(); }

  const TableRecords* table_;  ///< null unless the input is one
  config::Warn warn_;
  Strings input_fields_;
  Strings answer_fields_;
  bool has_given_header_ = false;
};

}  // namespace zero::map
