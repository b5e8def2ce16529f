#pragma once

#include <array>

#include "base/error.hpp"
#include "base/json.hpp"
#include "config/settings.hpp"
#include "os/append_log.hpp"
#include "protocol/money.hpp"

namespace zero::map {

/// The results of a map, in the order in which they came. They wait here to be printed, and for --resume. A
/// result is found by the content of its record, so the input may have been edited in between.
class Store {
 public:
  /// Where a result is in the file.
  struct Place {
    size_t offset;
    size_t size;
  };
  /// The most that one record has taken.
  struct Spend {
    int64_t tokens = 0;
    Money cost;
  };

  /// Damage is reported and passed over. A newer version is an Error (Exit::setup).
  Store(const Path& file, const config::Warn& warn);

  bool is_empty() const { return log_.size() == 0; }
  const Spend& dearest() const { return dearest_; }
  /// A result from an earlier run in which the record was done. Each is given once, as a record may repeat.
  std::optional<Place> take_done(std::string_view record);
  /// Whether the record ended with this status in an earlier run.
  bool failed_before(std::string_view record, Exit exit) const;

  /// `fields` are from result_fields(). The result is durable once this returns.
  Place add(std::string_view record, size_t index, std::string_view fields);
  /// The result as it is printed.
  std::string line_at(Place place, size_t index) const;

 private:
  using Digest = std::array<char, 32>;
  struct Earlier {
    Digest record;
    int exit;  ///< -1 once it is taken, which keeps the order
    size_t index;
    Place place;
  };

  static Digest digest_of(std::string_view record);
  bool load(std::string_view line, size_t offset);
  void note_spend(const Json& result);
  /// The position of the first such result, or npos.
  size_t find(std::string_view record, Exit exit) const;

  Path file_;
  os::AppendLog log_;
  os::Fd reader_;
  std::vector<Earlier> earlier_;  ///< sorted by record, status and index
  Spend dearest_;
};

}  // namespace zero::map
