#pragma once

#include <linux/seccomp.h>

#include <chrono>
#include <cstring>
#include <optional>
#include <string>

#include "base/duration.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "os/fd.hpp"

namespace zero::broker {

/// How a referred system call ends.
struct CallResult {
  enum class Kind {
    result,
    /// The kernel makes the call as it stands. Another thread may change its memory and descriptors first, so
    /// this is only for a call that is safe whatever those hold.
    proceed,
    later,     ///< it would block, and the supervisor must not
    answered,  ///< it has had its answer already
  };
  Kind kind = Kind::result;
  int64_t value = 0;  ///< a negative errno for a failure

  static CallResult proceed() { return {Kind::proceed}; }
  static CallResult later() { return {Kind::later}; }
  static CallResult failure(int error) { return {Kind::result, -error}; }
  /// For what a system call of our own has just returned.
  static CallResult of(int64_t returned);
};

/// A system call that waits for the supervisor, with access to its caller's memory and files. A failure that
/// is the caller's fault throws a SystemError, and the call then fails with that errno.
class Call {
 public:
  Call(const seccomp_notif& request, int listener) : request_(request), listener_(listener) {}

  uint64_t id() const { return request_.id; }
  int number() const { return request_.data.nr; }
  uint64_t argument(size_t index) const { return request_.data.args[index]; }
  int int_argument(size_t index) const { return static_cast<int>(argument(index)); }
  /// For open, link and unlink, whose forms with "at" in their names take a directory first.
  size_t first_path_argument() const;
  pid_t thread() const { return static_cast<pid_t>(request_.pid); }
  std::chrono::steady_clock::duration age() const { return std::chrono::steady_clock::now() - received_; }
  bool is_waiting() const;
  void answer(CallResult reply) const;

  std::string bytes_at(uint64_t address, size_t size) const;
  std::string text_at(uint64_t address) const;
  /// A list of texts that ends in a null pointer. Past `limit` bytes the call fails with E2BIG.
  Strings texts_at(uint64_t address, size_t limit) const;
  template <typename Value>
  Value value_at(uint64_t address) const {
    Value value{};
    std::memcpy(&value, bytes_at(address, sizeof value).data(), sizeof value);
    return value;
  }
  void write_at(uint64_t address, std::string_view bytes) const;

  /// A number from the caller's status file, or from the fdinfo of one of its descriptors.
  std::optional<int64_t> status_field(std::string_view name, int base = 10) const;
  std::optional<int64_t> descriptor_field(int descriptor, std::string_view name) const;
  /// The /proc path of one of the caller's descriptors or, for AT_FDCWD, of its working directory.
  std::string path_of_descriptor(int descriptor) const;

  /// Duplicates one of the caller's descriptors into this process.
  os::Fd borrow(int descriptor) const;
  /// Duplicates `file` into the caller, and returns its descriptor number there.
  int lend(const os::Fd& file, bool closes_on_exec) const;
  /// Makes `file` the result of an open with these flags, or errno if it is empty.
  CallResult hand_over(const os::Fd& file, int flags) const;
  /// The same for a file that is so far only named, as by O_PATH.
  CallResult reopen(const os::Fd& name, int flags) const;
  /// Opens with O_PATH what a path means to the caller. Empty, with errno set, if that fails.
  os::Fd open_path(int base, std::string path, bool follows_last_link) const;

 private:
  int add_descriptor(const os::Fd& file, bool closes_on_exec, uint32_t flags) const;

  seccomp_notif request_;
  int listener_;
  std::chrono::steady_clock::time_point received_ = std::chrono::steady_clock::now();
};

[[noreturn]] void fail_call(int error);
/// The number after "name:" in a file of /proc.
std::optional<int64_t> field_in(const std::string& file, std::string_view name, int base = 10);
/// This name leads to the open file itself, even if that is a link or a socket.
std::string handle_of(const os::Fd& file);
/// Empty if `file` is.
Path place_of(const os::Fd& file);
bool is_same_file(const os::Fd& file, const Path& path);

/// Whether borrow() works on this host.
bool can_borrow_descriptors();
/// Whether text_at() does, for a supervisor with or without the capability to trace.
bool can_read_callers(bool has_capability);

}  // namespace zero::broker
