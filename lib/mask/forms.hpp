#pragma once

#include <optional>

#include "mask/input.hpp"

// The secrets that patterns.cpp finds by more than a prefix. Each function is given the mark that starts its
// form, and returns the part to hide. Each reads a bounded distance, which bounds what a stream holds back.
namespace zero::mask {

/// After "eyJ".
std::optional<Span> web_token(Input& input, Span mark);
/// After the name of a header such as Authorization.
std::optional<Span> header_value(Input& input, Span mark);
/// After "Bearer ".
std::optional<Span> bearer_token(Input& input, Span mark);
/// After "://".
std::optional<Span> url_password(Input& input, Span mark);
/// After "://": the token in `URL|token`.
std::optional<Span> gateway_token(Input& input, Span mark);

}  // namespace zero::mask
