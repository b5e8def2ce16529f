#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/url.hpp"

namespace zero::web {

/// An http or https URL as people and pages write one, with spaces and accents. Anything else is an Error.
net::Url web_url(std::string_view text, const std::optional<net::Url>& base = std::nullopt);

/// `text` with %XX for each byte but ASCII letters, digits and those in `kept`.
std::string percent_encoded(std::string_view text, std::string_view kept = "-._~");

}  // namespace zero::web
