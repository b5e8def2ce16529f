#include "base/json_schema_index.hpp"

#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero {
namespace {

constexpr const char* root_address = "schema://root/";

/// The fragment is kept as it is, since generators leave characters in it that a URL may not have.
std::string resolved_reference(const std::string& base, std::string_view reference) {
  const auto [path, fragment] = cut(reference, '#');
  const auto absolute = boost::urls::parse_uri(base);
  const auto relative = boost::urls::parse_uri_reference(path);
  boost::urls::url whole;
  const bool is_url = absolute && relative && boost::urls::resolve(*absolute, *relative, whole);
  return concat(path.empty() ? base
                : is_url     ? std::string(whole.buffer())
                             : std::string(path),
                fragment.empty() ? "" : "#", fragment);
}

std::string decoded_fragment(std::string_view address) {
  const std::string_view fragment = cut(address, '#').second;
  const auto escaped = boost::urls::make_pct_string_view(fragment);
  return escaped ? escaped->decode() : std::string(fragment);
}

}  // namespace

SchemaIndex::SchemaIndex(const Json& root) : named_{{root_address, &root}} {
  add(root, root_address);
}

const Json& SchemaIndex::target_of(const Json& schema) const {
  const std::string& reference = json::text(schema, "$ref");
  const std::string address = resolved_reference(bases_.at(&schema), reference);
  const std::string fragment = decoded_fragment(address);
  try {
    if (!fragment.empty() && !fragment.starts_with('/')) return *named_.at(address);
    return named_.at(std::string(cut(address, '#').first))->at(Json::json_pointer(fragment));
  } catch (const std::exception&) {
    throw Error(concat("$ref '", reference, "' names no part of this schema, and no other is fetched"));
  }
}

void SchemaIndex::add(const Json& value, std::string base) {
  if (!value.is_structured()) return;
  if (const std::string& id = json::text(value, "$id"); !id.empty()) {
    const std::string address = resolved_reference(base, id);
    named_.emplace(address, &value);
    base = cut(address, '#').first;
  }
  if (const std::string& anchor = json::text(value, "$anchor"); !anchor.empty())
    named_.emplace(concat(base, "#", anchor), &value);
  if (value.contains("$ref")) bases_[&value] = base;
  for (const Json& inner : value) add(inner, base);
}

}  // namespace zero
