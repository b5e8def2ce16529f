#include "base/version.hpp"

#include "command.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {
namespace {

Exit run(const Arguments& /*arguments*/, const os::Environment& /*environment*/) {
  os::print(concat("zero ", version(), "\n"));
  return Exit::done;
}

}  // namespace

extern const Command version_command{
    .name = "version",
    .summary = "print the version",
    .syntax = {.usage = "version", .description = "Prints the version.", .examples = "zero version"},
    .run = run,
};

}  // namespace zero::cmd
