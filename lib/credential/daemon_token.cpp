#include "credential/daemon_token.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "credential/inventory.hpp"
#include "credential/variables.hpp"
#include "os/file.hpp"

namespace zero::credential {

std::string daemon_token(const os::Environment& environment, const Path& token_file) {
  const bool has_variable = !environment.get(daemon_token_variable).empty();
  const Path file = !token_file.empty() || has_variable
                        ? token_file
                        : Path(environment.get(concat(daemon_token_variable, file_suffix)));
  std::string text;
  try {
    text =
        file.empty() ? find_secret(daemon_token_variable, environment) : os::read_named_input(file, 4 * KiB);
  } catch (const Error& error) {
    throw Error(Exit::setup, concat("the daemon's token: ", error.what()));
  }
  const std::string_view token = trim(utf8::without_bom(text));
  if (token.empty())
    throw Error(Exit::setup, file.empty() ? concat("there is no token; store one with: zero credential set ",
                                                   daemon_token_variable)
                                          : concat("the token's file ", file, " is empty"));
  if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; }))
    throw Error(Exit::setup, "the token must be one word of ASCII");
  return std::string(token);
}

}  // namespace zero::credential
