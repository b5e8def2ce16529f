#include "undo/state.hpp"

#include <nlohmann/json.hpp>
#include "base/ascii.hpp"
#include "base/encoding.hpp"
#include "base/enum_names.hpp"
#include "base/utf8.hpp"

namespace zero::undo {
namespace {

using Kind = FileState::Kind;

constexpr EnumNames<Kind, 4> kind_names{"absent", "file", "link", "folder"};
constexpr EnumNames<Author, 5> author_names{"run", "rewind", "others", "meanwhile", "unknown"};
constexpr std::string_view hex_mark = "//";
constexpr mode_t usual_mode = 0644;

/// In the Go program's words, as far as it had any.
Json state_json(const FileState& state) {
  Json fields = Json::object();
  if (state.changed_at != os::Time()) fields["changedAt"] = os::rfc3339(state.changed_at);
  if (!state.exists()) {
    fields["absent"] = true;
    return fields;
  }
  fields["mode"] = state.mode;
  if (state.owner != FileState().owner) fields.update({{"uid", state.owner}, {"gid", state.group}});
  if (state.kind != Kind::file) fields["kind"] = kind_names.of(state.kind);
  if (!state.has_content()) return fields;
  fields["bytes"] = state.size;
  state.is_kept() ? fields["blob"] = state.blob : fields["skipped"] = true;
  return fields;
}

std::optional<FileState> state_in(const Json& fields) {
  if (!fields.contains("absent") && !fields.contains("blob") && !fields.contains("skipped") &&
      !fields.contains("kind"))
    return std::nullopt;
  FileState state;
  state.changed_at = os::parse_rfc3339(json::text(fields, "changedAt")).value_or(os::Time());
  if (json::flag(fields, "absent")) return state;
  state.kind = kind_names.parse(json::text(fields, "kind")).value_or(Kind::file);
  state.mode = static_cast<mode_t>(json::count(fields, "mode", usual_mode)) & ALLPERMS;
  state.owner = static_cast<uid_t>(json::count(fields, "uid", -1));
  state.group = static_cast<gid_t>(json::count(fields, "gid", -1));
  state.size = json::count(fields, "bytes");
  state.blob = json::text(fields, "blob");
  return state;
}

}  // namespace

FileState::FileState(const os::Stat& status)
    : kind(S_ISDIR(status.st_mode)   ? Kind::directory
           : S_ISLNK(status.st_mode) ? Kind::link
                                     : Kind::file),
      mode(status.st_mode & ALLPERMS),
      owner(status.st_uid),
      group(status.st_gid),
      size(status.st_size),
      changed_at(std::chrono::seconds(status.st_ctim.tv_sec) +
                 std::chrono::microseconds(status.st_ctim.tv_nsec / 1000)) {}

bool FileState::same_as(const FileState& other) const {
  if (kind != other.kind || mode != other.mode) return false;
  if (!has_content()) return true;
  return is_kept() && other.is_kept() ? blob == other.blob
                                      : changed_at == other.changed_at && size == other.size;
}

Json files_json(const std::vector<Change>& changes, const Path& base) {
  Json files = Json::array();
  for (const Change& change : changes) {
    Json& file = files.emplace_back(change.before ? state_json(*change.before) : Json::object());
    file["path"] = storable(shown(change.path, base));
    if (change.after) file["after"] = state_json(*change.after);
    if (change.by) file["by"] = author_names.of(*change.by);
    if (change.is_ignored) file["ignored"] = true;
  }
  return files;
}

std::vector<Change> changes_in(const Json& payload, const Path& base) {
  std::vector<Change> changes;
  for (const Json& file : json::items(payload, "files")) {
    const Path path = (base / from_storable(json::text(file, "path"))).lexically_normal();
    if (path.is_absolute() && path.has_filename())
      changes.push_back({path, state_in(file), state_in(json::member(file, "after")),
                         author_names.parse(json::text(file, "by")), json::flag(file, "ignored")});
  }
  return changes;
}

std::string shown(const Path& path, const Path& base) {
  return !base.empty() && is_within(path, base) ? path.lexically_relative(base) : path;
}

std::string storable(const std::string& path) {
  return utf8::is_valid(path) ? path : concat(hex_mark, to_hex(path));
}

std::string from_storable(std::string_view text) {
  if (!text.starts_with(hex_mark)) return std::string(text);
  std::string path;
  for (size_t i = hex_mark.size(); i + 1 < text.size(); i += 2) {
    path += static_cast<char>(ascii::hex_value(text[i]) * 16 + ascii::hex_value(text[i + 1]));
  }
  return path;
}

}  // namespace zero::undo
