#pragma once

#include <array>
#include <set>
#include <span>

#include "base/error.hpp"
#include "base/json.hpp"
#include "config/settings.hpp"
#include "map/named_files.hpp"
#include "os/append_log.hpp"
#include "usage/shared_budget.hpp"

namespace zero::map {

/// The results of a map, in the order in which they came. They wait here to be printed, and for --resume. A
/// result is found by the content of its record, so the input may have been edited in between.
class ResultStore {
 public:
  /// Where a result is in the file.
  struct Place {
    size_t offset;
    size_t size;
  };
  using Spend = usage::SharedBudget::Spend;

  /// What a resumed map may take besides the results in its own file.
  struct Past {
    std::vector<Path> files;  ///< of results that were set aside, newest first
    /// A result that lists no files stays valid unless its record names a file that was modified after this
    /// time.
    std::filesystem::file_time_type created;
  };

  /// Damage is reported and passed over. A newer version is an Error (Exit::setup).
  ResultStore(const Path& file, const config::Warn& warn, const Past& past = {});

  bool is_empty() const { return earlier_.empty(); }
  /// The most that any one record has spent.
  const Spend& costliest() const { return costliest_; }
  size_t done_count() const { return done_count_; }
  /// What a record that was done has spent. There must be one.
  Spend mean() const;
  /// Whether the record was done in an earlier run, whatever has become of its files.
  bool has_done(std::string_view record) const { return !find(record, Exit::done).empty(); }
  /// A result from an earlier run in which the record was done, on `files` as they are now. Each is given
  /// once, as a record may repeat.
  std::optional<Place> take_done(std::string_view record, const NamedFiles& files = {});
  /// Whether take_done() would give a result. That result is used up, but nothing is written.
  bool skip_done(std::string_view record, const NamedFiles& files) { return take(record, files) != nullptr; }
  /// The sessions in which the record was left to wait for approval, and that have given it no result since.
  Strings waiting_sessions(std::string_view record) const;
  /// Whether the record ended with this status in an earlier run; or, without one, with any failure.
  bool failed_before(std::string_view record, std::optional<Exit> exit = std::nullopt) const;

  /// `fields` are from result_fields(). `files` are those that the result stands for, and `files_before`
  /// those that its run found.
  Place add(std::string_view record, size_t index, std::string_view fields, const NamedFiles& files = {},
            const NamedFiles& files_before = {});
  /// Makes all the results so far durable.
  void sync();
  /// The result as it is printed.
  std::string line_at(Place place, size_t index) const;

 private:
  using Digest = std::array<char, 32>;
  struct Earlier {
    Digest record;
    int exit;
    uint32_t file;  ///< in `files_`
    size_t index;
    Place place;
    mutable bool is_taken = false;
  };

  static Digest digest_of(std::string_view record);
  bool load(std::string_view line, uint32_t file, size_t offset);
  void note_spend(const Json& result);
  std::span<const Earlier> find(std::string_view record, std::optional<Exit> exit) const;
  const Earlier* take(std::string_view record, const NamedFiles& files);
  std::string line_of(const Earlier& earlier) const;
  bool stands_for(const std::string& line, const NamedFiles& files) const;
  Place append(const std::string& line);

  std::vector<Path> files_;  ///< the one that is written, and then those of the Past
  std::filesystem::file_time_type created_;
  config::Warn warn_;
  os::AppendLog log_;
  os::Fd reader_;
  std::vector<Earlier> earlier_;  ///< sorted by record, status, file and index
  /// The digests of files as the map's own runs left them. What one run wrote doesn't void another's result.
  std::set<std::string> own_changes_;
  Spend costliest_;
  Spend spent_on_done_;
  size_t done_count_ = 0;
  bool is_synced_ = true;
};

}  // namespace zero::map
