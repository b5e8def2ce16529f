#include "checks.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/columns.hpp"
#include "base/enum_names.hpp"
#include "base/json.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {

using service::CheckResult;

Exit exit_for(const service::Checks& checks) {
  const auto any = [&](CheckResult::Result result) {
    return std::ranges::count(checks, result, &CheckResult::result) > 0;
  };
  return any(CheckResult::Result::fail)     ? Exit::failure
         : any(CheckResult::Result::unsure) ? Exit::try_later
                                            : Exit::done;
}

Exit print_checks(const service::Checks& checks, bool as_json, const mask::Masker& masker) {
  constexpr EnumNames<CheckResult::Result, 4> results{{"PASS", "NOTE", "UNSURE", "FAIL"}};
  Json list = Json::array();
  std::vector<Strings> table;
  for (const CheckResult& check : checks) {
    const std::string result(results.of(check.result));
    const std::string detail = masker.mask(check.detail);
    const std::string fix = masker.mask(check.fix);
    list.push_back({{"name", check.name},
                    {"result", lowercase(result)},
                    {"detail", detail},
                    {"fix", fix.empty() ? Json() : Json(fix)}});
    table.push_back({result, check.name, detail});
    if (!fix.empty()) table.push_back({"", "", "fix: " + fix});
  }
  const Exit exit = exit_for(checks);
  os::print(as_json ? json::pretty({{"ok", exit == Exit::done}, {"checks", list}}) + '\n'
                    : format_table(table));
  return exit;
}

}  // namespace zero::cmd
