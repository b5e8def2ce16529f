#include "tools/changes.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <list>
#include <set>

#include "base/line_merge.hpp"
#include "config/exposed_parts.hpp"
#include "mask/secret_files.hpp"
#include "os/atomic_file.hpp"
#include "os/lock.hpp"
#include "tools/edit_report.hpp"

namespace zero::tools {
namespace {

/// Other runs wait for the lock, so only a program that takes no lock can use up these attempts.
constexpr int max_write_attempts = 10;
constexpr size_t max_report_size = 2 * KiB;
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

class ChangedSinceRead : public Error {
 public:
  using Error::Error;
};

ChangedSinceRead changed_since_read(const FileChange& change) {
  return ChangedSinceRead(change.location.shown + " has changed since you read it; read it again");
}

os::AtomicFile stage(const FileChange& change, os::Fd directory) {
  const std::string name = change.location.path.filename();
  // A rename would replace a read-only file without complaint.
  if (change.original && faccessat(directory.get(), name.c_str(), W_OK, AT_EACCESS) != 0) {
    throw SystemError("cannot write " + change.location.shown);
  }
  os::AtomicFile staged(std::move(directory), name, *change.content,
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
                change.seen_content || change.is_unseen_version
                    ? " (and kept the other changes made since you read it)"
                    : "",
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
  if (path.ends_with('/')) throw Error(concat(path, " names a directory"));
  change.original = context_.workspace.open_if_exists(location);
  if (change.original) {
    change.old_content = os::read_all(change.original->fd.get(), max_changed_file_size, location.shown);
    if (context_.seen.changed_since_seen(location.path, change.original->status, change.old_content)) {
      change.is_unseen_version = takes_present_versions_;
      if (!takes_present_versions_) change.seen_content = context_.seen.content_of(location.path);
      if (!takes_present_versions_ && !change.seen_content) throw changed_since_read(change);
    }
    change.content = change.seen_content.value_or(change.old_content);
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

ToolOutput Changes::make(Context& context, const std::function<void(Changes&)>& plan, Scope scope) {
  std::map<Path, std::optional<os::Lock>> locks;
  for (int attempt = 1;; ++attempt) {
    Changes changes(context, scope);
    changes.work_out(plan);
    const std::vector<const FileChange*>& altered = changes.altered_;
    if (altered.empty()) return {"Nothing changed: the content is the same."};
    if (attempt == 1 && context.review_changes) context.review_changes(altered);
    // The locks are kept for the next attempt, which then reads the files under them.
    if (!std::ranges::all_of(altered,
                             [&](const FileChange* one) { return locks[one->location.path].has_value(); })) {
      locks.clear();
      for (const FileChange* one : altered)
        locks[one->location.path] = os::Lock::take_name(one->location.path);
    }
    if (changes.is_current() && changes.write()) return changes.finish();
    if (attempt == max_write_attempts)
      throw Error(concat("another program keeps changing ", altered[0]->location.shown,
                         altered.size() > 1 ? " or another of these files" : "", "; nothing was changed"));
  }
}

void Changes::work_out(const std::function<void(Changes&)>& plan) {
  try {
    work_on_seen_versions(plan);
  } catch (const ChangedSinceRead&) {
    // The model may have meant the present version, which it knows from a command's output.
    if (scope_ != Scope::unique_text) throw;
    files_.clear();
    before_merge_.clear();
    takes_present_versions_ = true;
    plan(*this);
  }
  for (const auto& [path, change] : files_) {
    if (!alters(change)) continue;
    if (change.is_unseen_version && !change.content) throw changed_since_read(change);
    refuse_to_lose_secrets(change);
    altered_.push_back(&change);
  }
}

void Changes::work_on_seen_versions(const std::function<void(Changes&)>& plan) {
  try {
    plan(*this);
  } catch (const Refusal&) {
    throw;
  } catch (const Error&) {
    for (const auto& [path, change] : files_) {
      if (change.seen_content) throw changed_since_read(change);
    }
    throw;
  }
  for (auto& [path, change] : files_) {
    if (change.seen_content) merge(change);
  }
}

void Changes::merge(FileChange& change) {
  // Writing back the version that was read would undo the other changes, so it counts as a conflict.
  std::optional<std::string> merged =
      change.content && change.content != change.seen_content
          ? merge_lines(*change.seen_content, *change.content, change.old_content, MergeRules::both_edits)
          : std::nullopt;
  if (!merged) throw changed_since_read(change);
  before_merge_[change.location.path] = *std::exchange(change.content, std::move(merged));
}

bool Changes::is_current() const {
  return std::ranges::all_of(altered_, [&](const FileChange* change) {
    const std::optional<workspace::OpenFile> now = context_.workspace.open_if_exists(change->location);
    if (!now || !change->original) return !now && !change->original;
    return version_of(now->status) == version_of(change->original->status) &&
           os::read_at(now->fd, 0, change->old_content.size() + 1, change->location.shown) ==
               change->old_content;
  });
}

/// Returns false, with nothing changed, if a program that takes no lock wrote first.
bool Changes::write() {
  if (context_.before_changes) context_.before_changes(altered_);
  // File tools may write another agent's commands and skills, which must not gain trust by that.
  std::list<config::ExposedParts> exposed;
  for (const workspace::Root& root : context_.workspace.roots()) {
    const auto is_claudes = [](const FileChange* change) {
      return contains(change->location.path.native(), "/.claude/");
    };
    if (access((root.path / ".claude").c_str(), F_OK) == 0 || std::ranges::any_of(altered_, is_claudes))
      exposed.emplace_back(context_.workspace.user_directories().data, root.path, false);
  }
  const auto drop = [this] {
    if (context_.on_changes_dropped) context_.on_changes_dropped();
  };
  try {
    if (!replace_files()) {
      drop();
      return false;
    }
  } catch (const Error&) {
    drop();
    throw;
  }
  for (const FileChange* change : altered_) {
    if (!change->content) context_.workspace.remove(change->location);
  }
  return true;
}

bool Changes::replace_files() {
  std::vector<std::pair<const FileChange*, os::AtomicFile>> staged;
  for (const FileChange* change : altered_) {
    if (change->content)
      staged.emplace_back(change, stage(*change, context_.workspace.make_parent(change->location)));
  }
  const auto roll_back = [&] {
    for (auto& [change, file] : staged) file.roll_back();
    return false;
  };
  if (!is_current()) return false;
  try {
    for (auto& [change, file] : staged) {
      if (!(change->original ? file.commit_if_unchanged(change->original->fd, change->old_content)
                             : file.commit_if_absent()))
        return roll_back();
    }
  } catch (const Error&) {
    roll_back();
    throw;
  }
  return true;
}

ToolOutput Changes::finish() {
  ToolOutput output;
  for (const FileChange* change : altered_) {
    const Path& path = change->location.path;
    // The model still hasn't seen the rest of such a version, so it may not overwrite that.
    if (change->content && !change->is_unseen_version)
      context_.seen.note_written(path, change->seen_content ? before_merge_.at(path) : *change->content);
    output.text += describe(*change) + '\n';
    if (scope_ != Scope::whole_file && change->original && change->content &&
        output.text.size() < max_report_size)
      output.text += changed_lines(change->old_content, *change->content, context_.masker);
    output.changed_files.push_back(change->location.shown);
    if (context_.after_change) context_.after_change(*change);
  }
  if (unmasker_.copied() > 0) {
    output.text += concat("[", count_of(unmasker_.copied(), "mask"),
                          " that you copied got the original value back; to write the text itself, spell it ",
                          mask::literal_placeholder, "]\n");
  }
  return output;
}

}  // namespace zero::tools
