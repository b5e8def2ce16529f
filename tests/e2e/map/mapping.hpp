#pragma once

#include <nlohmann/json.hpp>

#include "support/background.hpp"
#include "support/check.hpp"
#include "support/records.hpp"

namespace zero::test {

/// The record that a run was given.
inline std::string record_in(const Seen& seen) {
  const std::string& task = seen.user.at(0);
  const size_t start = task.find("<stdin>\n") + std::string_view("<stdin>\n").size();
  return task.substr(start, task.rfind("\n</stdin>") - start);
}

/// Answers with "re " and the record.
inline Step echoes() {
  return decides([](const Seen& seen) { return Turn{.text = "re " + record_in(seen)}; });
}

/// Takes `step` for the records that hold `part`, and echoes the others.
inline Step for_record(std::string part, Step step) {
  return [part = std::move(part), step = std::move(step)](const HttpRequest& request,
                                                          HttpConnection& connection) {
    (contains(record_in(read_request(request)), part) ? step : echoes())(request, connection);
  };
}

/// One field of every result, as JSON with spaces between.
inline std::string column(const Result& result, const std::string& field) {
  Strings values;
  for (const Json& line : json_lines(result.out)) values.push_back(line.at(field).dump());
  return join(values, " ");
}

inline std::string numbered_lines(int count) {
  std::string lines;
  for (int number = 0; number < count; ++number) lines += concat(number, "\n");
  return lines;
}

inline std::vector<Path> map_directories(const Scratch& scratch) {
  std::vector<Path> directories;
  for (const auto& entry : std::filesystem::directory_iterator(scratch.home / ".local/share/zero/maps")) {
    if (entry.is_directory()) directories.push_back(entry);
  }
  return directories;
}

}  // namespace zero::test
