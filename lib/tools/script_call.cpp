#include "tools/script_call.hpp"

#include "tools/builtin.hpp"

namespace zero::tools {

bool reaches_shell(std::string_view tool) {
  return !traits_of(tool).script_argument.empty();
}

std::string script_of(std::string_view tool, const Json& arguments) {
  const std::string& script = json::text(arguments, traits_of(tool).script_argument);
  return tool == "write_stdin" ? replace_all(script, "\r", "\n")
                               : script;  // to a terminal, CR is the Enter key
}

const std::string& directory_of_script(const Json& arguments) {
  const std::string& workdir = json::text(arguments, "workdir");
  return workdir.empty() ? json::text(arguments, "cwd") : workdir;
}

}  // namespace zero::tools
