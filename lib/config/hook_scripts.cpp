#include "config/hook_scripts.hpp"

#include <nlohmann/json.hpp>

#include <unistd.h>

#include <algorithm>
#include <functional>

#include "base/error.hpp"
#include "shell/expansion.hpp"
#include "shell/launchers.hpp"
#include "shell/parser.hpp"
#include "shell/spelling.hpp"

namespace zero::config {
namespace {

constexpr int max_wrappers = 8;

struct Interpreter {
  std::string_view programs;
  std::string_view valued_options;
  std::string_view fileless_options;  ///< with one of these, it runs no script
};
constexpr Interpreter any_shell{"", "-o -O --rcfile --init-file", "-c"};
constexpr Interpreter interpreters[]{
    {"python", "-W -X", "-c -m"},
    {"node nodejs tsx", "-r --require --import --loader --env-file --tsconfig", "-c -e --eval"},
    {"ruby", "-I -r -W", "-c -e"},
    {"perl", "-I -M -m", "-c -e"},
    {"php", "-c -d", "-r"},
    {"lua", "-l", "-e"},
};

const Interpreter* interpreter_named(std::string_view program) {
  if (shell::is_shell(program) || is_one_of(program, "source .")) return &any_shell;
  const std::string_view unversioned = program.substr(0, program.find_first_of("0123456789"));
  for (const Interpreter& interpreter : interpreters) {
    if (is_one_of(unversioned, interpreter.programs)) return &interpreter;
  }
  return nullptr;
}

/// An option's value may also be a package such as dotenv/config, or a setting.
bool looks_like_file(std::string_view value) {
  const bool is_path = value.starts_with('/') || contains(value, "./") || value.starts_with("~/");
  return (is_path || Path(value).has_extension()) && value.find_first_of("=:") == npos;
}

/// The scripts among the arguments of `program`, if that is an interpreter.
Strings scripts_given_to(std::string_view program, shell::Words words) {
  if (is_one_of(program, "awk gawk mawk sed jq"))
    return shell::GetoptArguments(words, "-f --file --from-file").values("-f --file --from-file");
  if (is_one_of(program, "uv deno bun npx")) {
    const auto script = std::ranges::find_if(words, [](const Path& word) {
      return word.has_extension() && is_one_of(word.extension().native(), ".py .js .mjs .ts");
    });
    return script == words.end() ? Strings() : Strings{*script};
  }
  const Interpreter* interpreter = interpreter_named(program);
  if (!interpreter) return {};
  const shell::GetoptArguments arguments(words, interpreter->valued_options,
                                         shell::GetoptArguments::Options::first);
  if (arguments.has(interpreter->fileless_options)) return {};
  Strings scripts = arguments.values(interpreter->valued_options);
  std::erase_if(scripts, std::not_fn(looks_like_file));
  if (!arguments.operands().empty()) scripts.push_back(arguments.operands().front());
  return scripts;
}

class ScriptFinder {
 public:
  ScriptFinder(const Path& workspace, const Path& home) : workspace_(workspace), home_(home) {}

  std::vector<Path> found;

  void add_command(shell::Words words, int depth) {
    shell::take_while(words, [](const std::string& word) { return shell::is_assignment(word); });
    if (words.empty() || depth == max_wrappers) return;
    if (contains(words[0], "/")) add(words[0]);
    const std::string program = Path(words[0]).filename();
    words = shell::after(words, 1);
    if (const std::optional<shell::LaunchedCommand> launch = shell::unwrap(program, words, ""))
      return add_command(launch->words, depth + 1);
    for (const std::string& script : scripts_given_to(program, words)) add(script);
    if (shell::is_shell(program))
      add_script(shell::parse(shell::script_of_shell(words, "").text).value_or(shell::Script()), depth + 1);
  }

 private:
  void add_script(const shell::Script& script, int depth) {
    // Hooks find the project by a variable or by asking git, so that is the best guess for any value.
    const auto evaluate = [&](const shell::Part& part) {
      add_script(part.script, depth);
      return (part.text == "HOME" ? home_ : workspace_).native();
    };
    for (const shell::Pipeline& pipeline : script) {
      for (const shell::ShellCommand& command : pipeline) {
        Strings words;
        for (const shell::ShellWord& word : command.words)
          words.push_back(shell::expand_whole(word, evaluate));
        add_command(words, depth);
        if (command.body) add_script(*command.body, depth);
      }
    }
  }

  void add(const std::string& word) {
    const Path path = workspace_ / (word.starts_with("~/") ? home_ / word.substr(2) : Path(word));
    std::error_code absent;
    if (!std::filesystem::is_directory(path, absent)) found.push_back(path.lexically_normal());
  }

  const Path& workspace_;
  const Path& home_;
};

void for_each_entry(const Json& value, const std::function<void(const Json&)>& take) {
  if (value.contains("command")) take(value);
  if (!value.is_structured()) return;
  for (const Json& inner : value) for_each_entry(inner, take);
}

}  // namespace

Strings hook_arguments(const Json& entry, bool shared_format) {
  Strings arguments{json::text(entry, "command")};
  if (shared_format && !json::member(entry, "args").is_array())
    return {access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh", "-c", arguments[0]};
  for (const Json& argument : json::items(entry, "args")) {
    if (argument.is_string()) arguments.push_back(argument);
  }
  return arguments;
}

Strings with_project_directory(Strings arguments, const Path& workspace) {
  bool has_shell = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    // A shell fills the variable in itself, and would take a path for code. To others, -c may name a file.
    has_shell |= shell::is_shell(Path(arguments[i]).filename().native());
    if (i > 0 && arguments[i - 1] == "-c" && (has_shell || !arguments[i].starts_with('$'))) continue;
    for (const char* placeholder : {"${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR"})
      arguments[i] = replace_all(arguments[i], placeholder, workspace.native());
  }
  return arguments;
}

std::vector<Path> scripts_run_by(const Strings& arguments, const Path& workspace, const Path& home) {
  ScriptFinder finder(workspace, home);
  const Strings words = with_project_directory(arguments, workspace);
  finder.add_command(words, 0);
  return std::move(finder.found);
}

std::vector<Path> project_scripts(std::string_view hooks_text, const Path& workspace) {
  Json document;
  try {
    document = json::parse(hooks_text, json::Comments::allowed);
  } catch (const Error&) {
    return {};  // nothing in it will run
  }
  std::vector<Path> scripts;
  for_each_entry(document, [&](const Json& entry) {
    const Strings arguments = hook_arguments(entry, json::member(document, "hooks").is_object());
    for (const Path& script : scripts_run_by(arguments, workspace, "/~")) {
      if (is_within(script, workspace)) scripts.push_back(script);
    }
  });
  return scripts;
}

}  // namespace zero::config
