#pragma once

#include <optional>
#include <string_view>

#include "net/url.hpp"

namespace zero::web {

/// An http or https URL as people and pages write one, with spaces and accents. Anything else is an Error.
net::Url web_url(std::string_view text, const std::optional<net::Url>& base = std::nullopt);

}  // namespace zero::web
