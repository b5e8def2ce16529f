#pragma once

#include <map>
#include <optional>

#include "base/text.hpp"
#include "shell/syntax.hpp"

namespace zero::cron {

/// A shell script, rewritten so that its commands report how they ended. A pipeline has only the status of
/// its last command, so `typo | grep .` would look like a search that found nothing. `pipefail` is no cure:
/// dash lacks it, and it can't tell an error from a `grep` without a match or from a pipe that `head` has
/// closed.
class TracedScript {
 public:
  /// A command that went wrong.
  struct Fault {
    std::string command;
    int status;
    bool is_missing;    ///< the shell could not run it, and its output was to be used
    bool feeds_filter;  ///< its pipeline ends in a program such as `tail`, whose status says nothing
  };

  explicit TracedScript(std::string_view script);

  /// For /bin/sh. It does what the script does, and mixes the reports into its stdout.
  const std::string& text() const { return text_; }
  /// Removes the reports from that stdout, and gives the fault that matters most.
  std::optional<Fault> take_fault(std::string& output) const;

 private:
  enum class Role {
    plain,     ///< not in a pipeline
    captured,  ///< the only command in $(...)
    writer,    ///< before a pipe; the next Traced is its reader
    reader,    ///< the last of a pipeline
  };
  struct Traced {
    std::string source;
    std::string program;
    Role role;
    bool feeds_filter;
  };

  void trace(const shell::Script& script, bool is_captured);
  void trace_inside(const shell::ShellCommand& command);
  void wrap(const shell::ShellCommand& command, Role role, bool feeds_filter);
  static bool is_error(const Traced& command, int status, bool wrote_errors);

  std::string mark_;  ///< starts each report; random, so that no output can pass for one
  std::string report_fd_;
  std::string output_fd_;
  std::vector<Traced> commands_;
  std::multimap<const char*, std::string> insertions_;  ///< by their place in the script
  std::string text_;
};

}  // namespace zero::cron
