#pragma once

#include <optional>
#include <vector>

#include "protocol/message.hpp"

namespace zero {

/// Which tool results stay in a conversation.
struct ElisionPlan {
  size_t kept;            ///< those in this many messages at the end
  size_t latest_results;  ///< but of those that the model has yet to see, only the first so many
};

/// A conversation whose long tool results have moved to a file, where the model can read them again.
struct Elision {
  /// A run and a later reading of its log both come through here. `file` is where `archive` is, or will be.
  Elision(std::vector<Message> whole, ElisionPlan plan, std::string_view file);

  std::vector<Message> messages;
  std::string archive;
  size_t count = 0;

 private:
  void elide(ToolResult& result, std::string_view reason, std::string_view file);

  size_t archived_lines_ = 0;
};

/// The index of the last message with results, if the model has not answered since.
std::optional<size_t> unseen_results_in(const std::vector<Message>& messages);

}  // namespace zero
