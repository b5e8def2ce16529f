#include "workspace/test_command.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "os/file.hpp"

namespace zero::workspace {
namespace {

struct TestSign {
  const char* file;
  std::string_view line_start;  ///< empty if the file is enough
  const char* command;
};

/// A target that the project wrote for itself comes before its language's usual command.
constexpr TestSign test_signs[]{
    {"Makefile", "test:", "make test"},
    {"Makefile", "check:", "make check"},
    {"justfile", "test:", "just test"},
    {"Cargo.toml", "", "cargo test"},
    {"go.mod", "", "go test ./..."},
    {"pytest.ini", "", "python3 -m pytest"},
    {"conftest.py", "", "python3 -m pytest"},
    {"tests/conftest.py", "", "python3 -m pytest"},
    {"pyproject.toml", "[tool.pytest", "python3 -m pytest"},
    {"setup.cfg", "[tool:pytest]", "python3 -m pytest"},
    {"tox.ini", "[pytest]", "python3 -m pytest"},
    {"gradlew", "", "./gradlew test"},
    {"pom.xml", "", "mvn test"},
    {"mix.exs", "", "mix test"},
    {".rspec", "", "bundle exec rspec"},
};

bool is_in_project(const Path& file) {
  return access(file.c_str(), R_OK) == 0;
}

std::optional<std::string> package_test_command(const Path& directory) {
  if (!is_in_project(directory / "package.json")) return std::nullopt;
  const Json manifest = json::parse_or_null(os::read_or_empty(directory / "package.json", MiB));
  const std::string& script = json::text(json::member(manifest, "scripts"), "test");
  if (script.empty() || contains(script, "no test specified")) return std::nullopt;
  return is_in_project(directory / "pnpm-lock.yaml") ? "pnpm test"
         : is_in_project(directory / "yarn.lock")    ? "yarn test"
                                                     : "npm test";
}

}  // namespace

std::optional<std::string> evident_test_command(const Path& directory) {
  for (const TestSign& sign : test_signs) {
    const Path file = directory / sign.file;
    if (is_in_project(file) && (sign.line_start.empty() ||
                                contains("\n" + os::read_or_empty(file, MiB), concat("\n", sign.line_start))))
      return sign.command;
  }
  return package_test_command(directory);
}

}  // namespace zero::workspace
