#include "base/version.hpp"

#include "base/flat_json.hpp"
#include "command.hpp"
#include "commit.hpp"
#include "net/tls.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {
namespace {

constexpr Option version_options[]{json_option};

Exit run_version(const Arguments& arguments, const os::Environment& /*environment*/) {
  const std::string_view tls = net::tls_library();
  os::print(
      arguments.has("json")
          ? json::FlatWriter().text("version", version()).text("commit", commit).text("tls", tls).finish() +
                "\n"
          : concat("zero ", version(), " (commit ", commit, ", ", tls, ")\n"));
  return Exit::done;
}

}  // namespace

extern const Command version_command{
    .name = "version",
    .summary = "print the version, the commit and the TLS library",
    .syntax = {.usage = "version [--json]",
               .description =
                   "Prints the version, the commit that it was built from, and the TLS library in it.",
               .options = version_options,
               .examples = "zero version"},
    .run = run_version,
};

}  // namespace zero::cmd
