#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "config/folders.hpp"
#include "workspace/stock.hpp"

namespace zero::workspace {

/// Knows where the secrets are. Each stock is taken at most once, and only when something asks for it.
class Secrets {
 public:
  /// `roots` and `allowed` (the files that the user lets through) are canonical.
  Secrets(std::vector<Path> roots, const config::Folders& folders, std::set<Path> allowed,
          std::vector<Path> credentials);

  /// Called with each stock as it is taken, and whether it is the one of the roots.
  std::function<void(const Stock&, bool of_roots)> on_stock;

  /// Beneath the roots, and zero's own config, state and credentials.
  const Stock& in_roots();
  /// In the home folder, and the host's own: shadow files, SSH host keys and the like.
  const Stock& elsewhere();
  const std::set<Path>& allowed() const { return allowed_; }
  /// Canonical; empty if unknown.
  const Path& home() const { return home_; }
  /// zero's config and state folders, canonical, whether or not they exist yet.
  const std::vector<Path>& own_folders() const { return own_folders_; }

  /// Whether `path` is a secret, or inside one, whatever its name says.
  bool covers(const Path& path);
  /// Whether an open file is a secret under another of its names.
  bool is_hard_link_to_one(const os::Stat& status);

 private:
  const Stock& take(std::optional<Stock>& stock, const StockRequest& request) const;

  std::vector<Path> roots_;
  Path home_;
  Path data_;
  std::vector<Path> own_folders_;
  std::set<Path> allowed_;
  std::vector<Path> credentials_;
  std::optional<Stock> in_roots_;
  std::optional<Stock> elsewhere_;
};

}  // namespace zero::workspace
