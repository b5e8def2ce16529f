#include "tools/argument_forms.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "shell/spelling.hpp"
#include "tools/lookalikes.hpp"
#include "tools/shell_patch.hpp"

namespace zero::tools {
namespace {

/// The languages of ripgrep's --type that are not called by their one extension.
constexpr std::pair<std::string_view, std::string_view> file_types[]{
    {"python", "py,pyi"},
    {"rust", "rs"},
    {"js javascript", "js,jsx,mjs,cjs"},
    {"ts typescript", "ts,tsx,mts,cts"},
    {"c", "c,h"},
    {"cpp", "cpp,cc,cxx,hpp,hh,hxx,h"},
    {"ruby", "rb"},
    {"yaml", "yaml,yml"},
    {"markdown", "md"},
    {"kotlin", "kt,kts"},
    {"csharp", "cs"},
    {"sh", "sh,bash"},
};

/// The value itself, or the JSON that a string holds.
Json without_quotes(const Json& value) {
  Json inner = value.is_string() ? json::parse_or_null(value.get_ref<const std::string&>()) : Json();
  return inner.is_null() ? value : inner;
}

/// Removes the first of these arguments that is there, and returns it; null if there is none.
Json take_argument(Json& arguments, std::string_view names) {
  for (const std::string& name : split(names, " ")) {
    if (!arguments.contains(name)) continue;
    Json value = without_quotes(arguments[name]);
    arguments.erase(name);
    return value;
  }
  return nullptr;
}

Strings words_in(const Json& list) {
  Strings words;
  for (const Json& word : list)
    words.push_back(word.is_string() ? word.get<std::string>() : json::dump(word));
  return words;
}

void convert_line_range(Json& arguments) {
  if (const Json limit = without_quotes(json::member(arguments, "limit"));
      limit.is_string() && contains(limit.get<std::string>(), "-"))
    arguments["view_range"] = split(take_argument(arguments, "limit").get<std::string>(), "-");
  if (const Json range = take_argument(arguments, "view_range"); range.size() == 2)
    arguments.update({{"offset", range[0]}, {"end_line", range[1]}});
  const Json offset = without_quotes(json::member(arguments, "offset"));
  const int64_t first = offset.is_number_integer() ? std::max<int64_t>(1, offset) : 1;
  if (const Json last = take_argument(arguments, "end_line endLine line_end");
      last.is_number_integer() && last >= first)
    arguments["limit"] = last.get<int64_t>() - first + 1;
  if (without_quotes(json::member(arguments, "limit")) == -1) arguments["limit"] = INT32_MAX;
}

/// Some agents take a command as a list of words, such as ["bash", "-lc", SCRIPT].
void convert_word_list(Json& script) {
  const Json list = without_quotes(script);
  if (!list.is_array() || list.empty() || !list.front().is_string()) return;
  Strings words = words_in(list);
  const bool ends_in_script = words.size() == 1 || (words.size() == 2 && is_patch(words[1])) ||
                              (words.size() == 3 && is_one_of(words[0], "bash sh /bin/bash /bin/sh") &&
                               is_one_of(words[1], "-c -lc"));
  if (!ends_in_script) std::ranges::transform(words, words.begin(), shell::quoted);
  script = ends_in_script ? words.back() : join(words, " ");
}

/// A plain "timeout" is in milliseconds for some agents and in seconds for others.
void convert_timeout(Json& arguments, const char* ours) {
  constexpr double longest = 1e9;
  const Json seconds = take_argument(arguments, "timeout_seconds timeout_secs timeout_sec timeoutSeconds");
  const Json given = seconds.is_null() ? take_argument(arguments, "timeout") : seconds;
  if (given.is_null() || !json::member(arguments, ours).is_null()) return;
  const double number = given.is_number() ? std::clamp(given.get<double>(), 0.0, longest) : 0;
  arguments[ours] =
      given.is_number()
          ? Json(static_cast<int64_t>(seconds.is_null() && number >= 1000 ? number : number * 1000))
          : given;
}

void convert_search(Json& arguments) {
  if (const Json sensitive = take_argument(arguments, "case_sensitive caseSensitive"); sensitive == false)
    arguments["case_insensitive"] = true;
  if (take_argument(arguments, "fixed_strings literal -F") == true)
    arguments["pattern"] = lookalike_pattern(json::text(arguments, "pattern"));
  const std::string path = json::text(arguments, "path");
  if (const size_t star = path.find('*'); star != npos && !arguments.contains("glob")) {
    const size_t start = path.rfind('/', star) + 1;
    arguments.update({{"path", path.substr(0, start)}, {"glob", path.substr(start)}});
  }
  if (!arguments.contains("glob") && json::member(arguments, "type").is_string()) {
    const std::string type = words_in(take_argument(arguments, "type")).front();
    const auto* known =
        std::ranges::find_if(file_types, [&](const auto& one) { return is_one_of(type, one.first); });
    arguments["glob"] = known == std::end(file_types)
                            ? "*." + type
                            : concat("*.", contains(known->second, ",") ? concat("{", known->second, "}")
                                                                        : std::string(known->second));
  }
  const Json globs = without_quotes(json::member(arguments, "glob"));
  const std::string glob = json::text(arguments, "glob");
  const Strings several = globs.is_array()      ? words_in(globs)
                          : contains(glob, "{") ? Strings()
                                                : split(replace_all(glob, ", ", ","), ",");
  if (several.size() > 1) arguments["glob"] = concat("{", join(several, ","), "}");
}

/// Claude Code's names for the operations, such as goToDefinition, end in ours.
void convert_navigation(Json& arguments) {
  const std::string given = lowercase(json::text(arguments, "op"));
  for (const char* ours : {"definition", "references", "implementation"}) {
    if (given.ends_with(ours)) arguments["op"] = ours;
  }
  if (given == "workspacesymbol") arguments["op"] = "workspace_symbol";
  arguments.emplace("path", ".");
}

}  // namespace

void convert_argument_forms(std::string_view tool, Json& arguments) {
  if (tool == "read_file") convert_line_range(arguments);
  if (tool == "lsp_navigate") convert_navigation(arguments);
  if (tool == "grep") convert_search(arguments);
  if (tool == "bash" && arguments.contains("command")) convert_word_list(arguments["command"]);
  if (tool == "exec_command" && arguments.contains("cmd")) convert_word_list(arguments["cmd"]);
  if (tool == "bash" || tool == "exec_command")
    convert_timeout(arguments, tool == "bash" ? "timeout_ms" : "yield_time_ms");
  if (tool == "edit_file" && take_argument(arguments, "expected_replacements") > 1)
    arguments["replace_all"] = true;
  // The schema requires these two, so that a model is offered them first and in this order.
  if (tool == "edit_file" && arguments.contains("edits")) {
    for (const char* name : {"old_string", "new_string"}) arguments.emplace(name, "");
  }
  if (tool == "write_file" && json::member(arguments, "content").is_object())
    arguments["content"] = json::pretty(arguments["content"]) + '\n';
}

}  // namespace zero::tools
