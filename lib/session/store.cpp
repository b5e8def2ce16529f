#include "session/store.hpp"

#include <fcntl.h>
#include <algorithm>
#include <array>
#include "base/ascii.hpp"
#include "base/error.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/temp_directory.hpp"
#include "os/wait.hpp"
#include "session/index.hpp"

namespace zero::session {
namespace {

constexpr size_t max_id_size = 128;
constexpr size_t max_named = 5;
constexpr size_t spare_index_lines = 1000;
constexpr std::string_view lock_name = "session.lock";
/// No id starts like this, so a removal that is cut short leaves no half session.
constexpr std::string_view removed_prefix = ".removed-";
/// A lookup table, since comparisons would be mispredicted on random ids.
constexpr std::array<bool, 256> is_in_ids = [] {
  std::array<bool, 256> allowed{};
  for (int c = 0; c < 256; ++c) allowed.at(c) = ascii::is_alnum(c) || c == '_' || c == '-';
  return allowed;
}();

}  // namespace

bool is_valid_id(std::string_view id) {
  return !id.empty() && id.size() <= max_id_size && ascii::is_alnum(id[0]) &&
         std::ranges::all_of(id, [](unsigned char c) { return is_in_ids[c]; });
}

Store::Store(const Path& data_directory)
    : directory_(data_directory / "sessions"),
      index_(data_directory / "cache" / concat("sessions-v", format_version, ".jsonl")) {
  if (data_directory.empty())
    throw Error(Exit::setup, "HOME is not set, so there is nowhere to keep sessions");
}

Strings Store::unsorted_ids() const {
  Strings ids;
  os::visit_directory(directory_, [&](std::string_view name, os::EntryType type) {
    if (type == os::EntryType::directory && is_valid_id(name)) ids.emplace_back(name);
  });
  return ids;
}

Strings Store::ids() const {
  Strings ids = unsorted_ids();
  std::ranges::sort(ids);
  return ids;
}

std::string Store::resolve(const std::string& name) const {
  if (std::error_code absent; is_valid_id(name) && std::filesystem::is_directory(directory_of(name), absent))
    return name;
  if (name == "last") {
    if (const std::optional<std::string> id = latest([](const Summary&) { return true; })) return *id;
    throw Error(Exit::usage, "there is no session yet");
  }
  Strings matches = ids();
  std::erase_if(matches, [&](const std::string& id) { return name.empty() || !id.starts_with(name); });
  if (matches.size() == 1) return matches[0];
  if (matches.empty())
    throw Error(Exit::usage, concat("there is no session '", name, "'; see zero sessions list"));
  const size_t count = matches.size();
  matches.resize(std::min(count, max_named));
  throw Error(Exit::usage,
              concat("'", name, "' starts the ids of ", count, " sessions, such as ", join(matches, ", ")));
}

std::string Store::latest_in(const Path& workspace) const {
  if (const std::optional<std::string> id =
          latest([&](const Summary& summary) { return summary.is_in(workspace); }))
    return *id;
  throw Error(Exit::usage, concat("there is no session in ", workspace, " yet; see zero sessions list"));
}

std::optional<std::string> Store::latest(const std::function<bool(const Summary&)>& fits) const {
  std::optional<std::string> id;
  visit([&](const Summary& summary) {
    if (summary.kind != "child" && fits(summary)) id = summary.id;
    return !id;
  });
  return id;
}

void Store::visit(const std::function<bool(const Summary&)>& take) const {
  Index index(index_, unsorted_ids());
  refresh(index);
  std::ranges::sort(index.rows, [](const Index::Row& a, const Index::Row& b) {
    const int order = a.updated_at.compare(b.updated_at);
    return order != 0 ? order > 0 : a.id > b.id;
  });
  Summary summary;
  for (const Index::Row& row : index.rows) {
    if (!summary.read_json(row.line)) summary = summary_or_unreadable(std::string(row.id));
    const bool has_begun = !summary.updated_at.empty() || !summary.status.empty();
    if (has_begun && !take(summary)) return;
  }
}

std::vector<Summary> Store::list() const {
  std::vector<Summary> all;
  visit([&](const Summary& summary) {
    all.push_back(summary);
    return true;
  });
  return all;
}

/// Reads the sessions whose index entries may be stale, and updates the entries of those that are not
/// running.
void Store::refresh(Index& index) const {
  Strings learnt;
  for (Index::Row& row : index.rows) {
    if (!row.updated_at.empty() && !row.is_running) continue;
    const Summary summary = summary_or_unreadable(std::string(row.id));
    index.replace(row, summary);
    if (!row.updated_at.empty() && !row.is_running && !is_running(summary.id)) learnt.emplace_back(row.line);
  }
  try {
    if (!learnt.empty()) append_to_index(learnt, false);
    if (index.lines_read > 2 * index.rows.size() + spare_index_lines) tidy_index();
  } catch (const Error&) {
    // The listing is right without it, and only slower next time.
  }
}

Summary Store::summary_or_unreadable(const std::string& id) const {
  try {
    return summarise(id);
  } catch (const Error&) {
    return {.id = id, .status = "unreadable"};
  }
}

Summary Store::summarise(const std::string& id, const RecordSource& records) const {
  // Asked before and after, since a run may start or end while its log is read.
  const bool was_running = is_running(id);
  Summary summary = Summary::of_directory(directory_of(id), records);
  if (summary.status == "running" && !was_running && !is_running(id)) summary.status = "killed";
  return summary;
}

bool Store::is_running(const std::string& id) const {
  return os::Lock::is_held(directory_of(id) / lock_name);
}

bool Store::await_idle(const std::string& id, Duration timeout) const {
  for (const os::Deadline deadline = os::Deadline::after(timeout); is_running(id); os::sleep_for(5ms)) {
    if (deadline.passed()) return false;
  }
  return true;
}

os::Lock Store::lock(const std::string& id) const {
  std::optional<os::Lock> lock = os::Lock::try_take(directory_of(id) / lock_name);
  if (!lock) throw Error(Exit::try_later, concat("the session ", id, " is in use by another process"));
  return std::move(*lock);
}

void Store::remove(const std::string& id) const {
  const Path doomed = directory_ / concat(removed_prefix, id);
  os::remove_tree(AT_FDCWD, doomed.c_str());
  if (rename(directory_of(id).c_str(), doomed.c_str()) != 0)
    throw SystemError(concat("cannot remove ", directory_of(id)));
}

void Store::note(const Summary& summary, bool durably) const {
  append_to_index({summary.to_json()}, durably);
}

void Store::append_to_index(const Strings& lines, bool durably) const {
  const os::Lock lock = lock_index();
  os::AppendLog index(index_);
  index.append(join(lines, "\n"));
  if (durably) index.sync();
}

void Store::tidy_index() const {
  for (const os::DirectoryEntry& entry : os::list_directory(directory_)) {
    if (entry.name.starts_with(removed_prefix)) os::remove_tree(AT_FDCWD, (directory_ / entry.name).c_str());
  }
  const os::Lock lock = lock_index();
  const Index index(index_, unsorted_ids());
  std::string text;
  for (const Index::Row& row : index.rows) {
    if (!row.updated_at.empty()) text.append(row.line) += '\n';
  }
  os::write_private_file(index_, text);
}

void Store::drop_index() const {
  const os::Lock lock = lock_index();
  os::write_private_file(index_, "");
}

os::Lock Store::lock_index() const {
  return os::Lock::take(concat(index_, ".lock"));
}

}  // namespace zero::session
