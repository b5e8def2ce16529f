#pragma once

#include <string>
#include <string_view>

#include "base/path.hpp"

namespace zero::cron {

/// A ready-made job.
struct Recipe {
  std::string_view name;
  std::string_view expr;
  std::string_view prompt;
};

/// An unknown name is an Error with Exit::usage.
const Recipe& find_recipe(std::string_view name);

/// The text of a prompt file, with any line endings. What is not UTF-8 is an Error (Exit::usage) that names
/// the line.
std::string prompt_from(std::string_view file_content, std::string_view file_name);
/// For a job that was given none: the first loop.md of the directory or the home, or else a check-up.
std::string default_prompt(const Path& directory, const Path& home);

}  // namespace zero::cron
