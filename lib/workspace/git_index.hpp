#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/path.hpp"

namespace zero::workspace {

constexpr size_t sha1_size = 20;
constexpr size_t sha256_size = 32;

/// A file that git tracks. An agent can write the index, so an entry is a claim and not a proof.
struct IndexEntry {
  /// From the top of the checkout. No part of it is empty, ".", ".." or ".git", but any may be a link.
  std::string_view path;
  std::string_view object;  ///< the raw bytes of either hash
  int stage = 0;            ///< not 0 in a merge conflict
  // The file's status when git last read it. git keeps only the low 32 bits of each number.
  uint32_t mode = 0;
  uint32_t inode = 0;
  uint32_t size = 0;
  int64_t changed_ns = 0;
  int64_t modified_ns = 0;
};

/// Gives `size` bytes from `offset`, and fewer only at the end.
using IndexSource = std::function<std::string(size_t offset, size_t size)>;

/// Visits the entries of an index of version 2, 3 or 4, in bounded memory. The views last only for the call.
/// A damaged index has no entries, and a split one has only those of its own file.
void parse_git_index(const IndexSource& source, const std::function<void(const IndexEntry&)>& visit);

/// The same for a checkout's index, in git's order. There are no entries unless it is a readable regular
/// file.
void visit_git_index(const Path& checkout, const std::function<void(const IndexEntry&)>& visit);

}  // namespace zero::workspace
