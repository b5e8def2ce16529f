#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "workspace/workspace.hpp"

namespace zero::tools {

/// Most files of a large search hold no match. This finds that out on several cores, a batch at a time, and
/// hands the others to the real search in the order in which they came.
class Prefilter {
 public:
  /// Whether the real search must see a file with this text. It is called on any thread.
  using Test = std::function<bool(std::string_view)>;
  /// Returns whether the search goes on.
  using Search = std::function<bool(const workspace::Location&)>;

  Prefilter(workspace::Workspace& workspace, Test has_match, Search search)
      : workspace_(workspace), has_match_(std::move(has_match)), search_(std::move(search)) {}

  /// False once a batch has shown that too many files would be read twice.
  bool pays() const { return pays_; }
  /// These two return whether the search goes on.
  bool add(const workspace::Location& file);
  bool flush();

 private:
  struct File {
    workspace::Location location;
    std::optional<os::Stat> without_match;  ///< its status, if it is text and has no match
  };

  void look_through(size_t first, size_t end);
  std::optional<os::Stat> status_if_without_match(const workspace::OpenFile& file, std::string& buffer) const;

  workspace::Workspace& workspace_;
  Test has_match_;
  Search search_;
  std::vector<File> batch_;
  bool pays_ = true;
};

}  // namespace zero::tools
