#include "undo/snapshot.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <algorithm>
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "os/atomic_file.hpp"
#include "os/signals.hpp"
#include "os/temp_folder.hpp"
#include "undo/place.hpp"
#include "workspace/git_objects.hpp"
#include "workspace/resolve.hpp"

namespace zero::undo {
namespace {

using workspace::git_object_id;
using workspace::GitObjects;

/// For a snapshot's own copies, and again for a run's changes.
constexpr int64_t most_copied = 512 * MiB;
constexpr Duration longest_hashing = 60s;
constexpr std::string_view manifest_name = "manifest.jsonl";
constexpr std::string_view pack_name = "pack";

using Entries = std::vector<std::pair<const std::string, Survey::Entry>*>;

/// So that a bound leaves out a few large files, and not many small ones.
Entries copyable_by_size(Survey& survey) {
  Entries entries;
  for (auto& entry : survey.entries) {
    if (entry.second.state.has_content() && !entry.second.secret) entries.push_back(&entry);
  }
  std::ranges::stable_sort(entries, {}, [](const auto* entry) { return entry->second.state.size; });
  return entries;
}

std::optional<std::string> content_at(const Path& path) {
  os::throw_if_stopped();
  try {
    return Place(path).content();
  } catch (const SystemError&) {
    return std::nullopt;
  }
}

std::vector<GitObjects> checkouts_of(const std::vector<Path>& roots, const Path& scratch) {
  std::vector<GitObjects> checkouts;
  checkouts.reserve(roots.size());
  for (const Path& root : roots)
    checkouts.emplace_back(workspace::checkout_top(root).value_or(root), scratch);
  return checkouts;
}

/// Gives whether any had to be read.
bool name_contents(const Entries& entries, const Survey& earlier) {
  const os::Deadline deadline = os::Deadline::after(longest_hashing);
  bool read_some = false;
  for (auto* pair : entries) {
    auto& [path, entry] = *pair;
    const auto known = earlier.entries.find(path);
    if (known != earlier.entries.end() && known->second.surely_holds_the_same_as(entry.state))
      entry.object = known->second.object;
    if (!entry.object.empty() || deadline.passed()) continue;
    const std::optional<std::string> content = content_at(path);
    if (content) entry.object = git_object_id(*content);
    read_some |= content && !entry.racy;
  }
  return read_some;
}

void copy_what_git_lacks(const Entries& entries, const std::vector<GitObjects>& checkouts,
                         const Path& pack_path) {
  Strings ids;
  for (const auto* pair : entries) {
    if (!pair->second.object.empty()) ids.push_back(pair->second.object);
  }
  std::set<std::string> in_git;
  for (const GitObjects& checkout : checkouts) in_git.merge(checkout.existing(ids));
  const os::Fd pack = os::open_private_file(pack_path, O_WRONLY | O_TRUNC);
  int64_t size = 0;
  for (auto* pair : entries) {
    auto& [path, entry] = *pair;
    if (entry.object.empty() || in_git.contains(entry.object) || size + entry.state.size > most_copied)
      continue;
    const std::string content = content_at(path).value_or("");
    os::write_all(pack.get(), content, pack_path.native());
    entry.pack_offset = std::exchange(size, size + std::ssize(content));
  }
  if (size > 0 && fdatasync(pack.get()) != 0) throw SystemError(concat("cannot sync ", pack_path));
}

/// Works out a run's changes from the surveys at its start and its end.
class Comparison {
 public:
  Comparison(const Survey& start, const Survey& end, const std::set<Path>& also, Blobs& blobs)
      : start_(start), end_(end), also_(also), blobs_(blobs) {}

  std::vector<Change> changes(const Path& snapshot_folder) && {
    std::set<std::string> paths(also_.begin(), also_.end());
    for (const Survey* survey : {&start_, &end_}) {
      for (const auto& [path, entry] : survey->entries) paths.insert(path);
    }
    for (const std::string& path : paths) {
      try {
        consider(path);
      } catch (const SystemError& error) {
        if (error.number() != EACCES) throw;
      }
    }
    keep_earlier_contents(snapshot_folder);
    keep_present_contents();
    return std::move(changes_);
  }

 private:
  static const Survey::Entry* entry_in(const Survey& survey, const std::string& path) {
    const auto found = survey.entries.find(path);
    return found == survey.entries.end() ? nullptr : &found->second;
  }

  void consider(const std::string& path) {
    const Survey::Entry* then = entry_in(start_, path);
    const Survey::Entry* now = entry_in(end_, path);
    Change change{path, std::nullopt, now ? now->state : Place(path).state()};
    if (then || start_.rules_out(path)) change.before = then ? then->state : FileState();
    if (also_.contains(path) || (change.before && !(then && is_unchanged(path, *then, *change.after))))
      changes_.push_back(std::move(change));
  }

  static bool is_unchanged(const std::string& path, const Survey::Entry& then, const FileState& now) {
    if (then.state.kind != now.kind || then.state.mode != now.mode) return false;
    if (!now.has_content() || then.surely_holds_the_same_as(now)) return true;
    if (then.object.empty()) return then.state.same_as(now);
    return then.state.size == now.size && git_object_id(content_at(path).value_or("")) == then.object;
  }

  void keep_earlier_contents(const Path& snapshot_folder) {
    std::map<std::string, std::string> blob_of_object;
    const auto keep = [&](std::string_view content) {
      blob_of_object[git_object_id(content)] = blobs_.put(content);
    };
    const os::Fd pack = os::open_private_file(snapshot_folder / pack_name, O_RDONLY);
    Strings wanted;
    for (const Change& change : changes_) {
      const Survey::Entry* then = entry_in(start_, change.path);
      if (!then || then->object.empty()) continue;
      then->pack_offset ? keep(os::read_at(pack, *then->pack_offset, then->state.size, pack_name))
                        : wanted.push_back(then->object);
    }
    for (const GitObjects& checkout : checkouts_of(start_.roots, snapshot_folder))
      checkout.read(wanted, keep);
    for (Change& change : changes_) {
      if (const Survey::Entry* then = entry_in(start_, change.path))
        change.before->blob = blob_of_object[then->object];
    }
  }

  void keep_present_contents() {
    std::ranges::stable_sort(changes_, {}, [](const Change& change) { return change.after->size; });
    int64_t copied = 0;
    for (Change& change : changes_) {
      const auto is_secret_in = [&](const Survey& survey) {
        return entry_in(survey, change.path) && entry_in(survey, change.path)->secret;
      };
      // A file tool has written it, so its content is in a checkpoint already.
      const bool may_copy = also_.contains(change.path) || !(is_secret_in(start_) || is_secret_in(end_));
      if (!may_copy || !change.after->has_content() || (copied += change.after->size) > most_copied) continue;
      if (const std::optional<std::string> content = content_at(change.path))
        change.after->blob = blobs_.put(*content);
    }
    std::ranges::sort(changes_, {}, &Change::path);
  }

  const Survey& start_;
  const Survey& end_;
  const std::set<Path>& also_;
  Blobs& blobs_;
  std::vector<Change> changes_;
};

}  // namespace

bool Snapshot::exists() const {
  std::error_code absent;
  return std::filesystem::exists(folder_, absent);
}

Strings Snapshot::take(workspace::Workspace& workspace, const Path& cache) const {
  os::make_private_folder(folder_);
  Survey survey;
  Strings gaps;
  for (const workspace::Root& root : workspace.roots()) {
    if (root.access != workspace::Access::write) continue;
    if (!workspace::checkout_top(root.path)) {
      gaps.push_back(concat(root.path, " is not in a git work tree"));
    } else if (!survey.add_root(workspace, root.path)) {
      gaps.push_back(concat(root.path, " has too many files for a snapshot"));
    }
  }
  if (survey.roots.empty()) return gaps;
  const std::vector<GitObjects> checkouts = checkouts_of(survey.roots, folder_);
  for (const GitObjects& checkout : checkouts) {
    for (const Path& path : checkout.tracked_files()) survey.add_file(workspace, path);
  }
  const Path hashes = cache / sha256_hex(survey.roots[0].native()).substr(0, 16);
  const Entries entries = copyable_by_size(survey);
  const bool learnt = name_contents(entries, Survey::read(hashes));
  copy_what_git_lacks(entries, checkouts, folder_ / pack_name);
  const std::string text = survey.to_text();
  os::write_private_file(folder_ / manifest_name, text);
  if (learnt) os::write_private_file(hashes, text);
  return gaps;
}

std::vector<Path> Snapshot::roots() const {
  return Survey::read(folder_ / manifest_name).roots;
}

std::vector<Change> Snapshot::compare(workspace::Workspace* workspace, const std::set<Path>& also,
                                      Blobs& blobs) const {
  const Survey start = Survey::read(folder_ / manifest_name);
  Survey end;
  for (const Path& root : start.roots) {
    if (std::error_code gone; workspace && std::filesystem::is_directory(root, gone))
      end.add_root(*workspace, root);
  }
  return Comparison(start, end, also, blobs).changes(folder_);
}

void Snapshot::forget() const {
  std::filesystem::remove(folder_ / manifest_name);
}

void Snapshot::discard() const {
  os::remove_tree(AT_FDCWD, folder_.c_str());
}

}  // namespace zero::undo
