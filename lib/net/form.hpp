#pragma once

#include <map>
#include <string>
#include <string_view>

namespace zero::net {

/// The fields of a query string, or of an application/x-www-form-urlencoded body.
using Form = std::map<std::string, std::string>;

/// Leaves out the fields that are empty.
std::string encode_form(const Form& form);
/// A value with a broken escape reads as empty.
Form decode_form(std::string_view text);

/// All but letters, digits and "-._~".
std::string percent_encode(std::string_view text);

}  // namespace zero::net
