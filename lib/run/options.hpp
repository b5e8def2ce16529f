#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/duration.hpp"
#include "base/path.hpp"
#include "protocol/effort.hpp"
#include "protocol/level.hpp"
#include "usage/budget.hpp"
#include "workspace/workspace.hpp"

namespace zero::run {

enum class OutputFormat { text, json, stream_json };

/// Where the task comes from. Relative paths start in the workspace.
struct InputOptions {
  std::string prompt;
  std::optional<Path> file;
  std::vector<Path> images;
  bool read_stdin = true;
  bool stream_json = false;
};

/// The command line of `zero exec`. What is not given here comes from config.
struct Options {
  InputOptions input;
  std::string system;
  OutputFormat output = OutputFormat::text;
  bool verbose = false;
  bool list_tools = false;

  std::optional<std::string> provider;
  std::optional<std::string> model;
  std::optional<Effort> effort;
  std::optional<Path> replay;

  workspace::Bounds bounds;
  std::optional<Level> level;
  bool unsafe = false;
  bool trust_project = false;
  Strings allow;
  Strings deny;
  std::optional<Strings> enabled_tools;
  Strings disabled_tools;
  Strings passed_variables;

  std::optional<Path> output_schema;
  std::optional<std::string> verify;

  std::optional<int64_t> max_turns;
  std::optional<int64_t> max_retries;
  Duration timeout = 1h;
  usage::Caps caps;
};

}  // namespace zero::run
