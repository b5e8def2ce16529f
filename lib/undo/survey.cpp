#include "undo/survey.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <algorithm>
#include "base/error.hpp"
#include "base/flat_json.hpp"
#include "base/version.hpp"
#include "os/append_log.hpp"
#include "undo/place.hpp"
#include "workspace/walk.hpp"

namespace zero::undo {
namespace {

using std::chrono::microseconds;

constexpr int survey_version = 1;
constexpr size_t most_surveyed = 500'000;
constexpr Duration longest_survey = 30s;
/// Some file systems keep times to no better than this.
constexpr Duration coarsest_file_time = 2s;

bool is_secret(workspace::Workspace& workspace, const workspace::Location& location) {
  return location.secrecy != workspace::Secrecy::ordinary ||
         workspace.secrets().allowed().contains(location.path);
}

Survey::Entry entry_for(const FileState& state, bool secret) {
  return {.state = state, .secret = secret, .racy = state.changed_at > os::now() - coarsest_file_time};
}

void take_field(Survey::Entry& entry, const json::FlatReader& field) {
  FileState& state = entry.state;
  const std::string_view key = field.key();
  if (key == "kind") state.kind = static_cast<FileState::Kind>(field.number());
  if (key == "mode") state.mode = static_cast<mode_t>(field.number());
  if (key == "uid") state.owner = static_cast<uid_t>(field.number());
  if (key == "gid") state.group = static_cast<gid_t>(field.number());
  if (key == "bytes") state.size = field.number();
  if (key == "changed") state.changed_at = os::Time(microseconds(field.number()));
  if (key == "object") entry.object = field.text();
  if (key == "offset") entry.pack_offset = field.number();
  if (key == "secret") entry.secret = true;
  if (key == "racy") entry.racy = true;
}

}  // namespace

bool Survey::Entry::surely_holds_the_same_as(const FileState& now) const {
  return !racy && state.kind == now.kind && state.changed_at == now.changed_at && state.size == now.size;
}

bool Survey::add_root(workspace::Workspace& workspace, const Path& root) {
  Survey found;
  const workspace::WalkOptions options{.max_entries = most_surveyed,
                                       .max_time = longest_survey,
                                       .on_ignored = [&](const Path& path) { found.unseen.insert(path); }};
  const auto visit = [&](const workspace::WalkEntry& seen) {
    const Path& path = seen.location.path;
    const std::string name = path.filename();
    os::Stat status{};
    const bool known = seen.type != os::EntryType::other &&
                       fstatat(seen.parent.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
    const bool secret = is_secret(workspace, seen.location) ||
                        (S_ISREG(status.st_mode) && workspace.secrets().is_hard_link_to_one(status));
    if (known) found.entries[path] = entry_for(FileState(status), secret);
    if (!known || (S_ISDIR(status.st_mode) &&
                   (secret || faccessat(seen.parent.get(), name.c_str(), R_OK | X_OK, 0) != 0)))
      found.unseen.insert(path);
    return true;
  };
  if (workspace::walk(workspace, workspace.locate(root.native(), workspace::Access::read), options, visit)
          .hit_bound)
    return false;
  roots.push_back(root);
  entries.merge(found.entries);
  unseen.merge(found.unseen);
  return true;
}

void Survey::add_file(workspace::Workspace& workspace, const Path& path) {
  if (entries.contains(path) ||
      std::ranges::none_of(roots, [&](const Path& root) { return is_within(path, root); }))
    return;
  try {
    const FileState state = Place(path).state();
    if (state.has_content())
      entries[path] =
          entry_for(state, is_secret(workspace, workspace.locate(path.native(), workspace::Access::read)));
  } catch (const Error&) {
    // It is a secret or out of reach, and stays unseen.
  }
}

bool Survey::rules_out(const Path& path) const {
  for (Path above = path; above.has_relative_path(); above = above.parent_path()) {
    if (unseen.contains(above) || above.filename() == ".git") return false;
    if (std::ranges::find(roots, above.parent_path()) != roots.end()) return true;
  }
  return false;
}

std::string Survey::to_text() const {
  std::string text = json::FlatWriter().number("version", survey_version).finish() + '\n';
  for (const Path& root : roots) text += json::FlatWriter().text("root", storable(root)).finish() + '\n';
  for (const std::string& path : unseen)
    text += json::FlatWriter().text("unseen", storable(path)).finish() + '\n';
  for (const auto& [path, entry] : entries) {
    const FileState& state = entry.state;
    json::FlatWriter line;
    line.text("path", storable(path)).number("kind", static_cast<int>(state.kind)).number("mode", state.mode);
    line.number("uid", state.owner).number("gid", state.group).number("bytes", state.size);
    line.number("changed", duration_cast<microseconds>(state.changed_at.time_since_epoch()).count());
    if (entry.pack_offset) line.number("offset", *entry.pack_offset);
    text += line.text("object", entry.object).flag("secret", entry.secret).flag("racy", entry.racy).finish() +
            '\n';
  }
  return text;
}

Survey Survey::read(const Path& file) {
  Survey survey;
  os::LogReader lines(file);
  while (const std::optional<std::string_view> line = lines.next()) {
    json::FlatReader field(*line);
    if (!field.next()) continue;
    if (field.key() == "version") refuse_if_newer(file.native(), field.number(), survey_version);
    if (field.key() == "root") survey.roots.emplace_back(from_storable(field.text()));
    if (field.key() == "unseen") survey.unseen.insert(from_storable(field.text()));
    if (field.key() != "path") continue;
    Entry& entry = survey.entries[from_storable(field.text())];
    while (field.next()) take_field(entry, field);
  }
  return survey;
}

}  // namespace zero::undo
