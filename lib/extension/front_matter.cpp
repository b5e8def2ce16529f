#include "extension/front_matter.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/json_string.hpp"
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

/// The fields that are for people to read. Other agents take whatever is written there as it is.
constexpr std::string_view prose_keys = "description argument-hint when_to_use";
/// Within such a field, only these start another, since its examples may have lines such as "user: fix it".
constexpr std::string_view usual_keys =
    "name description argument-hint when_to_use model tools disallowedTools allowed-tools color extends "
    "agent mode autonomy reasoningEffort effort permissionMode disable-model-invocation user-invocable "
    "license compatibility metadata version author skills hooks";

/// Null unless YAML reads `field` as one key with a value.
std::optional<YAML::Node> value_of(const std::string& field) {
  try {
    const YAML::Node top = YAML::Load(field);
    if (top.IsMap() && top.size() == 1) return top.begin()->second;
  } catch (const YAML::Exception&) {
    return std::nullopt;
  }
  return std::nullopt;
}

/// Whether the field must be quoted to keep all that is written there.
bool needs_quotes(const std::string& field, bool is_prose) {
  const std::string_view text = trim(cut(field, ':').second);
  if (text.empty()) return false;
  const std::optional<YAML::Node> value = value_of(field);
  const bool is_plain = !ascii::is_one_of(text.front(), "[{\"'|>");
  // YAML would end "Fix issue #12" at the number sign.
  return is_prose ? !value || !value->IsScalar() || (is_plain && contains(text, " #"))
                  : !value && is_plain && ascii::is_alnum(field.front());
}

/// Puts quotes around each text that YAML would not read as one, and keeps the numbers of lines.
std::string with_prose_quoted(std::string_view yaml) {
  const auto next_key = [&] {
    const std::string_view line = yaml.substr(0, yaml.find('\n'));
    return contains(line, ":") ? cut(line, ':').first : "-";
  };
  std::string out;
  while (!yaml.empty()) {
    const std::string key(next_key());
    const bool is_prose = is_one_of(key, prose_keys);
    std::string field(take_line(yaml));
    while (is_prose && !yaml.empty() && (ascii::is_one_of(yaml.front(), " \t\n<") || next_key() == "-"))
      field += take_line(yaml);
    const bool has_examples = is_prose && (contains(field, "<example>") ||
                                           is_one_of(next_key(), "Context user User Example Examples"));
    while (has_examples && !yaml.empty() && !is_one_of(next_key(), usual_keys)) field += take_line(yaml);
    if (!needs_quotes(field, is_prose)) {
      out += field;
      continue;
    }
    out += key + ": ";
    json::append_quoted(out, trim(cut(field, ':').second));
    out.append(std::ranges::count(field, '\n'), '\n');
  }
  return out;
}

std::map<std::string, Strings> fields_in(const std::string& yaml) {
  constexpr int first_line = 2;
  if (yaml.size() > 16 * KiB) throw Error("its front matter is over the limit of 16 KiB");
  try {
    const YAML::Node top = YAML::Load(with_prose_quoted(replace_all(yaml, "\n\t", "\n  ")));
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

bool FrontMatterFile::flag(const std::string& key, bool otherwise) const {
  return text(key).empty() ? otherwise : is_one_of(lowercase(text(key)), "true yes on");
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
