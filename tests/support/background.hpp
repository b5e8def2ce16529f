#pragma once

#include "os/coprocess.hpp"
#include "support/scratch.hpp"

namespace zero::test {

/// A program that runs while the test goes on, and ends with this object. Waits have a generous deadline.
class Background {
 public:
  explicit Background(const os::Program& command);

  pid_t pid() const { return pid_; }
  void signal(int number) const;
  void send(std::string_view input) { process_.send(input); }
  void close_input() { process_.close_input(); }
  /// The next line of stdout that holds `part`. Throws if none comes.
  std::string await_line(std::string_view part = "");
  /// Waits until the end of stderr holds `part`.
  void await_error(std::string_view part);
  /// With all of stdout, and the last few KiB of stderr.
  Result await_end();

 private:
  os::Coprocess process_;
  pid_t pid_;
  std::string out_;
};

/// Waits for a condition on files in `directory`, which is tested whenever something there changes.
void await_change(const Path& directory, const std::function<bool()>& condition);

}  // namespace zero::test
