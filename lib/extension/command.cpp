#include "extension/command.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/regex.hpp"
#include "extension/skill.hpp"
#include "extension/specialist.hpp"
#include "shell/spelling.hpp"

namespace zero::extension {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::string_view all_arguments = "$ARGUMENTS";
constexpr std::string_view indexed_argument = "$ARGUMENTS[";
constexpr std::string_view inline_fence = "```!\n";

/// For a dollar sign and a digit at the start of `rest`, as in $5,000, $5.0M, $50K or awk '{print $1}'.
bool is_amount_or_awk(std::string_view rest, std::string_view before) {
  const auto at = [&](size_t index) { return index < rest.size() ? rest[index] : ' '; };
  if (ascii::is_alnum(at(2)) || (ascii::is_one_of(at(2), ".,") && ascii::is_digit(at(3)))) return true;
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const size_t awk = line.rfind("awk ");
  return awk != npos && std::ranges::count(line.substr(awk), '\'') % 2 == 1;
}

/// Empty unless `rest` starts with one. An exclamation mark that ends a word or a span of code starts none.
std::string_view inline_command_at(std::string_view rest, std::string_view before) {
  if (rest.starts_with(inline_fence) && (before.empty() || before.back() == '\n')) {
    const size_t end = rest.find("\n```", inline_fence.size());
    return end == npos ? "" : rest.substr(0, end + 4);
  }
  if (!rest.starts_with("!`") || (!before.empty() && !ascii::is_one_of(before.back(), " \t\n(:\"")))
    return "";
  const size_t end = rest.find_first_of("`\n", 2);
  return end != npos && end > 2 && rest[end] == '`' ? rest.substr(0, end + 1) : "";
}

/// The shell fills the arguments in itself, so that they stay text. The file calls its first word `$first`.
std::string script_for(std::string_view written, std::string_view arguments, size_t first) {
  std::string script = concat("CLAUDE_PROJECT_DIR=$PWD ARGUMENTS=", shell::quoted(arguments), "; set --");
  for (const std::string& word : split(arguments, blanks)) script += " " + shell::quoted(word);
  script += "; ";
  std::string_view rest = written.starts_with('!')
                              ? written.substr(2, written.size() - 3)
                              : written.substr(inline_fence.size(), written.size() - inline_fence.size() - 4);
  for (char quote = 0; !rest.empty();) {
    const size_t digit = rest.starts_with(indexed_argument) ? indexed_argument.size() : 1;
    const bool is_word = rest[0] == '$' && rest.size() > digit && ascii::is_digit(rest[digit]) &&
                         (digit > 1 || (first == 0 && quote != '\''));
    if (is_word || rest.starts_with(all_arguments)) {
      const std::string variable =
          is_word ? concat("${", rest[digit] - '0' + 1, "}") : std::string(all_arguments);
      script += quote == '\'' ? concat("'\"", variable, "\"'") : variable;
      rest.remove_prefix(std::min(rest.size(), is_word ? digit + (digit > 1 ? 2 : 1) : all_arguments.size()));
      continue;
    }
    if (quote == 0 ? ascii::is_one_of(rest[0], "'\"") : rest[0] == quote) quote = quote == 0 ? rest[0] : '\0';
    const std::string_view piece = rest.substr(0, rest[0] == '\\' && quote != '\'' ? 2 : 1);
    script += piece;
    rest.remove_prefix(piece.size());
  }
  return script;
}

}  // namespace

Items find_commands(const SearchContext& search, const Plugins& plugins) {
  Items commands =
      find_items(search, "commands", {search.impersonal ? Path() : search.directories().config / "commands"});
  add_from_plugins(commands, plugins, &Plugin::commands, search);
  for (Item& command : commands) {
    read_markdown(command,
                  "description model agent mode allowed-tools argument-hint disable-model-invocation");
    if (command.description.empty()) command.description = cut(command.manifest.body, '\n').first;
    if (const std::string hint = command.manifest.text("argument-hint"); !hint.empty())
      command.description += concat(" (takes ", hint, ")");
    if (command.fault.empty() && command.manifest.body.empty())
      command.fault = concat(command.path, " has no prompt");
    if (!is_valid_name(command.name))
      command.fault = concat(command.path, ": a name is up to 64 letters, digits, '.', '_' and '-'");
  }
  mark_shadowed(commands);
  return commands;
}

std::optional<Expansion> expand_command(std::string_view line, const SearchContext& search) {
  const std::string_view word = line.substr(0, line.find_first_of(blanks));
  if (!word.starts_with('/') || !is_valid_name(replace_all(word.substr(1), ":", "-"))) return std::nullopt;
  const std::string_view name = word.substr(1);
  const Plugins plugins = find_plugins(search);
  Items commands = find_commands(search, plugins);
  std::ranges::copy_if(find_skills(search, plugins), std::back_inserter(commands),
                       [](const Item& skill) { return skill.manifest.flag("user-invocable", true); });
  // Claude Code calls the command in web/new.md /web:new.
  for (Item& one : commands) {
    if (contains(name, ":") && one.path.native().ends_with(concat("/", replace_all(name, ":", "/"), ".md"))) {
      one.name = name;
      one.notes.clear();
    }
  }
  // Unless there is such a command, a word with a colon is as likely to be prose, and another may be a path.
  if (std::error_code absent; std::ranges::find(commands, name, &Item::name) == commands.end() &&
                              (contains(name, ":") || std::filesystem::exists(word, absent)))
    return std::nullopt;
  Item command = find_item(commands, name, "command");
  const bool is_skill = command.path.filename() == skill_manifest;
  if (is_skill) check_pin(command);
  command.require_usable(search.warn);
  const FrontMatterFile& manifest = command.manifest;
  Expansion expansion = with_arguments(is_skill ? skill_text(command) : manifest.body,
                                       trim(line.substr(word.size())), command.is_claudes || is_skill);
  // A file that nobody has trusted is only text.
  if (command.needs_no_trust) return Expansion{expansion.prompt};
  expansion.model = manifest.text("model") == "inherit" ? "" : manifest.text("model");
  expansion.agent = is_skill ? "" : manifest.text(manifest.fields.contains("agent") ? "agent" : "mode");
  if (const std::string allowed = manifest.text("allowed-tools"); !allowed.empty())
    expansion.tools = tools_in_list("read-only, " + allowed);
  return expansion;
}

Expansion with_arguments(std::string_view body, std::string_view arguments, bool is_claudes) {
  const Strings words = split(arguments, blanks);
  // Claude Code now counts from $0, and most files that were written for it count from $1.
  const size_t first = is_claudes && Regex(R"(\$0([^\w.,]|[.,]\D|[.,]?$))").found_in(body) ? 0 : 1;
  Expansion expansion;
  std::string& prompt = expansion.prompt;
  bool takes_them = false;
  const auto fill_in = [&](std::string_view text, size_t size) {
    prompt += text;
    body.remove_prefix(size);
    takes_them = true;
  };
  while (!body.empty()) {
    const size_t digit = body.starts_with(indexed_argument) ? indexed_argument.size() : 1;
    const size_t number =
        body[0] == '$' && body.size() > digit && ascii::is_digit(body[digit]) ? body[digit] - '0' : npos;
    if (const std::string_view written = inline_command_at(body, prompt); !written.empty()) {
      expansion.inline_commands.push_back({std::string(written), script_for(written, arguments, first)});
      takes_them |= contains(written, all_arguments) || contains(written, concat("$", first));
      prompt += written;
      body.remove_prefix(written.size());
    } else if (digit > 1 && number != npos && body.substr(digit + 1).starts_with(']')) {
      fill_in(number < words.size() ? words[number] : "", digit + 2);
    } else if (body.starts_with(all_arguments)) {
      fill_in(arguments, all_arguments.size());
    } else if (number >= first && number - first < words.size() && !is_amount_or_awk(body, prompt)) {
      fill_in(words[number - first], 2);
    } else {
      prompt += body[0];
      body.remove_prefix(body.starts_with("$$") && !is_claudes ? 2 : 1);
    }
  }
  if (!takes_them && !arguments.empty()) prompt += concat("\n\n", arguments);
  return expansion;
}

}  // namespace zero::extension
