#include "child/client.hpp"

#include <nlohmann/json.hpp>

namespace zero::child {

void InteractiveClient::open(Flags flags) {
  close();
  agent_.emplace(
      ExecLaunch{Flags(flags).set("input-format", "stream-json").add_switch("interactive"), environment_},
      [this](const Event& event) { events_.push_back(event); });
  reader_.emplace([this] { agent_->wait(); });
  std::swap(flags_, flags);
  try {
    // There is no deadline here, since each step of the child's start-up has its own.
    for (is_ready_ = false; !is_ready_; dispatch()) os::wait_until([this] { return has_events(); });
  } catch (const Error&) {
    flags_ = std::move(flags);
    throw;
  }
}

void InteractiveClient::close() {
  if (!agent_) return;
  reader_.reset();
  agent_->process().close_input();
  busy_ ? agent_->stop() : agent_->wait();
  agent_.reset();
  hand_on_events();
  busy_ = false;
}

void InteractiveClient::send(Json line) {
  if (!agent_) open(flags_);
  busy_ |= line["type"] == "message" || line["type"] == "compact";
  line["schemaVersion"] = 2;
  agent_->process().send(json::dump(line) + '\n');
}

void InteractiveClient::dispatch() {
  hand_on_events();
  if (!reader_ || !reader_->has_ended()) return;
  const RunSummary summary = agent_->stop();
  close();
  throw EndedEarly(summary);
}

void InteractiveClient::hand_on_events() {
  while (!events_.empty()) {
    const Event event = std::move(events_.front());
    events_.pop_front();
    if (const auto* ready = std::get_if<Ready>(&event)) {
      ready_ = *ready;
      is_ready_ = true;
      flags_.remove("continue").set("resume", ready->session_id);
    }
    if (const auto* started = std::get_if<Started>(&event)) flags_.set("resume", started->session_id);
    const auto* end = std::get_if<Ended>(&event);
    if ((end && end->is_turn) || std::holds_alternative<InputError>(event)) busy_ = false;
    on_event_(event);
  }
}

}  // namespace zero::child
