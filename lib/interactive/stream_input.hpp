#pragma once

#include <string_view>

#include "base/json.hpp"
#include "protocol/message.hpp"

namespace zero::interactive {

constexpr size_t max_stream_input_size = 64 * MiB;

/// The lines of `-i stream-json`, joined into one message. A bad line is an Error (Exit::usage) that names
/// it.
UserMessage parse_stream_input(std::string_view lines);
/// One such line.
UserMessage parse_stream_message(const Json& line);

}  // namespace zero::interactive
