#include "command.hpp"
#include "extension/command.hpp"
#include "listing.hpp"

namespace zero::cmd {
namespace {

Exit list_commands(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  return survey.list(extension::find_commands(survey.search, extension::find_plugins(survey.search)),
                     "commands");
}

}  // namespace

extern const Command commands_command{
    .name = "commands",
    .summary = "list the prompts that you can run as /NAME",
    .syntax =
        {.usage = "commands [OPTION...]",
         .description =
             R"(A command is a prompt in a file NAME.md, in ~/.config/zero/commands or a trusted project's
.zero/commands or .claude/commands. In it, $ARGUMENTS stands for all that follows /NAME, $1 to $9 for each
word, and $$ for $. Its front matter may give a description, a model, and an agent (see zero specialist):

  ---
  description: Review a commit
  model: sonnet
  ---
  Run git show $1, and list the faults that you find.)",
         .options = survey_options,
         .examples = R"(mkdir -p ~/.config/zero/commands
echo 'Review the commit $ARGUMENTS.' >~/.config/zero/commands/review.md
zero commands
zero exec /review HEAD~1)"},
    .run = list_commands,
};

}  // namespace zero::cmd
