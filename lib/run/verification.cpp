#include "run/verification.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "base/wildcard.hpp"

namespace zero::run {
namespace {

constexpr std::string_view test_directories =
    "test tests testing testdata __tests__ __snapshots__ __mocks__ spec specs e2e fixtures t";
/// Running the tests leaves these, also in a directory that has no ignore file.
constexpr std::string_view cache_directories = "__pycache__ .pytest_cache node_modules target";
constexpr std::string_view test_names =
    "test.* tests.* test[_-]* *[_.-]test.* *[_.-]tests.* *[_.-]spec.* *[a-z0-9]Test.* *[a-z0-9]Tests.* *.t "
    "*.bats *.snap *.golden conftest.py";
constexpr std::string_view build_scripts =
    "[Mm]akefile GNUmakefile Makefile.* *.mk CMakeLists.txt *.cmake meson.build configure configure.ac BUILD "
    "*.bazel [Jj]ustfile Taskfile.y*ml Rakefile package.json jest.config.* vitest.config.* .mocharc* "
    "tsconfig*.json pyproject.toml setup.py setup.cfg tox.ini pytest.ini noxfile.py Cargo.toml build.rs "
    "go.mod pom.xml *.gradle *.gradle.kts gradlew mvnw build.sbt *.csproj phpunit.xml* composer.json mix.exs "
    ".rspec";

bool is_named_like(const Path& path, std::string_view patterns) {
  return matches_any(split(patterns, " "), path.filename());
}

bool lies_in(const Path& path, std::string_view directories) {
  return std::ranges::any_of(path.parent_path(),
                             [&](const Path& name) { return is_one_of(name.native(), directories); });
}

/// A file that the command merely looks at, as in `grep -q fixed notes.txt`, is what the run should change.
bool is_run_by(const Path& path, std::string_view command) {
  constexpr std::string_view interpreters = ". source sh bash dash zsh python python3 node ruby perl php tsx";
  for (const std::string& simple_command : split(command, ";&|()\n")) {
    Strings words = split(simple_command, " \t'\"");
    std::erase_if(words, [&](const std::string& word) {
      return is_one_of(word, interpreters) || word.starts_with('-') || contains(word, "=");
    });
    if (!words.empty() && Path(words.front()).lexically_normal() == path) return true;
  }
  return false;
}

}  // namespace

Strings tests_among(const std::vector<FileStat>& changed, std::string_view command) {
  Strings tests;
  for (const FileStat& file : changed) {
    const Path path = file.path;
    if (lies_in(path, cache_directories) || (file.binary && file.kind == FileStat::Kind::added)) continue;
    if (lies_in(path, test_directories) || is_named_like(path, test_names) ||
        is_named_like(path, build_scripts) || is_run_by(path, command))
      tests.push_back(file.path);
  }
  return tests;
}

Duration baseline_timeout(Duration run_timeout) {
  constexpr Duration longest = 10min;
  return run_timeout > 0ms ? std::min(longest, run_timeout / 3) : longest;
}

}  // namespace zero::run
