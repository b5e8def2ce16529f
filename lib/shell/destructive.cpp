#include "shell/destructive.hpp"

#include <algorithm>
#include <map>

#include "shell/expansion.hpp"
#include "shell/find.hpp"
#include "shell/launchers.hpp"
#include "shell/marks.hpp"
#include "shell/output.hpp"
#include "shell/parser.hpp"
#include "shell/rules.hpp"
#include "shell/spelling.hpp"
#include "shell/variables.hpp"

namespace zero::shell {
namespace {

constexpr std::string_view interpreters = "python python3 perl ruby node php";
constexpr std::string_view runs_download = "running a download executes code that nobody has read";
constexpr std::string_view too_intricate = "the command nests or expands too much to be judged";

constexpr int max_depth = 200;
constexpr size_t work_for_any_script = 4 * MiB;
constexpr size_t work_per_byte = 128;
constexpr size_t work_per_step = 16;

/// Ends the walk at the first destructive command.
struct DestructiveFound {
  std::string reason;
};

void stop_for(const Reason& reason) {
  if (reason) throw DestructiveFound{*reason};
}

void stop_if(bool condition, std::string_view reason) {
  if (condition) throw DestructiveFound{std::string(reason)};
}

bool is_assignment_word(const ShellWord& word) {
  return !word.empty() && word[0].kind == Part::Kind::literal && !word[0].quoted &&
         is_assignment(word[0].text);
}

/// Goes through a script as a shell would if every condition held, and runs nothing. Each `run` takes
/// what is known of a command's stdin and returns what is known of its stdout.
class DryRun {
 public:
  DryRun(const ShellPaths& places, size_t work) : work_left_(work) {
    places_.workspace = absolute(places.workspace.native(), "");
    places_.home = absolute(places.home.native(), "");
    variables_.set("PWD", places.directory.native());
    variables_.set("HOME", places_.home.native());
  }

  std::string run_text(std::string_view text, std::string_view input) {
    spend(text.size());
    const std::optional<Script> script = parse(text);
    stop_if(!script, too_intricate);
    return run_script(*script, input);
  }

 private:
  /// Functions, variables and `eval` can multiply the work, so all of it is counted.
  void spend(size_t bytes) {
    stop_if(bytes + work_per_step > work_left_, too_intricate);
    work_left_ -= bytes + work_per_step;
  }

  template <typename Run>
  std::string nested(Run run) {
    stop_if(++depth_ > max_depth, too_intricate);
    std::string output = run();
    --depth_;
    spend(output.size());
    return output;
  }

  const ShellPaths& here() {
    const std::string directory = variables_.get("PWD");
    spend(directory.size());
    if (places_.directory.native() != directory) places_.directory = directory;
    return places_;
  }

  std::string run_script(const Script& script, std::string_view input) {
    return nested([&] {
      std::string output;
      for (const Pipeline& pipeline : script)
        output += pipeline.size() == 1 ? run_command(pipeline[0], input) : run_pipeline(pipeline, input);
      return output;
    });
  }

  std::string run_pipeline(const Pipeline& pipeline, std::string_view input) {
    std::string flowing(input);
    for (const ShellCommand& command : pipeline) {
      const Variables::Scope subshell(variables_);
      flowing = run_command(command, flowing);
    }
    return flowing;
  }

  std::string run_command(const ShellCommand& command, std::string_view inherited) {
    const std::optional<std::string> redirected = redirect(command.redirections);
    const std::string_view input = redirected ? *redirected : inherited;
    spend(input.size() / work_per_step);
    if (command.kind == ShellCommand::Kind::simple) return run_simple(command.words, input);
    if (command.kind == ShellCommand::Kind::function) {
      functions_[expand_whole(command.words[0], evaluate_)] = command.body;
      return "";
    }
    std::optional<Variables::Scope> subshell;
    if (command.kind == ShellCommand::Kind::subshell) subshell.emplace(variables_);
    return run_script(*command.body, input);
  }

  /// Returns the new stdin, if there is one.
  std::optional<std::string> redirect(const std::vector<Redirection>& redirections) {
    std::optional<std::string> input;
    for (const auto& [kind, word, may_name_descriptor] : redirections) {
      const std::string target = expand_whole(*word, evaluate_);
      spend(target.size());
      if (kind == Redirection::Kind::write) {
        stop_for(judge_writing(target, here()));
      } else {
        input = kind == Redirection::Kind::text || target == mark::download ? target : mark::unknown;
      }
    }
    return input;
  }

  std::string evaluate(const Part& part) {
    if (part.kind == Part::Kind::variable) {
      std::string value = variables_.get(part.text);
      spend(part.text.size() + value.size());
      return value;
    }
    const Variables::Scope subshell(variables_);
    const std::string output = run_script(part.script, "");
    if (part.kind == Part::Kind::output) return output.substr(0, output.find_last_not_of('\n') + 1);
    const bool gives_download = part.kind == Part::Kind::pipe && contains(output, mark::download);
    return std::string(gives_download ? mark::download : mark::unknown);
  }

  std::string run_simple(const std::vector<ShellWord>& words, std::string_view input) {
    const auto name = std::ranges::find_if_not(words, is_assignment_word);
    Strings arguments;
    for (const ShellWord& word : std::span(name, words.end()))
      std::ranges::move(expand(word, evaluate_), std::back_inserter(arguments));
    // Assignments before a command last only as long as it does.
    std::optional<Variables::Scope> scope;
    if (name != words.begin() && name != words.end()) scope.emplace(variables_);
    for (const ShellWord& word : std::span(words.begin(), name)) assign(expand_whole(word, evaluate_));
    if (!arguments.empty() && functions_.contains(arguments[0])) return call_function(arguments, input);
    return run_words(arguments, input);
  }

  void assign(std::string_view assignment) {
    spend(assignment.size());
    if (is_assignment(assignment)) variables_.assign(assignment);
  }

  std::string call_function(Words words, std::string_view input) {
    // While it runs it is undefined, so a call to itself is not followed.
    auto function = functions_.extract(words[0]);
    const Strings callers = split(variables_.get("@"), mark::next_word);
    set_arguments(after(words, 1));
    std::string output = run_script(*function.mapped(), input);
    set_arguments(callers);
    functions_.insert(std::move(function));
    return output;
  }

  void set_arguments(Words arguments) {
    for (const std::string& argument : arguments) spend(argument.size());
    spend(work_per_step * work_per_step);
    variables_.set_arguments(arguments);
  }

  std::string run_words(Words words, std::string_view input) {
    if (words.empty()) return "";
    for (const std::string& word : words) spend(word.size());
    stop_if(words[0] == mark::download, runs_download);
    const std::string_view program = std::string_view(words[0]).substr(words[0].rfind('/') + 1);
    return nested([&] { return run_program(program, after(words, 1), input); });
  }

  std::string run_program(std::string_view program, Words arguments, std::string_view input) {
    if (change_state(program, arguments)) return "";
    if (program == "eval") return run_text(join({arguments.begin(), arguments.end()}, " "), input);
    if (program == "find") return run_find(read_find(arguments));
    if (is_shell(program) || is_one_of(program, "source ."))
      return run_shell(script_of_shell(arguments, input), input);
    if (const std::optional<LaunchedCommand> launch = unwrap(program, arguments, input))
      return run_launch(*launch, program == "xargs" ? "" : input);
    if (is_one_of(program, interpreters) && (arguments.empty() || arguments[0] == "-"))
      stop_if(trim(input) == mark::download, runs_download);
    spend(arguments.size() * here().directory.native().size());  // each may be a path from here
    stop_for(judge_program(program, arguments, here()));
    return predict_output(program, arguments, input, here());
  }

  /// Returns whether `program` is a built-in that changes the directory or the variables.
  bool change_state(std::string_view program, Words arguments) {
    if (is_one_of(program, "cd pushd")) {
      const Strings operands = GetoptArguments(arguments, "").operands();
      change_directory(operands.empty() ? variables_.get("HOME") : operands[0]);
    } else if (program == "popd") {
      change_directory(std::string(mark::unknown));
    } else if (is_one_of(program, "export local declare readonly typeset")) {
      for (const std::string& argument : arguments) assign(argument);
    } else if (is_one_of(program, "read unset mapfile")) {
      for (const std::string& argument : arguments) variables_.set(argument, mark::unknown);
    } else if (program == "shift") {
      set_arguments(after(split(variables_.get("@"), mark::next_word), 1));
    } else {
      return false;
    }
    return true;
  }

  void change_directory(const std::string& target) {
    const std::string old = here().directory;
    variables_.set("PWD", target == "-" ? variables_.get("OLDPWD") : absolute(target, old));
    variables_.set("OLDPWD", old);
  }

  std::string run_shell(const ShellScript& script, std::string_view input) {
    const Variables::Scope child(variables_);
    set_arguments(script.arguments);
    return run_text(script.text, script.is_input ? "" : input);
  }

  std::string run_launch(const LaunchedCommand& launch, std::string_view input) {
    // Without a scope, `command cd` and `builtin cd` move the shell itself.
    std::optional<Variables::Scope> child;
    if (launch.directory || !launch.assignments.empty()) child.emplace(variables_);
    if (launch.directory) change_directory(*launch.directory);
    for (const std::string& assignment : launch.assignments) assign(assignment);
    return run_words(launch.words, input);
  }

  std::string run_find(const Find& find) {
    for (const std::string& path : find.found) {
      if (find.deletes) stop_for(judge_removal("find -delete", path, here()));
    }
    for (const Strings& command : find.commands) run_words(command, "");
    return concat(find.commands.empty() ? join(find.found, "\n") : mark::unknown, "\n");
  }

  const Evaluate evaluate_ = [this](const Part& part) { return evaluate(part); };
  ShellPaths places_;
  size_t work_left_;
  int depth_ = 0;
  Variables variables_;
  std::map<std::string, std::shared_ptr<const Script>> functions_;
};

}  // namespace

std::optional<std::string> destructive_reason(std::string_view script, const ShellPaths& places) {
  try {
    DryRun(places, work_for_any_script + work_per_byte * script.size()).run_text(script, "");
    return std::nullopt;
  } catch (const DestructiveFound& verdict) {
    return verdict.reason;
  }
}

}  // namespace zero::shell
