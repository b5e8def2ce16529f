#include "workspace/secret_content.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/encoding.hpp"
#include "mask/stand_in.hpp"
#include "os/temp_directory.hpp"
#include "workspace/git_index.hpp"
#include "workspace/git_objects.hpp"
#include "workspace/resolve.hpp"

namespace zero::workspace {
namespace {

constexpr size_t largest_candidate = 4 * MiB;

/// A program called `credentials` and a slide deck called `talk.key` are neither keys nor settings.
bool is_program_or_archive(std::string_view start) {
  return start.starts_with("\177ELF") || start.starts_with("PK\003\004");
}

void reveal_committed_in(const Path& checkout,
                         const std::map<std::string, SecretCandidate*, std::less<>>& by_path) {
  std::map<std::string, std::vector<SecretCandidate*>> edited;
  visit_git_index(checkout, [&](const IndexEntry& entry) {
    const auto found = by_path.find(entry.path);
    if (found == by_path.end()) return;
    // An agent can write the index, but can't name the hash of a content that it has never seen.
    SecretCandidate& candidate = *found->second;
    candidate.is_tracked = true;
    const std::string object = to_hex(entry.object);
    object == git_object_id(candidate.content, entry.object.size()) ? candidate.stand_in.reset()
                                                                    : edited[object].push_back(&candidate);
  });
  if (edited.empty()) return;
  Strings objects;
  for (const auto& [object, candidates] : edited) objects.push_back(object);
  os::TempDirectory scratch{os::Environment()};
  const GitObjects git(checkout, scratch.path());
  git.read(objects, [&](std::string_view committed) {
    for (SecretCandidate* candidate : edited[git.id_of(committed)]) {
      if (candidate->stand_in)
        candidate->stand_in = mask::stand_in_for(candidate->name.native(), candidate->content,
                                                 {committed, candidate->is_listed});
    }
  });
}

}  // namespace

void read_candidate(SecretCandidate& candidate) {
  const std::string withheld = concat(mask::stand_in_value, "\n");
  const os::Fd file(open(candidate.path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file) {
    // What we may not read, commands may not either, unless they own it and so can change its mode.
    if (errno != ENOENT && (errno != EACCES || candidate.status.st_uid == geteuid()))
      candidate.stand_in = withheld;
    return;
  }
  const os::Stat status = os::status_of(file);
  const auto size = static_cast<size_t>(status.st_size);
  if (!S_ISREG(status.st_mode)) return;
  if (!candidate.is_listed && is_program_or_archive(os::read_at(file, 0, 4, candidate.path.native()))) return;
  if (size > largest_candidate) {
    candidate.stand_in = withheld;
    return;
  }
  candidate.content = os::read_at(file, 0, size, candidate.path.native());
  candidate.stand_in =
      mask::stand_in_for(candidate.name.native(), candidate.content, {.is_listed = candidate.is_listed});
}

void reveal_committed(const std::vector<SecretCandidate*>& candidates) {
  std::map<Path, std::map<std::string, SecretCandidate*, std::less<>>> by_checkout;
  for (SecretCandidate* candidate : candidates) {
    const std::optional<Path> checkout = checkout_top(candidate->path.parent_path());
    if (checkout && !candidate->content.empty())
      by_checkout[*checkout][candidate->path.lexically_relative(*checkout)] = candidate;
  }
  for (const auto& [checkout, by_path] : by_checkout) reveal_committed_in(checkout, by_path);
}

}  // namespace zero::workspace
