#include "chat/run_zero.hpp"

#include "os/process.hpp"

namespace zero::chat {
namespace {

constexpr Duration command_timeout = 10min;

}  // namespace

Printed run_zero(Strings arguments, const os::Environment& environment, const Path& directory,
                 std::string_view input) {
  arguments.insert(arguments.begin(), os::own_program());
  Printed printed{};
  const std::optional<int> status =
      os::run({arguments, environment, directory},
              {.input = input,
               .on_output = [&](std::string_view text) { printed.out += text; },
               .on_error = [&](std::string_view text) { printed.errors += text; },
               .deadline = os::Deadline::after(command_timeout)});
  if (!status) throw Error(concat("zero ", arguments[1], " took over ", format_duration(command_timeout)));
  printed.exit = static_cast<Exit>(*status);
  printed.errors = trim(replace_all("\n" + printed.errors, "\nzero: ", "\n"));
  return printed;
}

}  // namespace zero::chat
