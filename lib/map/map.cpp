#include "map/map.hpp"

#include <unistd.h>

#include "base/encoding.hpp"
#include "map/scheduler.hpp"
#include "map/state_directory.hpp"
#include "os/file.hpp"
#include "os/stdio.hpp"
#include "setup/known_secrets.hpp"
#include "setup/plan.hpp"
#include "workspace/resolve.hpp"

namespace zero::map {
namespace {

constexpr size_t max_named_file_size = 64 * MiB;

/// Every run reads the file for itself, so a pipe won't do.
std::string content_of(std::string_view option, const Path& file) {
  try {
    if (std::optional<std::string> content = os::read_small_file(file, max_named_file_size)) return *content;
    throw Error(concat(file, " does not exist"));
  } catch (const Error& error) {
    throw Error(Exit::usage, concat(option, ": ", error.what()));
  }
}

/// A hash of the task, the model and the provider. Limits and permissions are left out, since people resume
/// in order to raise them.
std::string key_of(const setup::Options& options, const setup::Setup& setup, const Path& workspace) {
  setup::Plan plan(options);
  plan.apply_extensions(setup);
  Strings parts{
      workspace,
      plan.input.prompt,
      options.input.file ? content_of("--file", workspace / *options.input.file) : "",
      options.output_schema ? content_of("--output-schema", workspace / *options.output_schema) : "",
      options.system,
      plan.agent_prompt,
      options.verify.value_or(""),
      options.provider.value_or(""),
      plan.model.value_or(""),
      options.replay.value_or(""),
      options.session.job};
  for (const Path& image : options.input.images) parts.push_back(content_of("--image", workspace / image));
  for (std::string& part : parts) part = sha256(part);
  return sha256_hex(join(parts, "")).substr(0, 32);
}

}  // namespace

void map_records(const MapOptions& map, const os::Environment& environment) {
  if (os::is_terminal(STDIN_FILENO))
    throw Error(Exit::usage, "the records come on stdin, as in: ls *.md | zero map \"sum up this file\"");
  mask::Masker masker;
  Progress progress(environment);
  const config::Warn warn = [&](const std::string& message) { progress.warn(masker.mask(message)); };
  const setup::Options& options = map.options;
  const setup::Setup setup(options.project.value_or(options.bounds.directory), options.trust_project,
                           environment, masker, warn);
  setup::learn_secret_files(setup, options.bounds);

  const Path workspace = workspace::existing_directory(options.bounds.directory);
  const StateDirectory state_directory(key_of(options, setup, workspace), map.resumes, environment, warn);
  const usage::SharedBudget budget(state_directory.directory());
  budget.change([&](usage::SharedBudget::State& state) {
    state.caps = options.caps;
    state.held_until = {};  // the key may be another by now
    if (map.resumes) return;
    if (state.spent.tokens > 0 && !state_directory.earlier_results_files().empty())
      warn(
          "the last run of this map was not finished; its results are kept for --resume, and this one starts "
          "over");
    state = {.caps = options.caps};
  });
  ResultStore store(
      state_directory.results_file(), warn,
      map.resumes ? ResultStore::Past{state_directory.earlier_results_files(), state_directory.created()}
                  : ResultStore::Past());
  if (map.resumes && store.is_empty())
    warn("this map has no earlier results, so it starts from the beginning");
  const bool may_write = options.unsafe || !options.allow.empty() ||
                         options.level.value_or(setup.settings.level("autonomy")) > Level::read;
  child::ExecLaunch launch{child::Flags(map.flags).remove("timeout"), environment};
  budget.name_in(launch.environment);

  try {
    RecordScheduler({launch, options.timeout, workspace, may_write, map.jobs,
                     options.output_schema.has_value(), store, budget, masker, progress, warn})
        .work();
  } catch (const Failure& failure) {
    if (!state_directory.is_kept() || std::string_view(failure.what()).empty()) throw;
    throw Failure(failure.exit(), concat(masker.mask(failure.what()), " (--resume keeps what is done)"));
  }
}

}  // namespace zero::map
