#include "undo/outside_writes.hpp"

#include <fcntl.h>
#include <sys/fanotify.h>
#include <sys/statfs.h>
#include <unistd.h>
#include <array>
#include <cstring>
#include "base/text.hpp"
#include "os/lease.hpp"

namespace zero::undo {
namespace {

/// A busy host could otherwise keep us reading for ever.
constexpr size_t most_event_reads = 64;

template <typename Struct>
Struct struct_at(std::string_view bytes) {
  Struct value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

/// In the form in which an event has it.
std::string file_id_of(const Path& path) {
  alignas(file_handle) std::array<char, sizeof(file_handle) + MAX_HANDLE_SZ> buffer{};
  auto* handle = reinterpret_cast<file_handle*>(buffer.data());
  handle->handle_bytes = MAX_HANDLE_SZ;
  int mount = 0;
  struct statfs disk {};
  if (name_to_handle_at(AT_FDCWD, path.c_str(), handle, &mount, 0) != 0 || statfs(path.c_str(), &disk) != 0)
    return "";
  return std::string(reinterpret_cast<const char*>(&disk.f_fsid), sizeof disk.f_fsid)
      .append(buffer.data(), sizeof(file_handle) + handle->handle_bytes);
}

/// That can't be told of another user's file.
bool is_open_for_writing(const Path& path) {
  const os::Fd file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  return file && os::ReadLease(file, os::Deadline::after(0ms)).has_writer();
}

/// To the microsecond, as a FileState has its time. Some file systems do not record it.
std::optional<os::Time> birth_of(const Path& path) {
  struct statx status {};
  statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME, &status);
  if ((status.stx_mask & STATX_BTIME) == 0) return std::nullopt;
  return os::Time(std::chrono::seconds(status.stx_btime.tv_sec) +
                  std::chrono::microseconds(status.stx_btime.tv_nsec / 1000));
}

}  // namespace

void OutsideWrites::watch(const broker::NameChanges& names, const std::vector<Path>& roots) {
  names_ = names;
  if (!events_ && geteuid() == 0 && !roots.empty())
    events_ = os::Fd(fanotify_init(FAN_REPORT_FID | FAN_NONBLOCK | FAN_CLOEXEC, O_RDONLY));
  if (!events_) return;
  for (const Path& root : roots)
    is_watching_ |=
        fanotify_mark(events_.get(), FAN_MARK_ADD | FAN_MARK_MOUNT, FAN_MODIFY, AT_FDCWD, root.c_str()) == 0;
}

bool OutsideWrites::includes(const Change& change, os::Time since) {
  if (was_renamed_or_removed(change, since)) return true;
  if (change.after->kind != FileState::Kind::file) return false;
  if (is_watching_) read_events();
  return (is_watching_ && written_.contains(file_id_of(change.path))) || is_open_for_writing(change.path);
}

bool OutsideWrites::was_renamed_or_removed(const Change& change, os::Time since) const {
  if (!names_ || !change.before || names_->may_include(change.path)) return false;
  if (!change.after->exists()) return change.before->exists();
  const std::optional<os::Time> birth = birth_of(change.path);
  // A new file has taken an old name, or an old file a new one.
  return birth &&
         (change.before->exists() ? *birth > change.before->changed_at : *birth + file_clock_lag < since);
}

void OutsideWrites::stop() {
  if (names_) std::exchange(names_, std::nullopt)->clear();
  if (!std::exchange(is_watching_, false)) return;
  fanotify_mark(events_.get(), FAN_MARK_FLUSH | FAN_MARK_MOUNT, 0, AT_FDCWD, nullptr);
  read_events();
  written_.clear();
}

void OutsideWrites::read_events() {
  std::array<char, 64 * KiB> buffer;
  for (size_t reads = 0; reads < most_event_reads; ++reads) {
    const ssize_t size = read(events_.get(), buffer.data(), buffer.size());
    if (size <= 0) return;
    for (std::string_view rest(buffer.data(), size); !rest.empty();) {
      const auto event = struct_at<fanotify_event_metadata>(rest);
      // An overflow has no id. What was lost in it is judged without this proof.
      if (event.event_len > event.metadata_len) {
        const std::string_view id = rest.substr(event.metadata_len + sizeof(fanotify_event_info_header));
        const auto handle_size = struct_at<unsigned>(id.substr(sizeof(fsid_t)));
        written_.emplace(id.substr(0, sizeof(fsid_t) + sizeof(file_handle) + handle_size));
      }
      rest.remove_prefix(event.event_len);
    }
  }
}

}  // namespace zero::undo
