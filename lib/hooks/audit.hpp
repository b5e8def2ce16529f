#pragma once

#include <functional>
#include <string>

#include "base/json.hpp"
#include "base/path.hpp"

// $DATA/hooks/audit.jsonl, which all of a user's runs share.
namespace zero::hooks {

constexpr int audit_version = 1;

/// Empty if `data_directory` is.
Path audit_file(const Path& data_directory);

/// Adds the version, the time and the next number to `record`, and returns once it is on disk.
void append_audit(const Path& file, Json record);

/// Hands on each record, oldest first, and returns how many lines were damaged. A newer version is an Error.
size_t read_audit(const Path& file, const std::function<void(const Json&)>& take);

}  // namespace zero::hooks
