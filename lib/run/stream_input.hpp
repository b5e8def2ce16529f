#pragma once

#include <string_view>

#include "protocol/message.hpp"

namespace zero::run {

constexpr size_t max_stream_input_size = 64 * MiB;

/// The lines of `-i stream-json`, joined into one message. A bad line is an Error (Exit::usage) that names
/// it.
UserMessage parse_stream_input(std::string_view lines);

}  // namespace zero::run
