#include "net/form.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "base/text.hpp"

namespace zero::net {

std::string encode_form(const Form& form) {
  Strings fields;
  for (const auto& [name, value] : form) {
    if (!value.empty()) fields.push_back(concat(percent_encode(name), "=", percent_encode(value)));
  }
  return join(fields, "&");
}

Form decode_form(std::string_view text) {
  // Not with parse_query, which in Boost 1.81 reads past the end of its view.
  const auto decoded = [](std::string_view part) {
    const auto valid = boost::urls::make_pct_string_view(part);
    return valid ? valid->decode() : "";
  };
  Form form;
  for (const std::string& field : split(replace_all(text, "+", " "), "&")) {
    const auto [name, value] = cut(field, '=');
    form[decoded(name)] = decoded(value);
  }
  return form;
}

std::string percent_encode(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

}  // namespace zero::net
