#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero::scan {

/// The sidecar's side of the protocol, with the built-in detector as the classifier: the reply to one line,
/// if it gets one.
std::optional<std::string> reply_to(std::string_view line);

/// Answers the lines of stdin on stdout, until stdin ends.
void serve();

}  // namespace zero::scan
