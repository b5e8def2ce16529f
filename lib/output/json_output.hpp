#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"
#include "protocol/event.hpp"
#include "setup/options.hpp"

namespace zero::output {

/// Prints a line of JSON for each event. The Go program had two dialects, and both live on: stream-json has
/// camelCase names, a version and a run id, and json has snake_case and a few other names.
class JsonOutput : public EventSink {
 public:
  explicit JsonOutput(setup::OutputFormat format);
  /// Hands each line of stream-json, without its ending, to `take` in place of stdout.
  JsonOutput(std::string run_id, std::function<void(std::string)> take)
      : stream_(true), run_id_(std::move(run_id)), take_(std::move(take)) {}

  void emit(const Event& event) override;
  void print(std::string_view type, Json fields) const;
  void print_call(const ToolCall& call, std::string_view effect) const;
  /// `fields` are those of run_end.
  void print_end(Exit exit, const std::string& reason, Json fields) const;
  bool is_stream() const { return stream_; }

 private:
  void print_event(const event::RunStarted& start) const;
  void print_event(const event::ToolStarted& started) const;
  void print_event(const event::ToolRefused& refusal) const;
  void print_event(const event::ToolFinished& finished) const;
  void print_event(const event::RunEnded& end) const;

  bool stream_;
  std::string run_id_;
  std::function<void(std::string)> take_;
};

}  // namespace zero::output
