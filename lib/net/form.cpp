#include "net/form.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/parse_query.hpp>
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
  Form form;
  const auto fields = boost::urls::parse_query(text);
  if (!fields) return form;
  boost::urls::encoding_opts options;
  options.space_as_plus = true;
  for (const auto& field : *fields) form[field.key.decode(options)] = field.value.decode(options);
  return form;
}

std::string percent_encode(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

}  // namespace zero::net
