#include "daemon/places.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"
#include "config/directories.hpp"
#include "credential/inventory.hpp"
#include "credential/variables.hpp"
#include "os/lock.hpp"
#include "setup/options.hpp"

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

std::string remote_token(const os::Environment& environment, const Path& token_file) {
  const std::string file_variable = concat(credential::daemon_token_variable, credential::file_suffix);
  const bool has_variable = !environment.get(credential::daemon_token_variable).empty();
  const Path file = !token_file.empty() || has_variable ? token_file : Path(environment.get(file_variable));
  const std::string text = file.empty()
                               ? credential::find_secret(credential::daemon_token_variable, environment)
                               : setup::read_option_file("the token's file", file, 4 * KiB);
  const std::string_view token = trim(utf8::without_bom(text));
  if (token.empty())
    throw Error(Exit::setup, file.empty() ? concat("there is no token; store one with: zero credential set ",
                                                   credential::daemon_token_variable)
                                          : concat("the token's file ", file, " is empty"));
  if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; }))
    throw Error(Exit::setup, "the token must be one word of ASCII");
  return std::string(token);
}

bool is_name(std::string_view text) {
  constexpr size_t longest = 128;
  return !text.empty() && text.size() <= longest && !ascii::is_one_of(text[0], ".-") &&
         std::ranges::all_of(text, [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "._-"); });
}

}  // namespace zero::daemon
