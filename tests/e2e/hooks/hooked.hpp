#pragma once

#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {

constexpr const char* user_hooks = "../home/.config/zero/hooks.json";
constexpr const char* project_hooks = ".zero/hooks.json";
constexpr const char* audit_log = "../home/.local/share/zero/hooks/audit.jsonl";

inline Json shell_hook(std::string_view id, std::string_view event, std::string_view line) {
  return {{"id", id}, {"event", event}, {"command", "sh"}, {"args", Json::array({"-c", line})}};
}

inline void write_hooks(const Scratch& scratch, const std::vector<Json>& entries,
                        const Path& file = user_hooks) {
  scratch.write(file, json::dump({{"hooks", entries}}));
}

inline void write_script(const Scratch& scratch, const Path& file, std::string_view lines) {
  scratch.write(file, concat("#!/bin/sh\n", lines, "\n"));
  std::filesystem::permissions(scratch.work / file, std::filesystem::perms::owner_all);
}

inline Step writes(std::string_view path, std::string_view content = "text\n") {
  return calls("write_file", json::dump({{"path", path}, {"content", content}, {"overwrite", true}}));
}

}  // namespace zero::test
