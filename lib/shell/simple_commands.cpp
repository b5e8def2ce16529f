#include "shell/simple_commands.hpp"

#include <algorithm>

#include "shell/expansion.hpp"
#include "shell/launchers.hpp"
#include "shell/marks.hpp"
#include "shell/parser.hpp"
#include "shell/spelling.hpp"

namespace zero::shell {
namespace {

constexpr int max_nested_launches = 8;

class CommandCollector {
 public:
  std::vector<Strings> found;

  void add_text(std::string_view text, int depth) {
    const std::optional<Script> script = parse(text);
    script ? add_script(*script, depth) : add_unknown();
  }

 private:
  void add_unknown() { found.push_back({std::string(mark::unknown)}); }

  void add_script(const Script& script, int depth) {
    const auto evaluate = [&](const Part& part) {
      add_script(part.script, depth);
      return std::string(mark::unknown);
    };
    for (const Pipeline& pipeline : script) {
      for (const ShellCommand& command : pipeline) {
        Strings words;
        for (const ShellWord& word : command.words) words.push_back(expand_whole(word, evaluate));
        for (const Redirection& redirection : command.redirections)
          expand_whole(*redirection.target, evaluate);
        if (command.kind == ShellCommand::Kind::simple) add_command(words, depth);
        if (command.body) add_script(*command.body, depth);
      }
    }
  }

  void add_command(Words words, int depth) {
    take_while(words, [](const std::string& word) { return is_assignment(word); });
    if (words.empty()) return;
    if (depth == max_nested_launches) return add_unknown();
    found.emplace_back(words.begin(), words.end());
    const std::string program = words[0].substr(words[0].rfind('/') + 1);
    words = after(words, 1);
    if (const std::optional<LaunchedCommand> launched = unwrap(program, words, mark::unknown))
      add_command(launched->words, depth + 1);
    if (is_shell(program)) add_text(script_of_shell(words, mark::unknown).text, depth + 1);
    if (program == "trap" && !words.empty())
      add_text(words[words.size() > 1 && words[0] == "--" ? 1 : 0], depth + 1);
    for (size_t i = 0; program == "find" && i < words.size(); ++i) {
      if (!is_one_of(words[i], "-exec -execdir -ok -okdir")) continue;
      Words rest = after(words, i + 1);
      const auto end =
          std::ranges::find_if(rest, [](const std::string& word) { return word == ";" || word == "+"; });
      add_command(rest.first(end - rest.begin()), depth + 1);
    }
    if (program == "eval") add_text(join({words.begin(), words.end()}, " "), depth + 1);
  }
};

}  // namespace

std::vector<Strings> simple_commands(std::string_view script) {
  CommandCollector collector;
  collector.add_text(script, 0);
  return std::move(collector.found);
}

}  // namespace zero::shell
