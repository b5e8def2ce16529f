#include "map/placeholders.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json.hpp"
#include "map/layout.hpp"

namespace zero::map {

Placeholders::Placeholders(std::string_view task, bool are_rows)
    : rows_to_check_(are_rows ? lines_in_sample : 0) {
  for (size_t open = 0; (open = task.find('{', open)) != npos; ++open) {
    const size_t close = task.find_first_of("{}\"\n", open + 1);
    if (close != npos && task[close] == '}' && close > open + 1)
      is_field_.emplace(task.substr(open + 1, close - open - 1), false);
  }
}

void Placeholders::note(std::string_view record) {
  if (is_field_.empty()) return;
  const bool is_first = first_fields_.empty();
  const json::Fields fields = json::fields_of(record);
  for (const auto& [name, value] : fields) {
    if (is_first) first_fields_.push_back(name);
    if (is_field_.contains(name)) is_field_[name] = true;
  }
  if (rows_to_check_ == 0) return;
  --rows_to_check_;
  if (is_header(fields)) {
    throw Error(Exit::usage, concat("{", is_field_.begin()->first, "} is in a row below the header '",
                                    join(first_fields_, ", "), "'; if that is a title, remove it"));
  }
}

bool Placeholders::is_header(const json::Fields& row) const {
  Strings cells;
  for (const auto& [name, value] : row) cells.push_back(value);
  return std::ranges::all_of(is_field_, [&](const auto& placeholder) {
    return !placeholder.second && std::ranges::find(cells, placeholder.first) != cells.end();
  });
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
