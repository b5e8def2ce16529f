#include "printing.hpp"

#include <nlohmann/json.hpp>

#include "os/stdio.hpp"
#include "run/known_secrets.hpp"

namespace zero::cmd::cron_verbs {
namespace {

/// A value at a time: in the text of JSON, a secret may end in an escape that must stay whole.
void mask_strings(Json& value, const mask::Masker& masker) {
  if (value.is_string()) value = masker.mask(value.get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (Json& inner : value) mask_strings(inner, masker);
}

}  // namespace

Printer::Printer(const Arguments& arguments, const os::Environment& environment)
    : as_json_(arguments.has("json")) {
  run::learn_environment(masker_, environment);
}

void Printer::print(Json json, std::string_view text) const {
  if (!as_json_) return os::print(masker_.mask(text));
  mask_strings(json, masker_);
  os::print(json::pretty(json) + '\n');
}

void print_warning(const std::string& message) {
  os::print_note("zero: " + message);
}

std::string next_run_of(const cron::Job& job, const os::Environment& environment) {
  return job.next ? job.zone(environment).rfc3339(*job.next) : "none";
}

Json job_and_state(const cron::Store& store, const cron::Job& job) {
  Json object = cron::job_json(job);
  object["running"] = job.claim && store.is_running(job.id);
  return object;
}

}  // namespace zero::cmd::cron_verbs
