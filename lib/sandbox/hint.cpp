#include "sandbox/hint.hpp"

#include <algorithm>
#include <initializer_list>

#include "base/text.hpp"

namespace zero::sandbox {

std::string hint_for(std::string_view output, Level level, bool has_own_loopback) {
  const std::string text = lowercase(output);
  const auto mentions = [&](std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](std::string_view sign) { return contains(text, sign); });
  };
  const bool denied = mentions({"permission denied", "operation not permitted", "read-only file system",
                                "device or resource busy", "eacces", "eperm", "erofs"});
  const bool names_socket_file = mentions({".sock ", ".sock:", ".sock\n", ".sock\"", "unix:", ".s.pgsql"});
  if (level < Level::high && ((denied && names_socket_file) || mentions({"failed to connect to bus"}))) {
    return "The sandbox may have blocked this: Unix sockets need --auto high.";
  }
  const bool offline =
      mentions({"network is unreachable", "could not resolve", "name resolution",
                "temporary failure resolving", "name or service not known", "eai_again", "enetunreach",
                "connection refused", "couldn't connect", "failed to connect"});
  if (level < Level::medium && (offline || (denied && mentions({"socket", "listen", "dial "})))) {
    return concat("The sandbox may have blocked this: the network needs --auto medium, and so does ",
                  has_own_loopback ? "a local server, unless this command or exec_command started it."
                                   : "loopback on this host.");
  }
  if (!denied) return "";
  return concat(
      "The sandbox may have blocked this: ",
      level == Level::read
          ? "commands can write only in $TMPDIR, and changing the workspace needs --auto low"
          : "commands can write only in the workspace and $TMPDIR (another folder needs --add-dir), "
            "and never .zero or git's hooks and config",
      "; reading a secret file needs --allow-secret.");
}

}  // namespace zero::sandbox
