#include "inspection.hpp"

#include <nlohmann/json.hpp>
#include "base/columns.hpp"
#include "base/error.hpp"
#include "mask/json_strings.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {

std::string masked_table(std::vector<Strings> rows, const mask::Masker& masker) {
  for (Strings& row : rows) {
    for (std::string& cell : row) cell = masker.mask(cell);
  }
  return format_table(rows);
}

Inspection::Inspection(const Arguments& arguments, const os::Environment& environment)
    : as_json_(arguments.has("json")) {
  const auto warn = [this](const std::string& message) { os::print_note("zero: " + masker_.mask(message)); };
  try {
    setup_.emplace(arguments.value("cwd").value_or("."), arguments.has("trust-project"), environment, masker_,
                   warn);
  } catch (const Error& error) {
    throw Error(error.exit(), masker_.mask(error.what()));
  }
}

void Inspection::print(const Json& json, const std::vector<Strings>& table) const {
  os::print(as_json_ ? mask::masked_report(json, masker_) : masker_.mask(masked_table(table, masker_)));
}

}  // namespace zero::cmd
