#include "sandbox/shared_files.hpp"

#include <fcntl.h>

#include <array>

#include "base/error.hpp"
#include "os/file.hpp"
#include "os/random.hpp"
#include "sandbox/layout.hpp"

namespace zero::sandbox {

SharedFiles::SharedFiles(const Path& directory) {
  mkdir(directory.c_str(), S_IRWXU);
  directory_ = os::open_without_links(directory);
  if (!directory_) throw SystemError(concat("cannot make ", directory));
}

std::string SharedFiles::add(std::string_view content, const Path& model) {
  std::string name = os::random_hex(16);
  const os::Fd file(openat(directory_.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR));
  if (!file) throw SystemError("cannot make a stand-in");
  os::write_all(file.get(), content, "a stand-in");
  if (os::Stat status{}; lstat(model.c_str(), &status) == 0) {
    fchmod(file.get(), (status.st_mode & ACCESSPERMS) | S_IRUSR);
    futimens(file.get(), std::array{status.st_atim, status.st_mtim}.data());
  }
  return name;
}

}  // namespace zero::sandbox
