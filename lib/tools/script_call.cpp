#include "tools/script_call.hpp"

#include "base/text.hpp"

namespace zero::tools {

bool reaches_shell(std::string_view tool) {
  return tool == "bash" || tool == "exec_command" || tool == "write_stdin";
}

std::string script_of(std::string_view tool, const Json& arguments) {
  // To a terminal, CR is the Enter key.
  if (tool == "write_stdin") return replace_all(json::text(arguments, "chars"), "\r", "\n");
  return json::text(arguments, tool == "exec_command" ? "cmd" : "command");
}

const std::string& folder_of_script(const Json& arguments) {
  const std::string& workdir = json::text(arguments, "workdir");
  return workdir.empty() ? json::text(arguments, "cwd") : workdir;
}

}  // namespace zero::tools
