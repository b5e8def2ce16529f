#include "shell/reading.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "shell/parser.hpp"
#include "shell/simple_commands.hpp"

namespace zero::shell {
namespace {

constexpr std::string_view reading_programs =
    ": [ basename cat cd cmp cut date df diff dirname du echo egrep false fgrep grep head id jq ls nl nproc "
    "printf pwd readlink realpath seq sleep stat tac tail test tr true type uname wc which whoami";
constexpr std::string_view other_file_programs =
    "ack ag awk b2sum base64 bzip2 cksum column comm cp fd file find gunzip gzip md5sum mkdir mktemp mv od "
    "paste read "
    "rev rg rm sed sha1sum sha256sum sha512sum sort strings tar tee timeout touch tree uniq unzip xargs xxd "
    "xz zcat "
    "zgrep zip zstd";
constexpr std::string_view looking_git_verbs = "log show rev-parse ls-files status diff blame";

bool reads(const Script& script);

/// Nothing if any part of the word is known only at run time.
std::optional<std::string> literal_text(const ShellWord& word) {
  std::string text;
  for (const Part& part : word) {
    if (part.kind != Part::Kind::literal) return std::nullopt;
    text += part.text;
  }
  return text;
}

bool expands_harmlessly(const ShellWord& word) {
  return std::ranges::all_of(
      word, [](const Part& part) { return part.kind != Part::Kind::opaque && reads(part.script); });
}

bool is_harmless_redirection(const Redirection& redirection) {
  if (redirection.kind != Redirection::Kind::write) return expands_harmlessly(*redirection.target);
  const std::string target = literal_text(*redirection.target).value_or("");
  return target == "/dev/null" || (redirection.may_name_descriptor && parse_count(target));
}

/// For the programs that write only when an argument says so.
bool has_reading_arguments(std::string_view program, const Strings& arguments) {
  const auto any_is = [&](auto test) { return std::ranges::any_of(arguments, test); };
  if (program == "find")
    return !any_is([](const std::string& word) {
      return is_one_of(word, "-delete -exec -execdir -ok -okdir -fls") || word.starts_with("-fprint");
    });
  if (program == "git")
    return !arguments.empty() && is_one_of(arguments[0], looking_git_verbs) &&
           !any_is([](const std::string& word) { return word.starts_with("--output"); });
  if (program == "rg") return !any_is([](const std::string& word) { return word.starts_with("--pre"); });
  if (program == "sort" || program == "uniq")
    return !any_is([](const std::string& word) { return !word.starts_with('-') || contains(word, "o"); });
  const bool prints_lines = arguments.size() >= 2 && arguments[0] == "-n" &&
                            arguments[1].find_first_not_of("0123456789,$;p ") == npos;
  return program == "sed" && prints_lines &&
         std::none_of(arguments.begin() + 2, arguments.end(),
                      [](const std::string& word) { return word.starts_with('-'); });
}

bool command_reads(const ShellCommand& command) {
  if (!std::ranges::all_of(command.redirections, is_harmless_redirection) ||
      !std::ranges::all_of(command.words, expands_harmlessly))
    return false;
  if (command.kind != ShellCommand::Kind::simple)
    return command.kind != ShellCommand::Kind::function && reads(*command.body);
  Strings words;
  for (const ShellWord& word : command.words) {
    if (words.size() == 1 && is_one_of(words[0], reading_programs)) break;
    const std::optional<std::string> text = literal_text(word);
    if (!text) return false;
    words.push_back(*text);
  }
  return !words.empty() && (is_one_of(words[0], reading_programs) ||
                            has_reading_arguments(words[0], {words.begin() + 1, words.end()}));
}

bool reads(const Script& script) {
  return std::ranges::all_of(
      script, [](const Pipeline& pipeline) { return std::ranges::all_of(pipeline, command_reads); });
}

/// It reads no file, and changes no line.
bool picks_lines(std::string_view program, std::span<const std::string> arguments) {
  const char* letters = program == "grep" ? "-0123456789EFcivw" : "-0123456789hklnr,";
  bool takes_operand = program == "grep";
  return is_one_of(program, "grep head sort tail wc") &&
         std::ranges::all_of(arguments, [&](const std::string& word) {
           if (!word.starts_with('-')) return std::exchange(takes_operand, false);
           if (is_one_of(program, "head tail")) takes_operand = word == "-n";
           return !is_one_of(word, "- --") && word.find_first_not_of(letters) == npos;
         });
}

bool pipeline_lists(const Pipeline& pipeline) {
  const auto only_discards = [](const Redirection& redirection) {
    return redirection.kind == Redirection::Kind::write && is_harmless_redirection(redirection);
  };
  return std::ranges::all_of(pipeline, [&](const ShellCommand& command) {
    Strings words;
    for (const ShellWord& word : command.words) {
      const std::optional<std::string> text = literal_text(word);
      const bool may_expand = std::ranges::any_of(
          word, [](const Part& part) { return !part.quoted && part.text.find_first_of("*?[{") != npos; });
      if (!text || may_expand) return false;
      words.push_back(*text);
    }
    if (command.kind != ShellCommand::Kind::simple || words.empty() ||
        !std::ranges::all_of(command.redirections, only_discards))
      return false;
    if (&command != &pipeline.front()) return picks_lines(words[0], std::span(words).subspan(1));
    return is_one_of(words[0], listing_programs) || is_one_of(words[0], "echo free true uptime");
  });
}

}  // namespace

bool only_lists(std::string_view script) {
  const std::optional<Script> parsed = parse(script);
  return parsed && !parsed->empty() && std::ranges::all_of(*parsed, pipeline_lists);
}

bool only_reads(std::string_view script) {
  // git may run a filter, such as that of LFS, which must write in order to compare a file.
  return only_looks(script) && std::ranges::none_of(simple_commands(script),
                                                    [](const Strings& words) { return words[0] == "git"; });
}

bool only_handles_files(std::string_view script) {
  return std::ranges::all_of(simple_commands(script), [](const Strings& words) {
    if (words[0] == "git")
      return words.size() > 1 && (words[1] == "grep" || is_one_of(words[1], looking_git_verbs));
    return is_one_of(words[0], other_file_programs) ||
           (words[0] != "df" && is_one_of(words[0], reading_programs));
  });
}

bool only_looks(std::string_view script) {
  const std::optional<Script> parsed = parse(script);
  return parsed && reads(*parsed);
}

}  // namespace zero::shell
