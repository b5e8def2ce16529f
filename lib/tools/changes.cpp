#include "tools/changes.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "mask/secret_files.hpp"
#include "os/atomic_file.hpp"

namespace zero::tools {
namespace {

constexpr mode_t read_bits = S_IRUSR | S_IRGRP | S_IROTH;
constexpr mode_t execute_bits = S_IXUSR | S_IXGRP | S_IXOTH;

size_t count_in(std::string_view text, std::string_view mask) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(mask, at)) != npos; at += mask.size()) ++count;
  return count;
}

std::multiset<std::string_view> secrets_in(std::string_view text, const mask::Masker& masker) {
  std::multiset<std::string_view> secrets;
  for (const mask::Span& span : masker.find(text))
    secrets.insert(text.substr(span.begin, span.end - span.begin));
  return secrets;
}

std::multiset<std::string_view> secret_settings_in(std::string_view text, const Path& path) {
  std::multiset<std::string_view> secrets;
  for (const mask::FileSecret& secret : mask::secrets_in_file(path.native(), text, false))
    secrets.insert(secret.written);
  return secrets;
}

bool alters(const FileChange& change) {
  if (!change.original) return change.content.has_value();
  const bool was_executable = (change.original->status.st_mode & S_IXUSR) != 0;
  return change.content != change.old_content || change.executable.value_or(was_executable) != was_executable;
}

os::AtomicFile stage(const FileChange& change, os::Fd folder) {
  const std::string name = change.location.path.filename();
  // A rename would replace a read-only file without complaint.
  if (change.original && faccessat(folder.get(), name.c_str(), W_OK, AT_EACCESS) != 0) {
    throw SystemError("cannot write " + change.location.shown);
  }
  os::AtomicFile staged(std::move(folder), name, *change.content,
                        change.inherits() ? S_IRUSR | S_IWUSR : change.mode());
  if (change.inherits()) staged.inherit_from(change.inherits()->fd, change.mode());
  return staged;
}

std::string describe(const FileChange& change) {
  const std::string& name = change.location.shown;
  if (!change.content) return "Deleted " + name;
  if (!change.original) return "Created " + name;
  const bool linked = change.original->status.st_nlink > 1;
  return concat("Changed ", name,
                linked ? " (detached from its other hard links, which keep the old content)" : "");
}

}  // namespace

const workspace::OpenFile* FileChange::inherits() const {
  const std::optional<workspace::OpenFile>& model = moved_from ? moved_from->original : original;
  return model ? &*model : nullptr;
}

mode_t FileChange::mode() const {
  if (!inherits()) return executable == true ? ACCESSPERMS : DEFFILEMODE;
  const mode_t kept = inherits()->status.st_mode;
  if (!executable) return kept;
  return *executable ? kept | (kept & read_bits) >> 2 : kept & ~execute_bits;
}

FileChange& Changes::open(std::string_view path) {
  FileChange change{context_.workspace.locate(path, workspace::Access::write)};
  const workspace::Location& location = change.location;
  if (const auto opened = files_.find(location.path); opened != files_.end()) return opened->second;
  if (path.ends_with('/')) throw Error(concat(path, " names a folder"));
  change.original = context_.workspace.open_if_exists(location);
  if (change.original) {
    if (context_.seen.changed_since_seen(location.path, change.original->status)) {
      throw Error(location.shown + " has changed since you read it; read it again");
    }
    change.content = change.old_content =
        os::read_all(change.original->fd.get(), max_changed_file_size, location.shown);
  }
  return files_.emplace(Path(location.path), std::move(change)).first->second;
}

FileChange& Changes::open_existing(std::string_view path) {
  FileChange& change = open(path);
  if (!change.content) throw SystemError("cannot open " + change.location.shown, ENOENT);
  return change;
}

/// A mask that was traced to no secret is text, unless the same change takes a secret out of the file.
void Changes::refuse_to_lose_secrets(const FileChange& change) const {
  if (!change.content) return;
  const std::string_view before = change.old_content;
  const std::string_view after = *change.content;
  const auto gains = [&](std::string_view mask) { return count_in(after, mask) > count_in(before, mask); };
  const auto loses_secret = [&] {
    return !std::ranges::includes(secrets_in(after, context_.masker), secrets_in(before, context_.masker));
  };
  const auto loses_setting = [&] {
    const Path& path = change.location.path;
    return !std::ranges::includes(secret_settings_in(after, path), secret_settings_in(before, path));
  };
  if (gains(mask::placeholder) && !unmasker_.has_literals() && loses_secret())
    throw lost_secret_refusal(mask::placeholder, change.location.shown);
  if (gains(mask::stand_in_value) && (loses_secret() || loses_setting()))
    throw lost_secret_refusal(mask::stand_in_value, change.location.shown);
}

Refusal lost_secret_refusal(std::string_view mask, std::string_view name) {
  return Refusal(concat("this could put ", mask, " in the place of a real secret in ", name,
                        "; edit around the lines that show it",
                        mask == mask::placeholder
                            ? concat(". If you mean the text itself, write ", mask::literal_placeholder)
                            : ""));
}

ToolOutput Changes::commit() {
  std::vector<const FileChange*> altered;
  for (const auto& [path, change] : files_) {
    if (alters(change)) altered.push_back(&change);
  }
  if (altered.empty()) return {"Nothing changed: the content is the same."};
  for (const FileChange* change : altered) refuse_to_lose_secrets(*change);
  if (context_.before_changes) context_.before_changes(altered);

  std::vector<os::AtomicFile> staged;
  for (const FileChange* change : altered) {
    if (change->content) staged.push_back(stage(*change, context_.workspace.make_parent(change->location)));
  }
  for (os::AtomicFile& file : staged) file.commit();

  ToolOutput output;
  for (const FileChange* change : altered) {
    if (change->content) {
      context_.seen.note(change->location.path, context_.workspace.status(change->location));
    } else {
      context_.workspace.remove(change->location);
    }
    output.text += describe(*change) + '\n';
    output.changed_files.push_back(change->location.shown);
  }
  if (unmasker_.copied() > 0) {
    output.text += concat("[", count_of(unmasker_.copied(), "mask"),
                          " that you copied got the original value back; to write the text itself, spell it ",
                          mask::literal_placeholder, "]\n");
  }
  return output;
}

}  // namespace zero::tools
