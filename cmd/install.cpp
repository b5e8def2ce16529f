#include "command.hpp"
#include "os/process.hpp"

namespace zero::cmd {
namespace {

namespace fs = std::filesystem;

/// An upgrade leaves links to another copy of zero, or to a deleted one, and those may be replaced.
bool is_ours(const Path& link, const Path& program) {
  if (!fs::is_symlink(link)) return false;
  const Path name = fs::read_symlink(link).filename();
  return name == "zero" || name == program.filename();
}

void link_commands(const Path& directory, const Path& program) {
  fs::create_directories(directory);
  std::vector<Path> links;
  for (const Command* command : all_commands()) {
    const Path& link = links.emplace_back(directory / concat(link_prefix, command->name));
    if (fs::exists(fs::symlink_status(link)) && !is_ours(link, program))
      throw Error(concat(link, " is there already, and is no link to zero; nothing was changed"));
  }
  // Links beside the binary go on working when their directory is moved.
  const Path target = fs::equivalent(directory, program.parent_path()) ? program.filename() : program;
  for (const Path& link : links) {
    if (fs::is_symlink(link) && fs::read_symlink(link) == target) continue;
    fs::remove(link);
    fs::create_symlink(target, link);
  }
}

Exit install(const Arguments& arguments, const os::Environment& /*environment*/) {
  const Path directory = arguments.operands().front();
  if (directory.empty()) throw Error(Exit::usage, "the directory's name is empty");
  try {
    link_commands(directory, fs::canonical(os::own_program()));
  } catch (const fs::filesystem_error& error) {
    throw SystemError(concat("cannot make links in ", directory), error.code().value());
  }
  return Exit::done;
}

}  // namespace

extern const Command install_command{
    .name = "install",
    .summary = "link the commands into a directory, as zero-exec and so on",
    .syntax =
        {.usage = "--install DIR\ninstall DIR",
         .description =
             R"(Makes a symbolic link to this binary for each command: zero-exec, zero-cron and so on. Links to
another zero are replaced; any other file in the way stops it. For services, see zero hatch-install.)",
         .examples = "zero --install ~/.local/bin",
         .operands = {1, 1, HintKind::directories}},
    .run = install,
};

}  // namespace zero::cmd
