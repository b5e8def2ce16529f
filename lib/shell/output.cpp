#include "shell/output.hpp"

#include <algorithm>

#include "shell/marks.hpp"
#include "shell/spelling.hpp"

namespace zero::shell {
namespace {

std::string line(std::string_view text) {
  return concat(text, "\n");
}

std::string echo(Words words) {
  const bool has_options = !words.empty() && is_one_of(words[0], "-n -e -E -ne -en");
  const std::string text = join({words.begin() + has_options, words.end()}, " ");
  return line(has_options && contains(words[0], "e") ? unescape(text) : text);
}

std::string print_formatted(const std::string& format, Words values) {
  if (!contains(format, "%")) return unescape(format);
  if (format == "%s" || format == "%s\\n")
    return line(join({values.begin(), values.end()}, unescape(format.substr(2))));
  return line(mark::unknown);
}

}  // namespace

std::string predict_output(std::string_view program, Words words, std::string_view input,
                           const ShellPaths& places) {
  if (is_one_of(program, "curl wget")) return line(mark::download);
  if (program == "echo") return echo(words);
  if (program == "printf" && !words.empty()) return print_formatted(words[0], after(words, 1));
  if (program == "pwd") return line(places.directory.native());
  if (program == "git" && words.size() == 2 && words[1] == "--show-toplevel")
    return line(places.workspace.native());
  const Strings operands = GetoptArguments(words, "-I --ignore").operands();
  if (program == "ls" &&
      std::ranges::all_of(words, [](const auto& word) { return is_one_of(word, "-a -A -1"); }))
    return line(mark::star);
  if (program == "tee" || (program == "cat" && operands.empty())) return std::string(input);
  if (program == "cat" && operands[0] == mark::download) return line(mark::download);
  // Whatever a filter makes of a download is still from the network.
  return line(contains(input, mark::download) ? mark::download : mark::unknown);
}

}  // namespace zero::shell
