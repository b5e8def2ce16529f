#include "map/mistakes.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "os/stdio.hpp"

namespace zero::map {
namespace {

/// Empty unless one of `words` names a file.
std::string advice_on(const Strings& words) {
  for (const std::string& word : words) {
    if (std::error_code absent; contains(word, ".") && std::filesystem::is_regular_file(word, absent)) {
      return concat("the prompt has only the name of ", word, "; for its records pass --input ", word,
                    ", and for its text -f ", word);
    }
  }
  return "";
}

std::string advice_on_prompt(const MapOptions& map) {
  return advice_on(split(replace_all(map.options.input.prompt + " ", ". ", " "), " \t\n,;:?!'\"`()"));
}

}  // namespace

void check_source(const MapOptions& map, const config::Warn& warn) {
  if (!map.input.file && os::is_terminal(STDIN_FILENO)) {
    check_empty_input(map, warn);
    throw Error(
        Exit::usage,
        "the records come from --input FILE or stdin, as in: ls *.md | zero map \"sum up this file\"");
  }
  if (const std::string advice = advice_on(map.operands); !advice.empty()) warn(advice);
}

void check_empty_input(const MapOptions& map, const config::Warn& warn) {
  if (map.input.file) return warn(concat(*map.input.file, " has no records"));
  const std::string advice = advice_on_prompt(map);
  // A pipe may well be empty, as when grep finds nothing. A terminal or /dev/null was never meant to have
  // records.
  struct stat status {};
  const bool is_device = fstat(STDIN_FILENO, &status) == 0 && S_ISCHR(status.st_mode);
  if (!advice_on(map.operands).empty())
    throw Error(Exit::usage, "stdin has no records, and " + advice_on(map.operands));
  if (!advice.empty() && is_device) throw Error(Exit::usage, "stdin has no records, and " + advice);
  if (!advice.empty()) warn("stdin has no records, and " + advice);
}

}  // namespace zero::map
