#include "output/reporter.hpp"

#include <nlohmann/json.hpp>

#include "base/columns.hpp"
#include "os/stdio.hpp"

namespace zero::output {

Reporter::Reporter(const setup::Options& options, const os::Environment& environment)
    : masker(options.shared.secrets),
      warn([this](const std::string& message) {
        // No event may follow the end, since the log is closed by then.
        has_ended_ ? os::print_note("zero: " + masker.mask(message)) : events.emit(event::Warning{message});
      }),
      console_(options, environment) {
  events.add(console_);
  if (options.output != setup::OutputFormat::text) events.add(json.emplace(options.output));
  if (!json && !console_.streams()) events.drop_deltas();
}

Exit Reporter::list_tools(const std::vector<ToolSpec>& tools) {
  std::vector<Strings> rows;
  Json list = Json::array();
  for (const ToolSpec& tool : tools) {
    rows.push_back({tool.name, std::string(name_of(tool.effect)), tool.description});
    list.push_back({{"name", tool.name},
                    {"description", tool.description},
                    {"sideEffect", name_of(tool.effect)},
                    {"permission", "allow"}});
  }
  if (json && !json->is_stream()) {
    json->print("tools", {{"tools", list}});
    return Exit::done;
  }
  json ? json->print("final", {{"text", format_table(rows)}, {"tools", list}})
       : os::print(format_table(rows));
  return end({Exit::done});
}

Exit Reporter::end(const event::RunEnded& end) {
  has_ended_ = true;
  events.emit(end);
  return end.exit;
}

}  // namespace zero::output
