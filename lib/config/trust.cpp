#include "config/trust.hpp"

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "config/load.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/lock.hpp"

namespace zero::config {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr size_t max_file_size = 64 * MiB;
constexpr size_t max_files = 10'000;

constexpr std::pair<std::string_view, std::string_view> parts[]{
    {"config", ".zero/config.json"},      {"hooks", ".zero/hooks.json .zero/hooks"},
    {"MCP servers", ".mcp.json"},         {"plugins", ".zero/plugins"},
    {"commands", ".zero/commands"},       {"skills", ".zero/skills"},
    {"specialists", ".zero/specialists"},
};

/// Links are followed, since what counts is what would be run.
void describe(const Path& path, const std::string& name, size_t& files_left, std::string& listing) {
  if (files_left-- == 0) throw Error(concat(path, " is among more than ", max_files, " files"));
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  if (fs::is_directory(status)) {
    for (const os::FolderEntry& entry : os::list_folder(path, max_files + 1)) {
      describe(path / entry.name, concat(name, "/", entry.name), files_left, listing);
    }
  } else if (const std::optional<std::string> content = os::read_small_file(path, max_file_size)) {
    const bool executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    listing += concat(name, '\0', sha256_hex(*content), executable ? "x" : "", '\0');
  }
}

/// With nothing to compare them to, the files are not read: a stranger's may be huge, or no files at all.
Digests parts_present(const Path& workspace) {
  Digests present;
  for (const auto& [part, paths] : parts) {
    for (const std::string& path : split(paths, " ")) {
      std::error_code absent;
      const bool is_empty_folder =
          fs::is_directory(workspace / path, absent) && fs::is_empty(workspace / path, absent);
      if (fs::exists(workspace / path, absent) && !is_empty_folder) present.emplace(part, "");
    }
  }
  return present;
}

}  // namespace

Digests digests_of(const Path& workspace) {
  Digests digests;
  for (const auto& [part, paths] : parts) {
    std::string listing;
    size_t files_left = max_files;
    try {
      for (const std::string& path : split(paths, " ")) describe(workspace / path, path, files_left, listing);
    } catch (const Error& error) {
      throw Error(Exit::setup, error.what());
    }
    if (!listing.empty()) digests.emplace(part, sha256_hex(listing));
  }
  return digests;
}

TrustStore::TrustStore(const os::Environment& environment) : file_(user_file(environment)) {
  if (!file_.empty()) file_.replace_filename("trust.json");
}

std::map<Path, Digests> TrustStore::projects() const {
  const Json stored = read_json_file(file_);
  if (json::count(stored, "version") > format_version) {
    throw Error(Exit::setup,
                concat(file_, " has version ", json::count(stored, "version"), ", from a newer zero"));
  }
  std::map<Path, Digests> projects;
  const Json& paths = json::member(stored, "trusted");
  for (const Json& path : paths) {
    if (!paths.is_array() || !path.is_string())
      throw Error(Exit::setup, concat(file_, ": trusted must be a list of paths"));
    // The Go program kept no hashes, so all that such a project has counts as changed.
    Digests& digests = projects[path.get<std::string>()];
    for (const auto& [part, digest] :
         json::member(json::member(stored, "content"), path.get<std::string>()).items()) {
      if (digest.is_string()) digests[part] = digest;
    }
  }
  return projects;
}

void TrustStore::trust(const Path& workspace, const Digests& digests) const {
  update([&](std::map<Path, Digests>& projects) {
    projects[workspace] = digests;
    return true;
  });
}

bool TrustStore::revoke(const Path& workspace) const {
  return update([&](std::map<Path, Digests>& projects) { return projects.erase(workspace) > 0; });
}

bool TrustStore::update(const std::function<bool(std::map<Path, Digests>&)>& change) const {
  if (file_.empty()) throw Error(Exit::setup, "there is nowhere to keep trust.json; set HOME");
  const os::Lock lock = os::Lock::take(concat(file_, ".lock"));
  std::map<Path, Digests> all = projects();
  if (!change(all)) return false;
  Json stored{{"version", format_version}, {"trusted", Json::array()}};
  for (const auto& [path, digests] : all) {
    stored["trusted"].push_back(path.native());
    stored["content"][path.native()] = digests;
  }
  os::write_private_file(file_, json::pretty(stored) + '\n');
  return true;
}

ProjectTrust::ProjectTrust(const Path& workspace, const os::Environment& environment, bool granted)
    : workspace_(workspace) {
  std::map<Path, Digests> projects = TrustStore(environment).projects();
  present_ = projects.contains(workspace) && !granted ? digests_of(workspace) : parts_present(workspace);
  if (granted) projects[workspace] = present_;
  if (projects.contains(workspace)) trusted_ = projects[workspace];
}

bool ProjectTrust::allows(const std::string& part) const {
  return trusted_ && present_.contains(part) && trusted_->contains(part) &&
         trusted_->at(part) == present_.at(part);
}

Strings ProjectTrust::changed_parts() const {
  Strings changed;
  for (const auto& [name, paths] : parts) {
    const std::string part(name);
    if (trusted_ && !allows(part) && (present_.contains(part) || trusted_->contains(part)))
      changed.push_back(part);
  }
  return changed;
}

void ProjectTrust::report(const Warn& warn) const {
  if (const Strings changed = changed_parts(); std::ranges::find(changed, "hooks") != changed.end()) {
    throw Error(Exit::setup, concat("the hooks of ", workspace_,
                                    " have changed since you trusted it; look at them, then run zero trust"));
  }
  Strings skipped;
  for (const auto& [part, digest] : present_) {
    // Most of the config needs no trust, and what does is reported where it matters.
    if (part != "config" && !allows(part)) skipped.push_back(part);
  }
  if (skipped.empty()) return;
  warn(concat("skipping the project's ", join(skipped, ", "),
              trusted_ ? ", changed since you trusted it" : ", since it is not trusted", "; see zero trust"));
}

}  // namespace zero::config
