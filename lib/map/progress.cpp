#include "map/progress.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "os/stdio.hpp"

namespace zero::map {
namespace {

constexpr size_t max_remembered_warnings = 1000;

/// The next command in a pipeline may print a result on the same terminal, and needs a moment to do so.
Duration pause_after_printing() {
  struct stat status {};
  return fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode) ? 100ms : 0ms;
}

}  // namespace

Progress::Progress(const os::Environment& environment)
    : is_watched_(os::is_terminal(STDERR_FILENO) && environment.get("TERM") != "dumb"),
      pause_(pause_after_printing()) {}

Progress::~Progress() {
  clear();
}

os::Deadline Progress::show(const std::string& line) {
  if (!quiet_until_.passed()) return quiet_until_;
  draw(line);
  return os::Deadline::never();
}

void Progress::clear() {
  draw("");
  quiet_until_ = os::Deadline::after(pause_);
}

void Progress::draw(const std::string& line) {
  if (!is_watched_ || std::exchange(shown_, line) == line) return;
  const std::string drawn = "\r\x1b[K" + utf8::one_line(line, os::terminal_columns(STDERR_FILENO) - 1);
  std::ignore = write(STDERR_FILENO, drawn.data(), drawn.size());
}

void Progress::warn(const std::string& message) {
  if (warned_.contains(message)) return;
  if (warned_.size() < max_remembered_warnings) warned_.insert(message);
  clear();
  os::print_note("zero: " + message);
}

}  // namespace zero::map
