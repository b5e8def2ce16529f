#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "broker/shared_record.hpp"
#include "protocol/obstacle.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

/// Something that the sandbox kept a command from doing.
struct Block {
  std::string what;    ///< as in "a write to /etc/hosts"
  std::string flag;    ///< the narrowest options that would allow it
  std::string advice;  ///< another way to the same end, if there is one
  Obstacle::Cause cause = Obstacle::Cause::permission;

  bool operator==(const Block&) const = default;
  std::string sentence() const;
  Obstacle obstacle() const;
};

Block block_of_host(const std::string& host);

/// What is needed to tell the sandbox's doing from an error that would have come anyway.
struct BlockContext {
  Level level;
  const Layout& layout;
  bool has_namespaces;
  Path substitute_home;
  workspace::Workspace& workspace;
  const workspace::Guarded& guarded;
  Path directory;  ///< where the command started
  bool failed;
  bool only_reads;
};

/// From what the supervisor and the gatekeeper refused, which is known whatever the command made of it.
std::vector<Block> blocks_among(const std::vector<broker::Denial>& denials,
                                const std::vector<Block>& of_gatekeeper, broker::SharedRecord& record,
                                const BlockContext& context);

/// The kernel tells nobody of a write that it refuses. So this finds the error messages in a command's
/// output, and keeps those whose path the sandbox does close.
std::vector<Block> blocks_in(std::string_view output, const BlockContext& context);

/// Whether a failed command's last lines are about a block, so that it probably failed for no other reason. A
/// command that the supervisor `denied` something may also say nothing at all.
bool ends_in_block(std::string_view output, bool denied, const BlockContext& context);

/// The paths in the host's /tmp that a command has named and changed, though the changes last only for this
/// run.
std::vector<Block> passing_writes(const Strings& words, const BlockContext& context);

/// The variables among `withheld` that a script uses, or that its errors name.
std::vector<Block> withheld_among(const Strings& withheld, std::string_view script, std::string_view errors);

}  // namespace zero::sandbox
