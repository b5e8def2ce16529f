#include "chat/link.hpp"

#include <nlohmann/json.hpp>

#include "model/selection.hpp"
#include "os/wait.hpp"

namespace zero::chat {
namespace {

Strings arguments_for(const Wishes& wishes) {
  Strings arguments = wishes.arguments;
  arguments.insert(arguments.end(), {"-i", "stream-json", "--interactive"});
  if (!wishes.provider.empty()) arguments.push_back("--provider=" + wishes.provider);
  if (!wishes.model.empty()) arguments.push_back("--model=" + wishes.model);
  if (!wishes.level.empty()) arguments.push_back("--auto=" + wishes.level);
  if (wishes.session)
    arguments.push_back(wishes.session->empty() ? "--continue" : "--resume=" + *wishes.session);
  return arguments;
}

Standing standing_in(const Json& ready) {
  Standing standing{json::text(ready, "cwd"), json::text(ready, "provider"), json::text(ready, "model"),
                    json::text(ready, "autonomy"), json::count(ready, "contextWindow")};
  for (const Json& tool : json::items(ready, "tools")) {
    standing.tools.push_back({json::text(tool, "name"), json::text(tool, "sideEffect"),
                              json::text(tool, "permission") == "prompt" ? "asks" : ""});
  }
  return standing;
}

}  // namespace

void Link::open(Wishes wishes) {
  close();
  child_ = std::make_unique<child::Exec>(
      child::Launch{.arguments = arguments_for(wishes), .environment = environment_, .converses = true});
  child_->on_event = [this](const Json& event) { take(event); };
  std::swap(wishes_, wishes);
  try {
    for (ready_ = false; !ready_; pump()) {
      std::vector<pollfd> fds = awaited();
      os::wait_for(fds, os::Deadline::never());  // each step of its start has a deadline
    }
  } catch (const Error&) {
    wishes_ = std::move(wishes);
    throw;
  }
}

void Link::close() {
  if (!child_) return;
  child_->close_input();
  std::exchange(busy_, false) ? child_->stop() : child_->wait();
  child_.reset();
}

void Link::send(Json line) {
  if (!child_) open(wishes_);
  busy_ |= line["type"] == "message" || line["type"] == "compact";
  line["schemaVersion"] = 2;
  child_->send(line);
}

std::vector<pollfd> Link::awaited() const {
  std::vector<pollfd> fds;
  if (child_) child_->add_awaited(fds);
  return fds;
}

void Link::pump() {
  if (!child_) return;
  child_->pump();
  if (!child_->has_ended()) return;
  const child::Summary summary = child_->summary();
  child_.reset();
  busy_ = false;
  if (std::ranges::count(summary.obstacles, Obstacle::Cause::no_provider, &Obstacle::cause) > 0)
    throw model::NoProvider(summary.reason);
  throw Error(summary.exit, summary.reason);
}

void Link::take(const Json& event) {
  const std::string& type = json::text(event, "type");
  if (type == "ready") {
    ready_ = true;
    standing_ = standing_in(event);
  }
  if ((type == "ready" || type == "run_start") && event.contains("sessionId"))
    wishes_.session = json::text(event, "sessionId");
  if (type == "turn_end" || type == "input_error") busy_ = false;
  on_event_(event);
}

}  // namespace zero::chat
