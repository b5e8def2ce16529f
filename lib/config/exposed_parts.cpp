#include "config/exposed_parts.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "base/version.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/random.hpp"

namespace zero::config {
namespace {

constexpr int exposure_version = 1;

std::string record_prefix(const Path& project) {
  return sha256_hex(project.native()).substr(0, 16) + "-";
}

std::vector<Path> exposure_records(const Path& data, const Path& project) {
  std::vector<Path> records;
  const Path directory = data / "exposed";
  if (data.empty() || access(directory.c_str(), R_OK) != 0) return records;
  const std::string prefix = record_prefix(project);
  for (const os::DirectoryEntry& entry : os::list_directory(directory)) {
    if (entry.name.starts_with(prefix)) records.push_back(directory / entry.name);
  }
  return records;
}

/// A missing part has an empty digest, and so has an unreadable one, which no run would load.
Digests exposed_digests(const Path& project, bool all) {
  Digests digests;
  for (const std::string& part : part_names()) {
    if (!all && part != servers_part && !is_claudes_part(part)) continue;
    try {
      digests[part] = digest_of_part(project, part);
    } catch (const Error&) {
      digests[part] = "";
    }
  }
  return digests;
}

}  // namespace

ExposedParts::ExposedParts(const Path& data, Path project, bool all)
    : project_(std::move(project)), all_(all), before_(exposed_digests(project_, all)) {
  if (data.empty()) return;
  const Path record = data / "exposed" / (record_prefix(project_) + os::random_hex(12));
  try {
    lock_ = os::Lock::try_take(record);
    // The record is not synced, since that would slow every command and matters only after a power failure.
    os::write_all(os::open_private_file(record, O_WRONLY).get(),
                  json::dump({{"version", exposure_version}, {"before", before_}}), record.native());
    record_ = record;
  } catch (const Error&) {
    unlink(record.c_str());
  }
}

ExposedParts::~ExposedParts() {
  if (record_.empty()) return;
  try {
    Digests written = exposed_digests(project_, all_);
    std::erase_if(written, [&](const auto& part) {
      return part.second.empty() || part.second == before_.at(part.first);
    });
    if (!written.empty()) {
      const std::string text = json::dump({{"version", exposure_version}, {"written", written}});
      os::write_private_file(
          record_.parent_path() / (record_prefix(project_) + sha256_hex(text).substr(0, 16) + ".json"), text);
    }
    unlink(record_.c_str());
  } catch (const std::exception&) {
    // The first record remains, which treats every change as untrusted.
  }
}

std::set<std::string> parts_written_by_agents(const Path& data, const Path& project, const Digests& present) {
  std::set<std::string> parts;
  // A finishing run writes its last record before it removes its first, so listing again finds one of the
  // two.
  for (bool has_vanished = true; std::exchange(has_vanished, false);) {
    for (const Path& path : exposure_records(data, project)) {
      const std::optional<std::string> text = os::read_small_file(path, MiB);
      has_vanished |= !text;
      const Json record = json::parse_or_null(text.value_or(""));
      refuse_if_newer(path.native(), json::count(record, "version"), exposure_version);
      const Json& before = json::member(record, "before");
      for (const auto& [part, digest] : present) {
        if ((before.contains(part) && json::text(before, part) != digest) ||
            json::text(json::member(record, "written"), part) == digest)
          parts.insert(part);
      }
    }
  }
  return parts;
}

void forget_exposure(const Path& data, const Path& project) {
  for (const Path& record : exposure_records(data, project)) {
    if (!os::Lock::is_held(record)) unlink(record.c_str());  // a run that is still alive needs its own
  }
}

}  // namespace zero::config
