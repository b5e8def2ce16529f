#include "shell/find.hpp"

#include "shell/marks.hpp"
#include "shell/spelling.hpp"

namespace zero::shell {
namespace {

bool is_starting_point(const std::string& word) {
  return !word.starts_with('-') && !is_one_of(word, "( !");
}

/// What the expression of a `find` says, before {} is replaced.
struct FindExpression {
  bool narrowed = false;
  bool shallow = false;
  bool only_files = false;
  bool deletes = false;
  std::vector<Words> commands;
};

FindExpression read_expression(Words words) {
  FindExpression expression;
  while (!words.empty()) {
    const std::string& word = words[0];
    words = after(words, 1);
    if (is_one_of(word, "-exec -execdir -ok -okdir")) {
      expression.commands.push_back(
          take_while(words, [](const std::string& next) { return !is_one_of(next, "; +"); }));
      words = after(words, 1);
    } else if (is_one_of(word, "-mindepth -maxdepth") ||
               (word == "-type" && !words.empty() && words[0] == "f")) {
      expression.shallow |= word == "-maxdepth";
      expression.only_files |= word == "-type";
      words = after(words, 1);
    } else if (word == "-delete") {
      expression.deletes = true;
    } else if (!is_one_of(word, "-depth -xdev -mount -print -print0")) {
      expression.narrowed = true;
    }
  }
  // The status of a command is a test for whatever follows it.
  expression.narrowed |= expression.commands.size() + expression.deletes > 1;
  expression.narrowed |= expression.shallow && expression.only_files;
  return expression;
}

}  // namespace

Find read_find(Words words) {
  take_while(words, [](const std::string& word) { return is_one_of(word, "-H -L -P"); });
  const Words starts = take_while(words, is_starting_point);
  const FindExpression expression = read_expression(words);
  Find find{.deletes = expression.deletes};
  const std::string_view beneath = expression.shallow ? mark::star : mark::every_file;
  for (const std::string& start : starts) find.found.push_back(concat(start, "/", beneath));
  if (starts.empty()) find.found = {std::string(beneath)};
  if (expression.narrowed) find.found = {std::string(mark::unknown)};
  for (const Words command : expression.commands)
    find.commands.push_back(substitute(command, "{}", find.found));
  return find;
}

}  // namespace zero::shell
