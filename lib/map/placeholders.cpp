#include "map/placeholders.hpp"

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/json_parts.hpp"

namespace zero::map {

Placeholders::Placeholders(std::string_view task) {
  for (size_t open = 0; (open = task.find('{', open)) != npos; ++open) {
    const size_t close = task.find_first_of("{}\"\n", open + 1);
    if (close != npos && task[close] == '}' && close > open + 1)
      is_field_.emplace(task.substr(open + 1, close - open - 1), false);
  }
}

void Placeholders::note(std::string_view record) {
  if (is_field_.empty()) return;
  const bool is_first = first_fields_.empty();
  for (const auto& [name, value] : json::fields_of(record)) {
    if (is_first) first_fields_.push_back(name);
    if (is_field_.contains(name)) is_field_[name] = true;
  }
}

void Placeholders::warn_of_unknown(const config::Warn& warn) const {
  for (const auto& [name, is_field] : is_field_) {
    if (!is_field && !first_fields_.empty())
      warn(concat("{", name, "} stays in the prompt, since the fields are ", join(first_fields_, ", ")));
  }
}

std::string Placeholders::completed(std::string record) const {
  const json::Fields fields = is_field_.empty() ? json::Fields() : json::fields_of(record);
  for (const auto& [name, is_field] : is_field_) {
    if (is_field && !fields.empty() && !json::find_field(fields, name))
      record.insert(record.find('{') + 1, json::dump(name) + ":null,");
  }
  return record;
}

std::string Placeholders::sent_part(const std::string& record) const {
  Strings values;
  for (auto& [name, value] : is_field_.empty() ? json::Fields() : json::fields_of(record)) {
    if (is_field_.contains(name)) values.push_back(std::move(value));
  }
  return values.empty() ? record : join(values, " ");
}

}  // namespace zero::map
