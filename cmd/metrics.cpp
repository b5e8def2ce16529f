#include "upkeep/metrics.hpp"

#include "command.hpp"
#include "os/atomic_file.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {
namespace {

constexpr Option metrics_options[]{
    {"output", 'o', "FILE", "replace FILE at once, so that no reader sees half of it"}};

Exit print_metrics(const Arguments& arguments, const os::Environment& environment) {
  mask::Masker masker;
  const setup::Setup setup("/", false, environment, masker, [&](const std::string& message) {
    os::print_note("zero: " + masker.mask(message));
  });
  const std::string text = upkeep::metrics_text(setup);
  arguments.has("output") ? os::write_public_file(arguments.paths("output").front(), text) : os::print(text);
  return Exit::done;
}

}  // namespace

extern const Command metrics_command{
    .name = "metrics",
    .summary = "print jobs, spend and approvals for Prometheus",
    .syntax =
        {.usage = "metrics [-o FILE]",
         .description =
             R"(Prints Prometheus text for the node exporter's textfile collector: each job's runs, last success and
duration, the spend and the tokens by job, the caps, the approvals that wait, and the scheduler's last tick.)",
         .options = metrics_options,
         .examples = "zero metrics -o /var/lib/prometheus/node-exporter/zero.prom"},
    .run = print_metrics,
};

}  // namespace zero::cmd
