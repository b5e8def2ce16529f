#include "extension/front_matter.hpp"

#include <yaml-cpp/yaml.h>

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace zero::extension {
namespace {

bool is_fence(std::string_view line) {
  return line.starts_with("---") && trim(line) == "---";
}

/// Nothing deeper is looked at, so aliases can't make a small file large.
Strings scalars_of(const YAML::Node& value) {
  const auto scalar = [](const YAML::Node& node) {
    return node.IsScalar() ? std::string(trim(node.Scalar())) : "...";
  };
  if (value.IsNull()) return {};
  if (!value.IsSequence()) return {scalar(value)};
  Strings scalars;
  for (const YAML::Node& one : value) scalars.push_back(scalar(one));
  return scalars;
}

std::map<std::string, Strings> fields_in(const std::string& yaml) {
  constexpr int first_line = 2;
  if (yaml.size() > 16 * KiB) throw Error("its front matter is over the limit of 16 KiB");
  try {
    const YAML::Node top = YAML::Load(yaml);
    if (!top.IsNull() && !top.IsMap()) throw Error("its front matter must be lines of 'key: value'");
    std::map<std::string, Strings> fields;
    for (const auto& field : top) {
      if (!fields.emplace(field.first.Scalar(), scalars_of(field.second)).second)
        throw Error(concat("line ", field.first.Mark().line + first_line, ": '", field.first.Scalar(),
                           "' stands twice"));
    }
    return fields;
  } catch (const YAML::Exception& error) {
    throw Error(concat("line ", error.mark.line + first_line, ": ", error.msg,
                       "; this is YAML, so quote a value that holds ': ' or starts with a symbol"));
  }
}

}  // namespace

std::string FrontMatterFile::text(const std::string& key) const {
  const auto found = fields.find(key);
  return found == fields.end() ? "" : join(found->second, ", ");
}

FrontMatterFile parse_manifest(std::string_view text) {
  if (const size_t line = utf8::first_stray_line(text))
    throw Error(concat("line ", line, " is not text in UTF-8"));
  const std::string clean = replace_all(replace_all(utf8::without_bom(text), "\r\n", "\n"), "\r", "\n");
  std::string_view rest = trim(clean);
  if (!is_fence(take_line(rest))) return {.body = std::string(trim(clean))};
  for (std::string yaml; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (is_fence(line)) return {fields_in(yaml), std::string(trim(rest))};
    yaml += line;
  }
  throw Error("its front matter has no closing line of ---");
}

std::string format_manifest(const FrontMatterFile& manifest) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap;
  for (const auto& [key, values] : manifest.fields) {
    yaml << YAML::Key << key << YAML::Value;
    values.size() == 1 ? yaml << values.front() : yaml << YAML::Flow << values;
  }
  yaml << YAML::EndMap;
  return concat("---\n", yaml.c_str(), "\n---\n", manifest.body, "\n");
}

}  // namespace zero::extension
