#pragma once

#include <optional>
#include <set>
#include <string>

#include "config/trust.hpp"
#include "hooks/hook.hpp"

namespace zero::hooks {

/// The entries that the user added to a project's file whose others are not trusted.
struct AddedHooks {
  /// Nothing if what is trusted of the project has no such record.
  static std::optional<AddedHooks> stored_in(const config::Digests& trusted);
  void store_in(config::Digests& trusted) const;

  /// What `digest` must be, if these are the file's hooks. `left_out` is as for config::hooks_digest.
  std::string digest_among(const Hooks& hooks, const Path& workspace,
                           const std::vector<Path>& left_out = {}) const;

  std::set<std::string> ids;
  std::string digest;
};

}  // namespace zero::hooks
