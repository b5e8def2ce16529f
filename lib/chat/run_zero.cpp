#include "chat/run_zero.hpp"

#include "os/process.hpp"

namespace zero::chat {
namespace {

constexpr Duration command_timeout = 10min;

}  // namespace

Printed run_zero(Strings arguments, const os::Environment& environment, const Path& directory,
                 std::string_view input) {
  arguments.insert(arguments.begin(), os::own_program());
  const os::Captured result =
      os::capture({arguments, environment, directory}, input, command_timeout, SIZE_MAX);
  if (!result.status) throw Error(concat("zero ", arguments[1], " ", result.trouble));
  return {static_cast<Exit>(*result.status), result.out,
          std::string(trim(replace_all("\n" + result.err, "\nzero: ", "\n")))};
}

}  // namespace zero::chat
