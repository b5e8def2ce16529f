#include "tools/context.hpp"

#include "base/text.hpp"

namespace zero::tools {

std::string SeenFiles::version_of(const os::Stat& status) {
  // The change time is the one that no program can set back.
  return concat(status.st_dev, " ", status.st_ino, " ", status.st_size, " ", status.st_ctim.tv_sec, " ",
                status.st_ctim.tv_nsec);
}

}  // namespace zero::tools
