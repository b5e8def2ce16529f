#pragma once

#include <optional>
#include <string>

#include "base/json.hpp"
#include "mask/masker.hpp"
#include "workspace/workspace.hpp"

// The workspace's files as resources.
namespace zero::mcp {

/// A page of "resources/list": the regular files that are neither secret nor ignored by git.
Json list_files(workspace::Workspace& workspace, const mask::Masker& masker, const std::string& cursor);
std::string uri_of(std::string_view path);
/// Nothing unless it is a file: URI.
std::optional<std::string> path_of_uri(const std::string& uri);
/// The result of "resources/read", masked; null if there is no such file.
Json read_file(workspace::Workspace& workspace, const mask::Masker& masker, const std::string& path);

}  // namespace zero::mcp
