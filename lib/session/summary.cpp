#include "session/summary.hpp"

#include <nlohmann/json.hpp>
#include "base/flat_json.hpp"
#include "os/clock.hpp"
#include "os/file.hpp"

namespace zero::session {
namespace {

/// By the names that the Go program gave them.
constexpr std::pair<std::string_view, std::string Summary::*> text_fields[]{
    {"sessionId", &Summary::id},
    {"createdAt", &Summary::created_at},
    {"updatedAt", &Summary::updated_at},
    {"status", &Summary::status},
    {"title", &Summary::title},
    {"cwd", &Summary::cwd},
    {"provider", &Summary::provider},
    {"modelId", &Summary::model},
    {"kind", &Summary::kind},
    {"project", &Summary::project},
    {"job", &Summary::job},
    {"tag", &Summary::tag},
    {"parentSessionId", &Summary::parent},
};

std::string sortable_time(const std::string& text) {
  const std::optional<os::Time> time = os::parse_rfc3339(text);
  return time ? os::rfc3339(*time) : "";
}

/// From a run_start or a session_fork, or from the Go program's metadata.json.
void take_labels(Summary& summary, const Json& fields) {
  for (const auto& [name, field] : text_fields) {
    if (field != &Summary::id && !json::text(fields, name).empty()) summary.*field = json::text(fields, name);
  }
  summary.depth = json::count(fields, "depth", summary.depth);
}

void take_go_metadata(Summary& summary, const Path& file) {
  const std::optional<std::string> text = os::read_small_file(file, MiB);
  if (!text) return;
  const Json metadata = json::parse_or_null(*text);
  take_labels(summary, metadata);
  summary.kind = json::text(metadata, "sessionKind");
  summary.created_at = sortable_time(summary.created_at);
  summary.updated_at = sortable_time(summary.updated_at);
  if (summary.title.starts_with("cron:")) summary.job = cut(summary.title, ':').second;
}

}  // namespace

void Summary::add(const Record& record) {
  events = std::max(events, record.sequence);
  // A killed run's changes are recorded when someone first looks at them, which doesn't count as using the
  // session.
  if (record.type != "session_changes") updated_at = std::max(updated_at, sortable_time(record.created_at));
  if (created_at.empty()) created_at = updated_at;
  if (record.type == "run_start") {
    project.clear();
    take_labels(*this, record.payload);
    status = "running";
  } else if (record.type == "run_end") {
    status = json::text(record.payload, "status");
  } else if (record.type == "session_fork") {
    kind = "fork";
    parent = json::text(record.payload, "parentSessionId");
  }
}

std::string Summary::to_json() const {
  json::FlatWriter writer;
  for (const auto& [name, field] : text_fields) writer.text(name, this->*field);
  if (depth > 0) writer.number("depth", depth);
  return writer.number("eventCount", events).finish();
}

bool Summary::read_json(std::string_view line) {
  for (const auto& [name, field] : text_fields) (this->*field).clear();
  depth = 0;
  json::FlatReader reader(line);
  const auto* field = std::begin(text_fields);  // they come in this order
  while (reader.next()) {
    while (field != std::end(text_fields) && field->first != reader.key()) ++field;
    if (field != std::end(text_fields)) this->*field->second = reader.text();
    if (reader.key() == "depth") depth = reader.number();
    if (reader.key() == "eventCount") events = reader.number();
  }
  return reader.is_whole();
}

Summary Summary::of_directory(const Path& directory, const RecordSource& records) {
  Summary summary{.id = directory.filename()};
  take_go_metadata(summary, directory / "metadata.json");
  const RecordHandler add = std::bind_front(&Summary::add, &summary);
  records ? records(add) : RecordReader(directory).read(add);
  return summary;
}

}  // namespace zero::session
