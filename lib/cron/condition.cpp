#include "cron/condition.hpp"

#include "base/utf8.hpp"
#include "cron/traced_script.hpp"

namespace zero::cron {

ConditionResult run_condition(Surroundings& surroundings, const std::string& script, const Record& record) {
  constexpr size_t shown_command_size = 100;
  const TracedScript traced(script);
  // Our parser reads bash. Where this host's shell reads the script otherwise, it runs without the tracing.
  const bool can_trace = surroundings.syntax_error("--if", traced.text(), record).empty();
  if (const std::string error = can_trace ? "" : surroundings.syntax_error("--if", script, record);
      !error.empty())
    throw Error(error);

  CommandResult result = surroundings.run("--if", can_trace ? traced.text() : script, "", record);
  if (!result.status || result.status == 126 || result.status == 127) throw Error(result.complaint);
  const std::optional<TracedScript::Fault> fault = traced.take_fault(result.unmasked_output);
  ConditionResult answer{result.status == 0, surroundings.mask(result.unmasked_output), result.complaint};
  // A script that sends its errors to /dev/null expects them.
  if (!fault || (!fault->is_missing && result.last_error.empty())) return answer;

  answer.note = concat("--if: '", utf8::one_line(surroundings.mask(fault->command), shown_command_size),
                       "' exited ", fault->status, result.last_error.empty() ? "" : ": ", result.last_error);
  // A command that fails may be the very news, as in `make test | tail`.
  const bool has_news = answer.holds && !(fault->feeds_filter && trim(answer.output).empty());
  if (fault->is_missing || !has_news) throw Error(answer.note);
  return answer;
}

}  // namespace zero::cron
