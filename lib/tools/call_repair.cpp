#include "tools/call_repair.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/json_coerce.hpp"
#include "shell/spelling.hpp"
#include "tools/shell_patch.hpp"

namespace zero::tools {
namespace {

/// An argument, and what other agents call it. Letter case and punctuation don't count.
constexpr std::pair<std::string_view, std::string_view> argument_synonyms[]{
    {"path",
     "filepath file filename targetfile absolutepath notebookpath imagepath dir dirpath directory "
     "targetdirectory folder cwd"},
    {"cwd", "workdir workingdirectory workingdir directory targetdirectory dir dirpath folder path"},
    {"command", "cmd script"},
    {"cmd", "command script"},
    {"chars", "input text"},
    {"timeout_ms", "timeout"},
    {"pattern", "regex query search glob globpattern"},
    {"glob", "include globpattern filepattern"},
    {"case_insensitive", "i ignorecase"},
    {"context", "c contextlines"},
    {"before", "b beforecontext"},
    {"after", "a aftercontext"},
    {"head_limit", "limit maxresults maxcount"},
    {"offset", "startline linestart fromline line start"},
    {"limit", "maxlines numlines lines maxresults headlimit count"},
    {"max_depth", "depth"},
    {"old_string", "oldstr oldtext old search find"},
    {"new_string", "newstr newtext new replace replacement"},
    {"content", "contents text filetext filecontent"},
    {"patch", "input diff patchtext"},
    {"name", "subagenttype agenttype agent specialist"},
    {"prompt", "task message"},
    {"op", "operation action"},
    {"character", "column col"},
    {"query", "q symbol"},
};

/// These say why a call is made, or ask for what we do anyway.
constexpr std::string_view harmless_extras =
    "description explanation justification reason reasoning thought summary title instruction n login";

std::string letters_of(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase_if(letters, std::not_fn(ascii::is_alnum));
  return letters;
}

const ToolSpec* tool_meant_by(std::string_view name, const std::vector<const ToolSpec*>& tools) {
  const auto exact = std::ranges::find(tools, name, &ToolSpec::name);
  if (exact != tools.end()) return *exact;
  // Some models put a namespace first, as in functions.bash.
  const std::string letters = letters_of(name.substr(name.find_last_of(".:") + 1));
  std::vector<const ToolSpec*> found;
  std::ranges::copy_if(tools, std::back_inserter(found), [&](const ToolSpec* tool) {
    return letters == letters_of(tool->name) || letters == letters_of(tool->shared_name) ||
           is_one_of(letters, tool->traits.synonyms);
  });
  return found.size() == 1 && !letters.empty() ? found.front() : nullptr;
}

Json parsed_arguments(const std::string& text, const ToolSpec& tool, const Json& properties) {
  if (trim(text).empty()) return Json::object();
  Json arguments = json::parse_or_null(text);
  const std::string raw = arguments.is_string() ? arguments.get<std::string>() : text;
  if (arguments.is_string()) arguments = json::parse_or_null(raw);
  if (!arguments.is_object() && tool.name == "apply_patch" && is_patch(raw)) return {{"patch", raw}};
  for (const char* wrapper : {"arguments", "parameters"}) {
    if (arguments.size() == 1 && json::member(arguments, wrapper).is_object() && !properties.empty() &&
        !properties.contains(wrapper))
      return Json(arguments[wrapper]);
  }
  return arguments;
}

bool is_required(const std::string& name, const Json& schema) {
  const Json& required = json::items(schema, "required");
  return std::find(required.begin(), required.end(), name) != required.end();
}

/// Another's tool may take arguments that its schema doesn't list, so a synonym only fills a required one.
std::string argument_meant_by(const std::string& key, const Json& arguments, const Json& schema,
                              bool is_ours) {
  const Json& properties = json::member(schema, "properties");
  const auto is_open = [&](const std::string& name) { return json::member(arguments, name).is_null(); };
  const std::string letters = letters_of(key);
  for (const auto& property : properties.items()) {
    if (letters_of(property.key()) == letters && is_open(property.key())) return property.key();
  }
  for (const auto& [ours, theirs] : argument_synonyms) {
    const std::string name(ours);
    if (is_one_of(letters, theirs) && properties.contains(name) && is_open(name) &&
        (is_ours || is_required(name, schema)))
      return name;
  }
  return "";
}

void rename_arguments(Json& arguments, const Json& schema, bool is_ours) {
  const Json given = arguments;
  for (const auto& [key, value] : given.items()) {
    if (json::member(schema, "properties").contains(key)) continue;
    const std::string name = argument_meant_by(key, arguments, schema, is_ours);
    if (name.empty()) continue;
    arguments.erase(key);
    arguments[name] = value;
    // A plain "timeout" is in milliseconds for some agents and in seconds for others.
    const int64_t count =
        parse_count(value.is_string() ? value.get<std::string>() : json::dump(value)).value_or(0);
    if (key == "timeout" && name == "timeout_ms" && count > 0 && count < 1000) arguments[name] = count * 1000;
  }
}

/// Other agents give a last line where we take a count.
void convert_line_range(Json& arguments) {
  if (const Json range = json::items(arguments, "view_range"); range.size() == 2) {
    arguments.update({{"offset", range[0]}, {"end_line", range[1]}});
    arguments.erase("view_range");
  }
  const int64_t first = std::max<int64_t>(1, json::count(arguments, "offset"));
  for (const char* key : {"end_line", "endLine", "line_end"}) {
    const int64_t last = json::count(arguments, key);
    if (last >= first) arguments["limit"] = last - first + 1;
    if (last >= first || json::member(arguments, key) == -1) arguments.erase(key);
  }
}

/// Some agents take a command as a list of words, such as ["bash", "-lc", SCRIPT].
std::string script_from_words(const Json& list) {
  Strings words;
  for (const Json& word : list)
    words.push_back(word.is_string() ? word.get<std::string>() : json::dump(word));
  if (words.size() == 1) return words[0];
  if (words.size() == 2 && is_patch(words[1])) return words[1];
  if (words.size() == 3 && is_one_of(words[0], "bash sh /bin/bash /bin/sh") && is_one_of(words[1], "-c -lc"))
    return words[2];
  for (std::string& word : words) word = shell::quoted(word);
  return join(words, " ");
}

/// An unknown argument of a tool that has effects may be the one that would have limited them, so it stays
/// for validation to refuse.
void drop_extras(Json& arguments, const Json& schema, const ToolSpec& tool, Strings& notes) {
  const Json given = arguments;
  for (const auto& [key, value] : given.items()) {
    if (json::member(schema, "properties").contains(key)) continue;
    const bool is_harmless = is_one_of(letters_of(key), harmless_extras) || value.is_null() || value == false;
    if (!is_harmless && tool.effect != SideEffect::read) continue;
    arguments.erase(key);
    if (!is_harmless) notes.push_back(concat("ignored ", key, ", which is not in ", signature_of(tool)));
  }
}

}  // namespace

RepairedCall repair_call(ToolCall call, const std::vector<const ToolSpec*>& tools) {
  const ToolSpec* tool = tool_meant_by(call.name, tools);
  if (!tool) return {std::move(call)};
  call.name = tool->name;
  const Json schema = json::parse_or_null(tool->parameters);
  Json arguments = parsed_arguments(call.arguments, *tool, json::member(schema, "properties"));
  if (!arguments.is_object()) return {std::move(call)};

  const bool is_ours = !tool->traits.name.empty();
  rename_arguments(arguments, schema, is_ours);
  const std::string script_name(tool->name == "write_stdin" ? "" : tool->traits.script_argument);
  if (!script_name.empty() && json::member(arguments, script_name).is_array())
    arguments[script_name] = script_from_words(arguments[script_name]);
  RepairedCall repaired{.notes = json::coerce(arguments, schema)};
  if (tool->name == "read_file") convert_line_range(arguments);
  if (is_ours || json::member(schema, "additionalProperties") == false)
    drop_extras(arguments, schema, *tool, repaired.notes);

  if (!script_name.empty()) {
    try {
      if (const std::optional<ShellPatch> found = patch_in_script(json::text(arguments, script_name))) {
        const Path start = json::text(arguments, arguments.contains("workdir") ? "workdir" : "cwd");
        call.name = "apply_patch";
        arguments = {{"patch", found->patch}, {"cwd", (start / found->directory).native()}};
      }
    } catch (const Error& error) {
      repaired.fault = error.what();
    }
  }
  if (arguments != json::parse_or_null(call.arguments)) call.arguments = json::dump(arguments);
  repaired.call = std::move(call);
  return repaired;
}

std::string signature_of(const ToolSpec& tool) {
  const Json schema = json::parse_or_null(tool.parameters);
  Strings names;
  for (const Json& name : json::items(schema, "required")) {
    if (name.is_string()) names.push_back(name);
  }
  for (const auto& property : json::member(schema, "properties").items()) {
    if (!is_required(property.key(), schema)) names.push_back(property.key() + "?");
  }
  return concat(tool.name, "(", join(names, ", "), ")");
}

}  // namespace zero::tools
