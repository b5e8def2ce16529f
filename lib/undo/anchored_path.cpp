#include "undo/anchored_path.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <cerrno>
#include "base/error.hpp"
#include "os/atomic_file.hpp"

namespace zero::undo {
namespace {

constexpr int step_flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

}  // namespace

AnchoredPath::AnchoredPath(Path path, Parents parents)
    : path_(std::move(path)), name_(path_.filename()), directory_(open("/", step_flags)) {
  for (const std::string& name : split(path_.parent_path().native(), "/")) {
    if (parents == Parents::made) mkdirat(directory_.get(), name.c_str(), ACCESSPERMS);
    os::Fd next(openat(directory_.get(), name.c_str(), step_flags));
    has_parent_ = static_cast<bool>(next);
    if (!next && (parents == Parents::made || (errno != ENOENT && errno != ENOTDIR)))
      throw SystemError(concat("cannot reach ", path_));
    if (!next) return;
    directory_ = std::move(next);
  }
}

FileState AnchoredPath::state() const {
  os::Stat status{};
  if (has_parent_ && fstatat(directory_.get(), name_.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0)
    return FileState(status);
  if (has_parent_ && errno != ENOENT) throw SystemError(concat("cannot examine ", path_));
  FileState absence;
  absence.changed_at = FileState(os::status_of(directory_)).changed_at;
  return absence;
}

std::optional<ByteSource> AnchoredPath::source() const {
  return has_parent_ ? ByteSource::open(directory_.get(), name_.c_str()) : std::nullopt;
}

std::optional<std::string> AnchoredPath::content() const {
  const std::optional<ByteSource> file = source();
  return file && file->size() <= largest_kept_file ? std::optional(file->read_all()) : std::nullopt;
}

bool AnchoredPath::remove() const {
  if (!has_parent_ || unlinkat(directory_.get(), name_.c_str(), 0) == 0 || errno == ENOENT) return true;
  if (errno == EISDIR && unlinkat(directory_.get(), name_.c_str(), AT_REMOVEDIR) == 0) return true;
  if (errno == ENOTEMPTY) return false;
  throw SystemError(concat("cannot remove ", path_));
}

bool AnchoredPath::put(const FileState& state, const std::string& content,
                       const std::optional<std::string>& replaced) const {
  if (state.kind == FileState::Kind::file) {
    os::AtomicFile file(os::Fd(fcntl(directory_.get(), F_DUPFD_CLOEXEC, 0)), name_, content,
                        S_IRUSR | S_IWUSR);
    const os::Fd original = open_itself();
    if (original) file.inherit_from(original, state.mode);
    if (original && replaced) return file.commit_if_unchanged(original, *replaced);
    if (!this->state().exists()) return file.commit_if_absent();
    file.commit();
    return true;
  }
  const bool made = state.kind == FileState::Kind::link
                        ? remove() && symlinkat(content.c_str(), directory_.get(), name_.c_str()) == 0
                        : mkdirat(directory_.get(), name_.c_str(), S_IRWXU) == 0 || errno == EEXIST;
  if (!made) throw SystemError(concat("cannot make ", path_));
  return true;
}

void AnchoredPath::set_owner_and_mode(const FileState& state) const {
  // Only root can give a file away, and a file of the wrong owner is better than none.
  std::ignore = fchownat(directory_.get(), name_.c_str(), state.owner, state.group, AT_SYMLINK_NOFOLLOW);
  if (state.kind == FileState::Kind::link || this->state().kind == FileState::Kind::link) return;
  if (fchmodat(directory_.get(), name_.c_str(), state.mode, 0) != 0)
    throw SystemError(concat("cannot set the mode of ", path_));
}

os::Fd AnchoredPath::open_itself() const {
  return os::Fd(
      openat(directory_.get(), name_.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

}  // namespace zero::undo
