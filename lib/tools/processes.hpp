#pragma once

#include <map>
#include <memory>
#include <vector>

#include "tools/shell.hpp"

namespace zero::tools {

/// The processes that a run keeps across turns, and the tools exec_command and write_stdin.
class Processes {
 public:
  Processes(Context& context, Shell& shell);
  ~Processes();

  std::vector<Tool> tools();
  bool any_runs() const;
  /// Afterwards nothing that they started is left, and guarded paths are as they were.
  void end_all();

 private:
  struct Session;

  ToolOutput start(const Json& arguments);
  ToolOutput write(const Json& arguments);
  void make_room();
  /// Waits for its end or for `timeout`, and tells what is new. One that has ended is then forgotten.
  ToolOutput report(int64_t id, Duration timeout, const Json& arguments);

  Context& context_;
  Shell& shell_;
  std::map<int64_t, std::unique_ptr<Session>> sessions_;
  int64_t last_id_ = 0;
};

}  // namespace zero::tools
