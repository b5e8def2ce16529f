#pragma once

#include "config/settings.hpp"
#include "map/layout.hpp"
#include "map/records.hpp"

namespace zero::map {

/// A record is a row of CSV or TSV, as a JSON object of strings that the header names.
class TableRecords : public Records {
 public:
  /// The cells are parted by one of `delimiters`, and by the first if nothing shows which.
  TableRecords(std::string_view delimiters, config::Warn warn)
      : delimiters_(delimiters), warn_(std::move(warn)) {}

  void feed(std::string_view bytes) override;
  std::optional<std::string> next() override;

  // These are known once next() has given a record, or all is read.
  const Dialect& dialect() const { return dialect_; }
  /// As they are written, and as the records have them: unique, and never empty.
  const Strings& headings() const { return header_.cells; }
  const Strings& names() const { return names_; }

 private:
  bool take_sample();
  void name_columns(const Layout& layout);
  std::optional<Row> next_row();
  std::string record_of(const Row& row) const;

  std::string_view delimiters_;
  config::Warn warn_;
  std::string start_;  ///< the bytes up to the end of the first line
  Lines lines_;
  Strings sample_;
  size_t line_number_ = 0;
  std::optional<Rows> rows_;
  Dialect dialect_;
  Row header_;
  Strings names_;
};

}  // namespace zero::map
