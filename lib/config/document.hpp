#pragma once

#include <vector>

#include "base/json.hpp"
#include "config/keys.hpp"

namespace zero::config {

/// The settings in a config.json. A wrong value is an Error (Exit::setup), and an unknown key a warning.
std::vector<Setting> read_document(const Json& document, Layer layer, const std::string& source,
                                   const Warn& warn);

/// `value` as the key's type. Throws an Error that says what is expected, and never quotes the value.
Value checked_value(const ConfigKey& key, const Json& value);

}  // namespace zero::config
