#include "tools/call_repair.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/json_coerce.hpp"
#include "base/path.hpp"
#include "tools/argument_forms.hpp"
#include "tools/builtin.hpp"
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

/// These say why a call is made, or ask for what the sandbox decides or we do anyway.
constexpr std::string_view harmless_extras =
    "description explanation justification reason reasoning thought summary title instruction n login "
    "requiresapproval sandboxpermissions withescalatedpermissions prefixrule securityrisk";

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
    std::string name(ours);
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
  }
}

/// An unknown argument of a tool that has effects may be the one that would have limited them, so it stays
/// for validation to refuse.
void drop_extras(Json& arguments, const Json& schema, const ToolSpec& tool, Strings& notes) {
  const Json& properties = json::member(schema, "properties");
  const Json given = arguments;
  // To another's tool, a description may be the very text that was meant for one of its arguments.
  const bool is_ours = !tool.traits.name.empty();
  bool has_all = true;
  for (const auto& property : properties.items()) has_all &= given.contains(property.key());
  for (const auto& [key, value] : given.items()) {
    if (properties.contains(key)) continue;
    const bool is_harmless = value.is_null() || (is_ours && value == false) ||
                             ((is_ours || has_all) && is_one_of(letters_of(key), harmless_extras));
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
  if (is_ours) convert_argument_forms(tool->name, arguments);
  RepairedCall repaired{.notes = json::coerce(arguments, schema)};
  if (is_ours || json::member(schema, "additionalProperties") == false)
    drop_extras(arguments, schema, *tool, repaired.notes);

  if (const std::string_view script_name = tool->traits.script_argument;
      !script_name.empty() && tool->name != "write_stdin") {
    try {
      if (const std::optional<ShellPatch> found = patch_in_script(json::text(arguments, script_name))) {
        const Path start = directory_of_script(arguments);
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
