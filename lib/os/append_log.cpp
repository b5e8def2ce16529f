#include "os/append_log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/file.hpp"

namespace zero::os {

AppendLog::AppendLog(Path path) : path_(std::move(path)) {
  make_private_folder(path_.parent_path());
  file_ = Fd(open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file_) throw SystemError(concat("cannot create ", path_));
}

void AppendLog::append(std::string line) {
  write_all(file_.get(), line += '\n', path_.native());
}

void AppendLog::sync() {
  if (fdatasync(file_.get()) != 0) throw SystemError(concat("cannot sync ", path_));
  if (!std::exchange(name_synced_, true)) sync_folder(AT_FDCWD, path_.parent_path());
}

}  // namespace zero::os
