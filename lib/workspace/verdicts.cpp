#include "workspace/verdicts.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"
#include "workspace/secret_names.hpp"

namespace zero::workspace {
namespace {

bool is_same_time(const timespec& one, const timespec& other) {
  return one.tv_sec == other.tv_sec && one.tv_nsec == other.tv_nsec;
}

bool is_same_version(const os::Stat& one, const os::Stat& other) {
  return os::FileId(one) == os::FileId(other) && one.st_size == other.st_size &&
         is_same_time(one.st_ctim, other.st_ctim);
}

}  // namespace

void SecretVerdicts::judge(const std::map<Path, Path>& candidates, SecretAuthor author) {
  std::erase_if(by_path_, [](const auto& entry) {
    os::Stat status{};
    return lstat(entry.first.c_str(), &status) != 0 || !S_ISREG(status.st_mode);
  });
  std::vector<SecretCandidate> changed;
  for (const auto& [path, name] : candidates) {
    os::Stat status{};
    const auto known = by_path_.find(path);
    if (lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
        (known != by_path_.end() && is_same_version(known->second.status, status))) {
      continue;
    }
    read_candidate(changed.emplace_back(SecretCandidate{path, name, status, policy_.listed.contains(path)}));
  }

  std::vector<char> holds_secret;
  std::vector<SecretCandidate*> undecided;
  for (SecretCandidate& candidate : changed) {
    holds_secret.push_back(candidate.stand_in.has_value());
    if (candidate.stand_in && may_be_revealed(candidate, author)) candidate.stand_in.reset();
    if (candidate.stand_in) undecided.push_back(&candidate);
  }
  reveal_committed(undecided);
  for (size_t index = 0; index < changed.size(); ++index) record(changed[index], holds_secret[index]);
}

/// A command could move a hidden file into node_modules, so no file that was ever hidden is revealed here.
bool SecretVerdicts::may_be_revealed(const SecretCandidate& candidate, SecretAuthor author) const {
  const Path& path = candidate.path;
  const auto known = by_path_.find(path);
  if ((known != by_path_.end() && known->second.is_users_secret) || stand_in_by_identity(candidate.status))
    return false;
  if (author == SecretAuthor::agent && is_in_writable_root(path)) return true;
  const Path& workspace = policy_.roots.front();
  const Path top = is_within(path, workspace) ? workspace : "/";
  if (top != workspace && is_installed_by_package(path) && !candidate.is_listed) return true;
  return is_in_dependency_directory(top, path.parent_path().lexically_relative(top).native()) &&
         access(mark_of(candidate.status).c_str(), F_OK) != 0;
}

void SecretVerdicts::record(SecretCandidate& candidate, bool holds_secret) {
  const Path& path = candidate.path;
  const bool is_users_secret = candidate.stand_in.has_value();
  if (policy_.allowed.contains(path)) candidate.stand_in.reset();
  // Under another name, such as a link's, the same file might be read in a format that finds less.
  const std::string* earlier = stand_in_by_identity(candidate.status);
  if (earlier && !policy_.allowed.contains(path) &&
      hidden_by_id_.at(os::FileId(candidate.status)).path != path)
    candidate.stand_in = *earlier;
  if (policy_.masker && holds_secret) {
    using enum mask::Exposure;
    policy_.masker->add_file(candidate.name.native(), candidate.content,
                             !candidate.stand_in   ? readable
                             : candidate.is_listed ? listed
                                                   : hidden);
  }
  by_path_[path] = {candidate.status, candidate.stand_in, is_users_secret || candidate.stand_in,
                    candidate.is_tracked};
  const os::FileId id(candidate.status);
  if (!candidate.stand_in) {
    if (earlier && hidden_by_id_.at(id).path == path) hidden_by_id_.erase(id);
    return;
  }
  hidden_by_id_.insert_or_assign(id, HiddenFile{path, candidate.status.st_mtim, *candidate.stand_in});
  try {
    if (!policy_.marks.empty() && is_in_writable_root(path))
      os::open_private_file(mark_of(candidate.status), O_WRONLY | O_TRUNC);
  } catch (const Error&) {
    // The write may fail: a run with a read-only home keeps no session either.
  }
}

const std::string* SecretVerdicts::stand_in_by_identity(const os::Stat& status) const {
  const auto found = hidden_by_id_.find(os::FileId(status));
  if (found == hidden_by_id_.end()) return nullptr;
  // A new file may get the inode number of a deleted secret. Links and renames keep the time of the last
  // write, and a secret that was only rewritten is still where it was.
  const HiddenFile& file = found->second;
  os::Stat there{};
  const bool is_same_file = is_same_time(status.st_mtim, file.modified) ||
                            (lstat(file.path.c_str(), &there) == 0 && os::FileId(there) == found->first);
  return is_same_file ? &file.stand_in : nullptr;
}

bool SecretVerdicts::lacks_a_hidden_file() const {
  return std::ranges::any_of(hidden_by_id_, [&](const auto& entry) {
    const auto& [id, file] = entry;
    os::Stat status{};
    return is_in_writable_root(file.path) &&
           (lstat(file.path.c_str(), &status) != 0 || os::FileId(status) != id);
  });
}

bool SecretVerdicts::is_in_writable_root(const Path& path) const {
  return std::ranges::any_of(std::span(policy_.roots).first(policy_.writable_roots),
                             [&](const Path& root) { return is_within(path, root); });
}

Path SecretVerdicts::mark_of(const os::Stat& status) const {
  if (policy_.marks.empty()) return {};
  return policy_.marks /
         concat("hidden-", status.st_ino, "-", status.st_mtim.tv_sec, "-", status.st_mtim.tv_nsec);
}

}  // namespace zero::workspace
