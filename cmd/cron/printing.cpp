#include "printing.hpp"

#include <nlohmann/json.hpp>

#include "mask/json_strings.hpp"
#include "os/stdio.hpp"
#include "setup/known_secrets.hpp"

namespace zero::cmd::cron_verbs {

Printer::Printer(const Arguments& arguments, const os::Environment& environment)
    : as_json_(arguments.has("json")) {
  setup::learn_environment(masker_, environment);
}

void Printer::print(Json json, std::string_view text) const {
  os::print(as_json_ ? mask::masked_report(std::move(json), masker_) : masker_.mask(text));
}

void print_warning(const std::string& message) {
  os::print_note("zero: " + message);
}

std::string next_run_of(const cron::Job& job, const os::Environment& environment) {
  return job.next ? job.zone(environment).rfc3339(*job.next) : "none";
}

Json job_and_state(const cron::JobStore& store, const cron::Job& job) {
  Json object = cron::job_json(job);
  object["running"] = job.claim && store.is_running(job.id);
  return object;
}

}  // namespace zero::cmd::cron_verbs
