#include <array>

#include "command.hpp"
#include "inspection.hpp"
#include "operand_input.hpp"
#include "os/stdio.hpp"
#include "setup/known_secrets.hpp"

namespace zero::cmd {
namespace {

constexpr std::array redact_options{
    Option{"cwd", 'C', "DIR", "the workspace whose secret files are read (default: .)"},
    Option{"verbose", 'v', "", "say on stderr how many secrets were masked"},
};

Exit redact(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  setup::learn_secret_files(inspection.setup(), {inspection.setup().directory});
  mask::MaskingStream stream(inspection.setup().masker);
  for (const std::string& path : inputs_of(arguments)) {
    read_operand(path, [&](std::string_view piece) { os::print(stream.feed(piece)); });
    os::print(stream.finish());
  }
  if (arguments.has("verbose")) os::print_note(concat("zero: masked ", count_of(stream.masked(), "secret")));
  return Exit::done;
}

}  // namespace

extern const Command redact_command{
    .name = "redact",
    .summary = "copy text with its secrets masked",
    .syntax =
        {.usage = "redact [OPTION...] [FILE...]",
         .description =
             "Copies the files, or stdin, to stdout with [REDACTED] in place of each secret: the keys in\n"
             "zero's config, the values of variables named like credentials and those in the workspace's\n"
             "secret files, such as .env, also when escaped or in base64 or hex; well-known key formats;\n"
             "private keys; Authorization values; and passwords in URLs.",
         .options = redact_options,
         .examples = "./deploy.sh 2>&1 | zero redact | tee deploy.log\n"
                     "zero redact -v -C /srv/app error.log > report.txt",
         .operands = any_files},
    .run = redact,
};

}  // namespace zero::cmd
