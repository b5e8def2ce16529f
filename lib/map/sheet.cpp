#include "map/sheet.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/csv_cell.hpp"
#include "base/json.hpp"
#include "base/utf8.hpp"

namespace zero::map {
namespace {

/// The column of what has no fields.
constexpr const char* whole_record = "input";
constexpr const char* whole_answer = "answer";

/// In the order in which the schema has them, which parsing loses.
Strings properties_in(std::string_view schema) {
  Strings names;
  if (schema.empty()) return names;
  const Json parsed = json::parse(schema, json::Comments::allowed);
  const Json& properties = json::member(parsed, "properties");
  for (auto one = properties.begin(); properties.is_object() && one != properties.end(); ++one)
    names.push_back(one.key());
  std::ranges::stable_sort(names, {}, [&](const std::string& name) {
    return schema.find(json::dump(name), schema.find("\"properties\""));
  });
  return names;
}

json::Fields fields_or_whole(std::string_view value, const char* name) {
  json::Fields fields = json::fields_of(value);
  return fields.empty() ? json::Fields{{name, std::string(value)}} : fields;
}

}  // namespace

Sheet::Sheet(const Input& input, std::string_view schema, config::Warn warn)
    : table_(input.table()), warn_(std::move(warn)) {
  try {
    answer_fields_ = properties_in(schema);
  } catch (const Error& error) {
    throw Error(Exit::usage, concat("--output-schema: ", error.what()));
  }
}

void Sheet::make_room_for(std::string_view record) {
  if (table_) return;
  for (const auto& [name, value] : fields_or_whole(record, whole_record)) {
    if (std::ranges::find(input_fields_, name) != input_fields_.end()) continue;
    if (has_given_header_) {
      warn_(concat("the field '", name,
                   "' has no column, since the first record lacks it; name a file with --input"));
    } else {
      input_fields_.push_back(name);
    }
  }
}

std::string Sheet::take_header() {
  if (std::exchange(has_given_header_, true)) return "";
  if (table_) input_fields_ = table_->names();
  Strings names = input_fields_;
  Strings cells;
  for (const std::string& heading : table_ ? table_->headings() : names)
    cells.push_back(table_ ? csv::cell(heading) : csv::inert_cell(heading));
  Strings added = answer_fields_.empty() ? Strings{whole_answer} : answer_fields_;
  added.insert(added.end(), {"status", "cost"});
  for (const std::string& name : added)
    cells.push_back(csv::inert_cell(names.emplace_back(unique_name(name, names))));
  return concat(dialect().has_bom ? utf8::bom : "",
                dialect().names_delimiter ? line_of({concat("sep=", dialect().delimiter)}) : "",
                line_of(cells));
}

std::string Sheet::row_of(std::string_view result) {
  const json::Fields fields = json::fields_of(result);
  const auto value = [](const json::Fields& among, std::string_view name) {
    const std::string* found = json::find_field(among, name);
    return found ? *found : "";
  };
  make_room_for(value(fields, "input"));
  const std::string header = take_header();
  Strings cells;
  const json::Fields input = fields_or_whole(value(fields, "input"), whole_record);
  // A table's own cells go back as they came, formulas too.
  for (const std::string& name : input_fields_)
    cells.push_back((table_ ? csv::cell : csv::inert_cell)(value(input, name)));
  const json::Fields answer = json::fields_of(value(fields, "answer"));
  for (const std::string& name : answer_fields_) cells.push_back(csv::inert_cell(value(answer, name)));
  if (answer_fields_.empty()) cells.push_back(csv::inert_cell(value(fields, "answer")));
  cells.insert(cells.end(), {value(fields, "exit"), value(fields, "cost")});
  if (const std::string reason = value(fields, "reason"); !reason.empty())
    warn_(concat("status ", value(fields, "exit"), ": ", reason));
  return header + line_of(cells);
}

std::string Sheet::line_of(const Strings& cells) const {
  return join(cells, std::string(1, dialect().delimiter)) + (dialect().has_crlf ? "\r\n" : "\n");
}

}  // namespace zero::map
