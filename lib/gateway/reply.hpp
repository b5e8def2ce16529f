#pragma once

#include "gateway/task.hpp"

namespace zero::gateway {

/// What is posted for a task.
struct TaskReply {
  std::string body;
  bool no_send = false;   ///< it closes the task, and nobody is shown anything
  bool withheld = false;  ///< the body is a notice, in place of a result that its tier may not have
};

/// The reply for the text of a result file, with its markers obeyed and no secret in it. Nothing if the text
/// is blank, which means that it isn't ready.
std::optional<TaskReply> reply_for(std::string_view result, Tier tier, const mask::Masker& masker);

}  // namespace zero::gateway
