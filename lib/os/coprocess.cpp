#include "os/coprocess.hpp"

#include "base/utf8.hpp"

namespace zero::os {
namespace {

constexpr size_t kept_errors = 4 * KiB;

}  // namespace

Coprocess::Coprocess(const Program& command, size_t max_line, bool takes_input)
    : PipedProcess(command, {[this](std::string_view bytes) { lines_.feed(bytes); },
                             [this](std::string_view bytes) {
                               errors_ = utf8::tail(concat(errors_, bytes), kept_errors);
                             },
                             takes_input}),
      lines_(max_line) {}

std::optional<std::string> Coprocess::await_line(Deadline deadline) {
  while (true) {
    if (has_ended() && !lines_.rest().empty() && !lines_.rest().ends_with('\n')) lines_.feed("\n");
    if (const std::optional<std::string_view> line = lines_.next()) return std::string(*line);
    if (has_ended() || (!advance(deadline) && !has_ended())) return std::nullopt;
  }
}

}  // namespace zero::os
