#include "config/trust.hpp"

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "base/version.hpp"
#include "config/directories.hpp"
#include "config/exposed_parts.hpp"
#include "config/hook_scripts.hpp"
#include "config/load.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/lock.hpp"
#include "os/random.hpp"

namespace zero::config {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr size_t max_file_size = 64 * MiB;
constexpr size_t max_files = 10'000;

constexpr std::pair<std::string_view, std::string_view> parts[]{
    {"config", ".zero/config.json"},
    {"hooks", ""},
    {servers_part, ".mcp.json"},
    {"plugins", ".zero/plugins"},
    {"commands", ".zero/commands"},
    {"skills", ".zero/skills"},
    {"specialists", ".zero/specialists"},
    {".claude/agents", ".claude/agents"},
    {".claude/commands", ".claude/commands"},
    {".claude/skills", ".claude/skills"},
};

std::optional<std::string> content_of(const Path& path) {
  try {
    return os::read_small_file(path, max_file_size);
  } catch (const Error& error) {
    throw Error(Exit::setup, error.what());
  }
}

/// The names and hashes of the files of one part.
struct PartHashes {
  const Path& workspace;
  std::vector<Path> left_out;
  std::string text;
  size_t files_left = max_files;
  std::string last_content;

  void note(const Path& name, std::string_view content) {
    text += concat(name, '\0', sha256_hex(content), '\0');
  }

  /// Links are followed, since what counts is what would be run.
  void add(const Path& name) {
    const Path path = workspace / name;
    if (files_left-- == 0)
      throw Error(Exit::setup, concat(path, " is among more than ", max_files, " files"));
    if (std::ranges::find(left_out, path) != left_out.end()) return;
    std::error_code absent;
    if (fs::is_directory(path, absent)) {
      for (const os::DirectoryEntry& entry : os::list_directory(path, max_files + 1)) add(name / entry.name);
    } else if (std::optional<std::string> content = content_of(path)) {
      const bool executable =
          (fs::status(path, absent).permissions() & fs::perms::owner_exec) != fs::perms::none;
      note(concat(name, executable ? "*" : ""), *content);
      last_content = std::move(*content);
    }
  }

  std::string digest() const { return text.empty() ? "" : sha256_hex(text); }
};

std::string read_hooks_text(const Path& workspace) {
  return content_of(workspace / ".zero/hooks.json").value_or("");
}

Digests digests_with(const Path& workspace, std::string_view hooks_text, std::string& servers_text) {
  Digests digests;
  for (const auto& [part, path] : parts) {
    PartHashes listing{workspace};
    try {
      if (part != "hooks") listing.add(path);
    } catch (const Error&) {
      // What is there for another program must not stop our runs. It only never matches what was trusted.
      if (!is_claudes_part(part)) throw;
      listing.text = os::random_hex(16);
    }
    const std::string digest = part == "hooks" ? hooks_digest(workspace, hooks_text) : listing.digest();
    if (!digest.empty()) digests.emplace(part, digest);
    if (part == servers_part) servers_text = std::move(listing.last_content);
  }
  return digests;
}

/// With no stored hashes to compare, the files are not read: an untrusted project's may be huge, or special
/// files.
Digests parts_present(const Path& workspace) {
  const auto is_there = [&](std::string_view name) {
    std::error_code absent;
    const Path path = workspace / name;
    return fs::exists(path, absent) && !(fs::is_directory(path, absent) && fs::is_empty(path, absent));
  };
  Digests present;
  for (const auto& [part, path] : parts) {
    if (part == "hooks" ? is_there(".zero/hooks.json") || is_there(".zero/hooks") : is_there(path))
      present.emplace(part, "");
  }
  return present;
}

}  // namespace

std::string hooks_digest(const Path& workspace, std::string_view text, const std::vector<Path>& left_out) {
  PartHashes listing{workspace};
  for (const Path& script : text.empty() ? std::vector<Path>() : project_scripts(text, workspace)) {
    // Trust in a link to one of the host's programs, such as .venv/bin/python, must survive that program's
    // updates.
    std::error_code unknown;
    const Path target = fs::weakly_canonical(script, unknown);
    const Path name = script.lexically_relative(workspace);
    is_within(target, workspace) ? listing.add(name) : listing.note(name, target.native());
  }
  if (!text.empty()) listing.note(".zero/hooks.json", text);
  listing.left_out = left_out;
  listing.add(".zero/hooks");
  return listing.digest();
}

bool is_same_script(const Path& script, const Path& one, const Path& other) {
  return content_of(one / script) == content_of(other / script) &&
         (!is_within(one / script, one / ".zero/hooks") || hooks_digest(one, "") == hooks_digest(other, ""));
}

Digests digests_of(const Path& workspace) {
  std::string servers_text;
  return digests_with(workspace, read_hooks_text(workspace), servers_text);
}

bool is_claudes_part(std::string_view part) {
  return part.starts_with(".claude/");
}

Strings part_names() {
  Strings names;
  for (const auto& [part, path] : parts) names.emplace_back(part);
  return names;
}

std::string digest_of_part(const Path& workspace, std::string_view part) {
  if (part == "hooks") return hooks_digest(workspace, read_hooks_text(workspace));
  PartHashes listing{workspace};
  listing.add(std::ranges::find(parts, part, [](const auto& entry) { return entry.first; })->second);
  return listing.digest();
}

TrustStore::TrustStore(const os::Environment& environment)
    : file_(user_file(environment, "trust.json")), data_(Directories(environment).data) {}

std::map<Path, Digests> TrustStore::projects() const {
  const Json stored = read_json_file(file_);
  refuse_if_newer(file_.native(), json::count(stored, "version"), format_version);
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
  forget_exposure(data_, workspace);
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
  if (projects.contains(workspace)) trusted_ = projects[workspace];
  try {
    hooks_text_ = read_hooks_text(workspace);
  } catch (const Error&) {
    if (trusted_ || granted) throw;
  }
  present_ =
      trusted_ || granted ? digests_with(workspace, hooks_text_, servers_text_) : parts_present(workspace);
  if (!granted) return;
  written_by_agents_ = parts_written_by_agents(Directories(environment).data, workspace, present_);
  std::erase_if(written_by_agents_, [&](const std::string& part) { return allows(part); });
  trusted_ = present_;
  for (const std::string& part : written_by_agents_) trusted_->erase(part);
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
  const char* when = written_by_agents_.empty() ? "since you trusted it" : "while an agent's command ran";
  // Entries that are trusted individually are checked when hooks are loaded, and the others are reported
  // then.
  const bool by_entry = trusted().contains(added_hooks_part);
  if (const Strings changed = changed_parts();
      !by_entry && std::ranges::find(changed, "hooks") != changed.end()) {
    throw Error(Exit::setup, concat("the hooks of ", workspace_, " have changed ", when,
                                    "; look at them, then run zero trust"));
  }
  Strings skipped;
  for (const auto& [part, digest] : present_) {
    // Most of the config needs no trust, and what does is reported where it matters.
    if (part != "config" && !(by_entry && part == "hooks") && !allows(part)) skipped.push_back(part);
  }
  if (skipped.empty()) return;
  warn(concat("skipping the project's ", join(skipped, ", "),
              trusted_ ? concat(", changed ", when) : ", since it is not trusted", "; see zero trust"));
}

}  // namespace zero::config
