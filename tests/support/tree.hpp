#pragma once

#include <string>
#include <string_view>

#include "support/scratch.hpp"
#include "workspace/workspace.hpp"

namespace zero::test {

constexpr std::string_view pem_certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
constexpr std::string_view pem_key = "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n";
constexpr std::string_view secret_setting = "PORT=3000\nDB_PASSWORD=Zx81KqPw0Lm3Vt7Hs\n";
constexpr std::string_view stand_in_setting = "PORT=3000\nDB_PASSWORD=REDACTED_BY_ZERO\n";

/// A Scratch for tests of the workspace's boundary.
class Tree : public Scratch {
 public:
  /// Makes `path` a symbolic link that holds `target`.
  void link(const Path& path, const Path& target) const;
  void hard_link(const Path& path, const Path& existing) const;
  /// The directory of `bounds` is taken from `work`.
  workspace::Workspace open(workspace::Bounds bounds = {}) const;
};

/// The content of a file as a tool would get it, or "refused: " or "failed: " and the message.
std::string try_reading(workspace::Workspace& workspace, std::string_view path);

}  // namespace zero::test
