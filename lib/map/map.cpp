#include "map/map.hpp"

#include <malloc.h>

#include "base/encoding.hpp"
#include "map/estimate.hpp"
#include "map/mistakes.hpp"
#include "map/scheduler.hpp"
#include "map/sheet.hpp"
#include "map/state_directory.hpp"
#include "map/waiting.hpp"
#include "model/selection.hpp"
#include "net/http_client.hpp"
#include "os/file.hpp"
#include "os/stdio.hpp"
#include "run/exec.hpp"
#include "setup/known_secrets.hpp"
#include "setup/plan.hpp"
#include "workspace/resolve.hpp"

namespace zero::map {
namespace {

constexpr size_t max_named_file_size = 64 * MiB;
/// A key may be replaced or expire during a long map.
constexpr Duration time_between_selections = 1min;

/// Every run reads the file for itself, so a pipe won't do.
std::string content_of(std::string_view option, const Path& file) {
  try {
    if (std::optional<std::string> content = os::read_small_file(file, max_named_file_size)) return *content;
    throw Error(concat(file, " does not exist"));
  } catch (const Error& error) {
    throw Error(Exit::usage, concat(option, ": ", error.what()));
  }
}

setup::Plan plan_of(const setup::Options& options, const setup::Setup& setup) {
  setup::Plan plan(options);
  plan.apply_extensions(setup);
  return plan;
}

/// One `zero map`, from its command line to its last result.
class Mapping {
 public:
  Mapping(const MapOptions& map, const os::Environment& environment) : map_(map), environment_(environment) {
    check_source(map_, warn_);
  }

  void estimate_only() {
    const StateDirectory state(key(), true, environment_, warn_);
    ResultStore store(state.results_file(), warn_, {state.earlier_results_files(), state.created()});
    WaitingRuns waiting(store, setup_.directories.data);
    const auto has_result = [&](const std::string& record) {
      if (!map_.resumes) return false;
      if (store.has_done(record) && store.skip_done(record, files_named_by(record, workspace_))) return true;
      return waiting.take(record).has_value();
    };
    const Estimate all = estimate(input_, placeholders_, store, has_result, task(), options_, environment_);
    check_what_was_read(input_);
    os::print(map_.output_format == "json" ? all.as_json() : all.as_text());
  }

  void perform() {
    if (map_.output_format == "csv") sheet_.emplace(input_, schema_, warn_);
    if (input_.is_regular_file()) read_ahead();
    const StateDirectory state(key(), map_.resumes, environment_, warn_);
    const usage::SharedBudget budget(state.directory());
    open_budget(budget, state);
    ResultStore store(state.results_file(), warn_,
                      map_.resumes ? ResultStore::Past{state.earlier_results_files(), state.created()}
                                   : ResultStore::Past());
    if (map_.resumes && store.is_empty())
      warn_("this map has no earlier results, so it starts from the beginning");
    try {
      schedule(store, budget);
    } catch (const Failure& failure) {
      if (!state.is_kept() || std::string_view(failure.what()).empty() || input_.count() == 0) throw;
      throw Failure(failure.exit(), concat(masker_.mask(failure.what()), " (--resume keeps what is done)"));
    }
    check_what_was_read(input_);
    if (sheet_) os::print(sheet_->take_header());
  }

 private:
  std::string task() const { return plan_.input.prompt + prompt_file_; }
  bool fills_fields() const {
    return is_one_of(map_.input.known_format(), "csv tsv json jsonl") && contains(task(), "{");
  }

  /// A hash of the task, the model and the provider. Limits and permissions are left out, since people resume
  /// in order to raise them.
  std::string key() const {
    Strings parts{workspace_,
                  plan_.input.prompt,
                  prompt_file_,
                  schema_,
                  options_.system,
                  plan_.agent_prompt,
                  options_.verify.value_or(""),
                  options_.provider.value_or(""),
                  plan_.model.value_or(""),
                  options_.replay.value_or(""),
                  options_.session.job};
    for (const Path& image : options_.input.images)
      parts.push_back(content_of("--image", workspace_ / image));
    if (fills_fields()) parts.emplace_back("--fields");
    for (std::string& part : parts) part = sha256(part);
    return sha256_hex(join(parts, "")).substr(0, 32);
  }

  /// So that a fault anywhere in a file shows before anything is paid for.
  void read_ahead() {
    Input ahead(map_.input, warn_);
    while (const std::optional<std::string> record = ahead.await_next()) {
      placeholders_.note(*record);
      if (sheet_) sheet_->make_room_for(*record);
    }
    check_what_was_read(ahead);
  }

  void check_what_was_read(const Input& input) const {
    input.count() == 0 ? check_empty_input(map_, warn_) : placeholders_.warn_of_unknown(warn_);
  }

  std::string input_for(const std::string& record) {
    placeholders_.note(record);
    placeholders_.warn_of_unknown(warn_);
    return placeholders_.completed(record);
  }

  void open_budget(const usage::SharedBudget& budget, const StateDirectory& directory) const {
    budget.change([&](usage::SharedBudget::State& state) {
      state.caps = options_.caps;
      state.held_until = {};  // the key may be another by now
      if (map_.resumes) return;
      if (state.spent.tokens > 0 && !directory.earlier_results_files().empty())
        warn_(
            "the last run of this map was not finished; its results are kept for --resume, and this one "
            "starts over");
      state = {.caps = options_.caps};
    });
  }

  void schedule(ResultStore& store, const usage::SharedBudget& budget) {
    os::Environment environment = environment_;
    budget.name_in(environment);
    child::Workers workers({map_.jobs, environment, std::bind_front(&Mapping::run_record, this),
                            std::bind_front(&Mapping::learn_secrets, this), warn_});
    child::ExecLaunch launch{.flags = child::Flags(map_.flags).remove("timeout"), .workers = &workers};
    if (fills_fields()) launch.flags.add_switch("fields");
    const bool may_write = options_.unsafe || !options_.allow.empty() || !options_.grants.allow_run.empty() ||
                           !options_.grants.ask_run.empty() ||
                           options_.level.value_or(setup_.settings.level("autonomy")) > Level::read;
    const auto print = [this](const std::string& result) {
      os::print(sheet_ ? sheet_->row_of(result) : result);
    };
    RecordScheduler({launch, std::bind_front(&Mapping::input_for, this), options_.timeout, workspace_,
                     may_write, options_.output_schema.has_value(), input_, print, store,
                     setup_.directories.data, budget, masker_, progress_, warn_})
        .work();
  }

  size_t learn_secrets() {
    workspace::Workspace(setup::bounds_of(plan_, setup_), setup_.directories, &masker_)
        .secrets()
        .search_again();
    malloc_trim(0);  // the search was most of the heap, and each worker would inherit that
    return masker_.knowledge();
  }

  /// This runs in a worker.
  Exit run_record(const Strings& flags, const os::Environment& environment) {
    if (std::exchange(last_flags_, flags) != flags || next_selection_.passed()) {
      last_options_ = map_.parse(flags);
      selection_.reset();
      next_selection_ = os::Deadline::after(time_between_selections);
    }
    last_options_.shared = {&masker_, &connections_, &selection_};
    return run::exec(last_options_, environment);
  }

  const MapOptions& map_;
  const setup::Options& options_ = map_.options;
  const os::Environment& environment_;
  mask::Masker masker_;
  Progress progress_{environment_};
  const config::Warn warn_ = [this](const std::string& message) { progress_.warn(masker_.mask(message)); };
  const setup::Setup setup_{options_.project.value_or(options_.bounds.directory), options_.trust_project,
                            environment_, masker_, warn_};
  const setup::Plan plan_ = plan_of(options_, setup_);
  const Path workspace_ = workspace::existing_directory(options_.bounds.directory);
  const std::string prompt_file_ =
      options_.input.file ? content_of("--file", workspace_ / *options_.input.file) : "";
  const std::string schema_ =
      options_.output_schema ? content_of("--output-schema", workspace_ / *options_.output_schema) : "";
  Input input_{map_.input, warn_};
  Placeholders placeholders_{fills_fields() ? task() : "", is_one_of(map_.input.known_format(), "csv tsv")};
  std::optional<Sheet> sheet_;
  // Only workers use these.
  net::Connections connections_;
  Strings last_flags_;
  setup::Options last_options_;
  std::optional<model::Selection> selection_;
  os::Deadline next_selection_ = os::Deadline::after(0ms);
};

}  // namespace

void map_records(const MapOptions& map, const os::Environment& environment) {
  Mapping mapping(map, environment);
  map.is_dry_run ? mapping.estimate_only() : mapping.perform();
}

}  // namespace zero::map
