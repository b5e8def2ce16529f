#pragma once

#include <map>
#include <set>
#include <vector>

#include "base/duration.hpp"
#include "os/file.hpp"

namespace zero::workspace {

/// The secrets found by walking some folders: what names alone can't tell, such as where a link called
/// .env leads and which other names a secret file has. All paths are canonical.
struct Stock {
  struct Sighting {
    Path path;
    timespec modified;
  };

  std::set<Path> files;                ///< also those inside `folders`
  std::set<Path> folders;              ///< all that they hold is secret
  std::map<os::FileId, Sighting> ids;  ///< of `files`
  std::set<Path> aliases;  ///< hard links to `files` under ordinary names, where the walk saw them
  std::vector<Path> unscanned;
  std::vector<Path> checkouts;  ///< the folders that hold a .git; noted here to spare a second walk

  bool covers(const Path& path) const;
  /// Whether this is one of `files`, under whatever name.
  bool holds(const os::Stat& status) const;
};

struct StockRequest {
  std::vector<Path> roots;    ///< walked; names beneath them decide
  std::vector<Path> secrets;  ///< files and folders that are secret whatever their names; may be absent
  std::set<Path> skipped;     ///< files to let through, and folders not to enter
  size_t max_entries = 200'000;
  Duration max_time = 3s;
};

/// Walks breadth first, and dependency and cache folders last, so that a bound cuts off what matters least.
Stock take_stock(const StockRequest& request);

}  // namespace zero::workspace
