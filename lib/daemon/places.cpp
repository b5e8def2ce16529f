#include "daemon/places.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "config/directories.hpp"
#include "os/lock.hpp"

namespace zero::daemon {

Places::Places(const os::Environment& environment) {
  const config::Directories directories(environment);
  if (directories.data.empty())
    throw Error(Exit::setup, "the daemon's queue is in the home directory; set HOME");
  data = directories.data;
  directory = data / "daemon";
  const Path for_login = environment.get("XDG_RUNTIME_DIR");
  runtime = for_login.is_absolute()    ? for_login / "zero"
            : directories.home.empty() ? directory
                                       : directories.home / ".zero";
}

bool Places::is_served() const {
  return os::Lock::is_held(lock());
}

bool is_name(std::string_view text) {
  constexpr size_t longest = 128;
  return !text.empty() && text.size() <= longest && !ascii::is_one_of(text[0], ".-") &&
         std::ranges::all_of(text, [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "._-"); });
}

}  // namespace zero::daemon
