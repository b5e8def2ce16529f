#include "hooks/audit.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "os/append_log.hpp"
#include "os/clock.hpp"
#include "os/lock.hpp"

namespace zero::hooks {
namespace {

/// 0 if it is damaged.
int64_t sequence_of(const Json& record, const Path& file) {
  refuse_if_newer(file.native(), json::count(record, "version"), audit_version);
  return json::count(record, "sequence");
}

}  // namespace

Path audit_file(const Path& data_directory) {
  return data_directory.empty() ? Path() : data_directory / "hooks" / "audit.jsonl";
}

void append_audit(const Path& file, Json record) {
  if (file.empty()) throw Error("HOME is not set");
  const os::Lock lock = os::Lock::take(concat(file, ".lock"));
  os::AppendLog log(file);
  int64_t last = sequence_of(json::parse_or_null(log.last_line()), file);
  // Only after damage is the whole log read, so that no number is given twice.
  if (last == 0)
    read_audit(file, [&](const Json& older) { last = std::max(last, sequence_of(older, file)); });
  record.update({{"version", audit_version}, {"sequence", last + 1}, {"createdAt", os::rfc3339(os::now())}});
  log.append(json::dump(record));
  log.sync();
}

size_t read_audit(const Path& file, const std::function<void(const Json&)>& take) {
  size_t damaged = 0;
  os::LogReader reader(file);
  while (const std::optional<std::string_view> line = reader.next()) {
    const Json record = json::parse_or_null(*line);
    if (sequence_of(record, file) == 0) {
      ++damaged;
    } else {
      take(record);
    }
  }
  return damaged;
}

}  // namespace zero::hooks
