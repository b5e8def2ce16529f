#pragma once

#include <string>

#include "os/environment.hpp"
#include "protocol/event.hpp"
#include "setup/options.hpp"

namespace zero::output {

/// What a person sees: problems on stderr always, progress there on request, and in text format the answer
/// on stdout. A pipe gets the final answer alone; a terminal gets the text as it streams.
class Console : public EventSink {
 public:
  Console(const setup::Options& options, const os::Environment& environment)
      : settings_(settings_for(options, environment)) {}
  void emit(const Event& event) override;
  bool streams() const { return settings_.streams; }
  /// Whether a run that ends so is shown the files that it changed.
  bool lists_files(Exit exit) const { return settings_.shows_progress || exit != Exit::done; }

 private:
  struct Settings {
    bool prints_answer;  ///< false when stdout carries JSON events
    bool streams;
    bool shows_progress;
    bool colour;
    size_t columns;
  };

  static Settings settings_for(const setup::Options& options, const os::Environment& environment);

  void show(const event::RunStarted& start);
  void show(const event::Text& text);
  void show(const event::TextDiscarded& discarded);
  void show(const event::TurnEnded& ended);
  void show(const event::MessageAdded& added);
  void show(const event::Compacted& compacted);
  void show(const event::Elided& elided);
  void show(const event::Retrying& retry);
  void show(const event::ModelSwitched& switched);
  void show(const event::ToolStarted& started);
  void show(const event::ToolRefused& refusal);
  void show(const event::ToolFinished& finished);
  void show(const event::RanOutside& /*run*/) {}
  void show(const event::Checked& checked);
  void show(const event::Warning& warning);
  void show(const event::Answered& answered);
  void show(const event::RunEnded& end);
  void show(const event::Reasoning& /*reasoning*/) {}
  void show(const event::Usage& /*usage*/) {}
  void show(const event::Checkpointed& /*checkpointed*/) {}

  void list_files(const std::vector<FileStat>& files);
  void problem(std::string_view message);
  void progress(std::string_view line);
  void end_streamed_line();

  Settings settings_;
  bool in_streamed_line_ = false;
  std::string refused_call_;
  std::string session_id_;
};

}  // namespace zero::output
