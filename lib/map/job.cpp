#include "map/job.hpp"

namespace zero::map {
namespace {

constexpr int max_tries = 3;
/// The run has backed off by itself already.
constexpr Duration pause_between_tries = 1s;

}  // namespace

/// A later try goes on with the session, so that no tool call is made twice.
void Job::start(const Recipe& recipe, const config::Warn& warn) {
  const bool resumes = !summary_.session_id.empty();
  child::Launch launch{resumes ? Strings{"--resume=" + summary_.session_id} : recipe.task_flags,
                       recipe.environment, "", resumes ? "" : record};
  launch.arguments.insert(launch.arguments.end(), recipe.flags.begin(), recipe.flags.end());
  if (!resumes) files_at_start = files_named_by(record, recipe.workspace);
  time_limit_ = os::Deadline::after_unless_zero(recipe.timeout);
  run_.emplace(launch).on_event = [this, &warn](const Json& event) {
    const std::string& type = json::text(event, "type");
    has_begun_ |= type == "run_start";
    is_retrying_ = type == "retry";
    if (type == "warning") warn(json::text(event, "message"));
  };
  ++tries_;
}

void Job::add_awaited(std::vector<pollfd>& fds) const {
  if (run_) run_->add_awaited(fds);
}

bool Job::pump() {
  if (!run_) return false;
  run_->pump();
  if (!run_->has_ended()) return false;
  const child::Summary before = std::exchange(summary_, run_->summary());
  run_.reset();
  if (summary_.session_id.empty()) summary_.session_id = before.session_id;
  summary_.tokens += before.tokens;
  if (before.cost) summary_.cost = Money{before.cost->nanos + summary_.cost.value_or(Money()).nanos};
  due_ = os::Deadline::after(pause_between_tries);
  return summary_.exit != Exit::try_later || tries_ == max_tries;
}

bool Job::met_a_fault() const {
  // Once a run has begun, its usage was right, and it is the record that was turned away.
  if (summary_.exit == Exit::usage) return !has_begun_;
  return summary_.exit == Exit::failure || summary_.exit == Exit::setup || summary_.exit == Exit::try_later;
}

}  // namespace zero::map
