#include "cron/job_agent.hpp"

#include "child/retry.hpp"
#include "config/directories.hpp"
#include "os/atomic_file.hpp"
#include "os/temp_directory.hpp"
#include "protocol/tool.hpp"

namespace zero::cron {
namespace {

child::Flags flags_for_new_run(const Job& job, const AgentTask& task, const Path& temp) {
  child::Flags flags = flags_of(job.spec);
  flags.set("job", job.label()).set("session-title", "cron:" + job.id);
  flags.set("timeout", job.spec.timeout).add_switch("allow-silence");
  if (task.is_untrusted) flags.add_switch("untrusted-input");
  // The prompt goes in a file, since arguments show in process listings.
  os::write_private_file(temp / "prompt", job.spec.prompt);
  return job.spec.prompt.empty() ? flags : flags.set("file", temp / "prompt");
}

}  // namespace

AgentResult run_agent(const Job& job, const AgentTask& task, const os::Environment& environment,
                      RunRecord& record, const child::EventHandler& on_event) {
  // Its files are beside the sessions, since a job may be there to explain why /tmp is full.
  os::Environment beside_sessions;
  beside_sessions.set("TMPDIR", config::Directories(environment).data);
  os::TempDirectory temp(beside_sessions);
  child::Flags flags = task.resumed ? *task.resumed : flags_for_new_run(job, task, temp.path());
  const Path memory_file = temp.path() / "memory.json";
  flags.remove("remember");
  if (task.memory) {
    task.memory->write(memory_file);
    flags.set("remember", memory_file);
  }
  const child::RetryPolicy policy{
      .attempts = job.spec.retries + 1,
      .backoff = {job.spec.retry_delay},
      .before_attempt = [&](child::ExecLaunch&) { return ++record.attempts > 0; }};
  child::RunSummary total;
  bool has_called = false;
  bool fell_silent = false;
  child::run_with_retries({flags, environment, job.spec.directory, task.input}, policy, total,
                          [&](const child::Event& event) {
                            record.session = total.session_id;
                            record.tokens = total.tokens.total();
                            record.cost = total.cost;
                            has_called |= std::holds_alternative<ToolCall>(event);
                            if (const auto* result = std::get_if<ToolResult>(&event))
                              fell_silent |= result->name == silence_tool_name && !result->failed;
                            on_event(event);
                          });
  return {total, has_called || !total.answer.empty(), fell_silent && total.answer.empty(),
          task.memory ? std::optional(attach::Memory::read(memory_file)) : std::nullopt};
}

}  // namespace zero::cron
