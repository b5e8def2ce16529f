#pragma once

#include <memory>

#include "base/path.hpp"
#include "map/table.hpp"
#include "os/fd.hpp"

namespace zero::map {

constexpr const char* input_formats = "csv tsv jsonl json lines";

struct InputOptions {
  std::optional<Path> file;  ///< absent for stdin
  std::string format;        ///< empty if the user has named none
  std::optional<size_t> limit;

  /// The one that is named, or else that of the file's extension. Empty if neither tells.
  std::string known_format() const;
};

/// The records of a map. Whatever is wrong with them is an Error (Exit::usage) that names the place.
class Input {
 public:
  Input(const InputOptions& options, const config::Warn& warn);

  int fd() const { return file_.get(); }
  /// Whether it was named, and can be read again.
  bool is_regular_file() const { return is_regular_file_; }
  /// Reads once, which blocks unless fd() is readable.
  void read();
  /// Nothing until more is read.
  std::optional<std::string> next();
  /// As next(), but it reads until there is a record or the input ends.
  std::optional<std::string> await_next();

  bool has_ended() const { return has_ended_ || is_at_limit(); }
  bool is_at_limit() const { return count_ == limit_; }
  size_t count() const { return count_; }
  /// Null unless it is CSV or TSV.
  const TableRecords* table() const { return dynamic_cast<const TableRecords*>(records_.get()); }

 private:
  std::string name_;
  os::Fd file_;
  bool is_regular_file_;
  std::unique_ptr<Records> records_;
  std::optional<size_t> limit_;
  size_t count_ = 0;
  bool is_all_read_ = false;
  bool has_ended_ = false;
};

}  // namespace zero::map
