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

  void emit(const Event& event) override;
  void print(std::string_view type, Json fields) const;
  bool is_stream() const { return stream_; }

 private:
  void print_event(const event::RunStarted& start) const;
  void print_event(const event::ToolStarted& started) const;
  void print_event(const event::ToolRefused& refusal) const;
  void print_event(const event::ToolFinished& finished) const;
  void print_event(const event::RunEnded& end) const;

  bool stream_;
  std::string run_id_;
};

}  // namespace zero::output
