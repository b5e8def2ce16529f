#pragma once

#include "base/text.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {

/// An oauth::Prompt. The address alone goes to stdout, so that a script can open it.
inline void prompt_for_login(const std::string& url, const std::string& code) {
  os::print_note("Open this address in a browser, on any machine:");
  os::print(url + '\n');
  os::print_note(code.empty()
                     ? "If the browser ends at a page that does not load, paste that page's address here."
                     : concat("Enter the code ", code, " there."));
}

}  // namespace zero::cmd
