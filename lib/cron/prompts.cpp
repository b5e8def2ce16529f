#include "cron/prompts.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "os/file.hpp"

namespace zero::cron {
namespace {

constexpr size_t max_loop_file_size = 25'000;

constexpr Recipe recipes[]{
    {"git-recap", "*/30 * * * *",
     "Sum up the recent commits and the uncommitted changes in this repository in a few lines. Point out "
     "anything that looks unfinished or risky. Change nothing."},
    {"ci-watch", "*/15 * * * *",
     "Find the state of the latest CI run for the current branch. If it failed, name the failing job, quote "
     "the error and give its likely cause. If it passed, say so in one line. Change nothing."},
    {"todo-pulse", "0 * * * *",
     "Find the TODO and FIXME comments in this project. Say how many there are, and list the five that "
     "matter most, each with its file and line. Change nothing."},
    {"daily-summary", "0 9 * * *",
     "Write a short summary of the last 24 hours in this repository: what changed, what is in progress, and "
     "what needs attention next. Change nothing."},
};

constexpr std::string_view check_up =
    "Look over this project: its recent commits, its uncommitted changes, and anything that seems broken or "
    "unfinished. Say briefly what needs attention, or that nothing does.";

std::optional<std::string> read_loop_file(const Path& file, bool is_users_own) {
  try {
    std::optional<std::string> text = os::read_small_file(file, max_loop_file_size);
    // A repository could link it to any file of the user's, which would then go to the model.
    if (text && !is_users_own && std::filesystem::canonical(file) != file)
      throw Error(concat(file, " is reached through a link; to use it all the same, pass it with -f"));
    return text;
  } catch (const Error& error) {
    throw Error(Exit::usage, error.what());
  }
}

}  // namespace

const Recipe& find_recipe(std::string_view name) {
  Strings names;
  for (const Recipe& recipe : recipes) {
    if (recipe.name == name) return recipe;
    names.emplace_back(recipe.name);
  }
  throw Error(Exit::usage, concat("unknown recipe '", name, "'; the recipes are ", join(names, ", ")));
}

std::string prompt_from(std::string_view file_content, std::string_view file_name) {
  const std::string text =
      replace_all(replace_all(utf8::without_bom(file_content), "\r\n", "\n"), "\r", "\n");
  std::string_view rest = text;
  for (size_t number = 1; !rest.empty(); ++number) {
    if (const std::string_view line = take_line(rest); !utf8::is_valid(line) || line.find('\0') != npos) {
      throw Error(Exit::usage, concat(file_name, ", line ", number,
                                      ": it is not UTF-8 text; convert it with iconv -f ENCODING -t UTF-8"));
    }
  }
  return std::string(trim(text));
}

std::string default_prompt(const Path& directory, const Path& home) {
  for (const Path& root : {directory, home}) {
    for (const char* name : {".zero/loop.md", ".agents/loop.md"}) {
      if (root.empty()) continue;
      std::string prompt =
          prompt_from(read_loop_file(root / name, root == home).value_or(""), (root / name).native());
      if (!prompt.empty()) return prompt;
    }
  }
  return std::string(check_up);
}

}  // namespace zero::cron
