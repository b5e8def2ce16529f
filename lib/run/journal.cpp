#include "run/journal.hpp"

#include <algorithm>
#include <cerrno>
#include "base/utf8.hpp"
#include "workspace/resolve.hpp"

namespace zero::run {
namespace {

using Start = SessionOptions::Start;

constexpr size_t max_title_cells = 80;

/// A home that can't be written is a way to run. A disk that is full or failing is a fault.
std::optional<std::string> reason_to_do_without(const std::function<void()>& open) {
  try {
    open();
    return std::nullopt;
  } catch (const SystemError& error) {
    if (error.number() != ENOSPC && error.number() != EDQUOT && error.number() != EIO) return error.what();
    throw Error(concat("the run cannot be recorded, so it does not start: ", error.what()));
  }
}

std::vector<usage::SharedCap> shared_caps(const Options& options, const config::Settings& settings,
                                          const std::string& job) {
  std::vector<usage::SharedCap> caps = usage::configured_caps(settings);
  if (options.daily_budget) caps.push_back({"--budget-daily", *options.daily_budget, false, job});
  return caps;
}

}  // namespace

Journal::Journal(const Options& options, Path data_folder)
    : wishes_(options.session),
      data_folder_(std::move(data_folder)),
      stays_in_folder_(!options.names_folder),
      named_project_(options.project) {
  // A specialist may be given the path of its caller's input.
  if (!wishes_.calling_session.empty() && !data_folder_.empty())
    earlier_inputs_ = session::kept_inputs(session::Store(data_folder_).folder_of(wishes_.calling_session));
  if (wishes_.start == Start::anew) return;
  const session::Store store(data_folder_);
  const std::string id = wishes_.earlier.empty()
                             ? store.latest_in(workspace::existing_folder(options.bounds.folder))
                             : store.resolve(wishes_.earlier);
  earlier_summary_ =
      wishes_.start == Start::resumed ? log_.emplace(store, id).summary() : store.summarise(id);
  earlier_ = session::read_history(store.folder_of(id));
  std::ranges::move(session::kept_inputs(store.folder_of(id)), std::back_inserter(earlier_inputs_));
  stays_in_folder_ |= wishes_.earlier.empty();
  if (wishes_.job.empty()) wishes_.job = earlier_summary_.job;
}

Options Journal::completed(Options options) const {
  if (named_project_) options = with_paths_anchored(std::move(options));
  options.input.was_untrusted = !earlier_label("untrustedInput").empty() ||
                                std::ranges::any_of(earlier_inputs_, &session::KeptInput::is_untrusted);
  if (wishes_.start == Start::anew) return options;
  options.input.may_be_empty = !earlier_.messages.empty();
  if (const Path folder = earlier_summary_.cwd; stays_in_folder_ && !folder.empty()) {
    if (std::error_code absent; !std::filesystem::is_directory(folder, absent)) {
      throw Error(Exit::usage, concat("the session's folder ", folder, " is gone; name another with -C"));
    }
    options = with_paths_anchored(std::move(options));
    options.bounds.folder = folder;
  }
  if (options.system.empty()) options.system = earlier_label("systemFlag");
  if (options.agent.name.empty()) options.agent.name = earlier_label("agentName");
  options.session.job = wishes_.job;
  if (options.model || options.provider) return options;
  if (const std::string model = earlier_label("modelFlag"); !model.empty()) options.model = model;
  if (const std::string provider = earlier_label("providerFlag"); !provider.empty())
    options.provider = provider;
  return options;
}

std::optional<Path> Journal::project() const {
  if (named_project_) return named_project_;
  std::error_code absent;
  const Path project = earlier_summary_.project;
  return stays_in_folder_ && std::filesystem::is_directory(project, absent) ? std::optional(project)
                                                                            : std::nullopt;
}

std::optional<std::string> Journal::open(const Options& options, const Setup& setup,
                                         const ChosenModel& model) {
  std::optional<std::string> lacking;
  if (wishes_.recorded && !log_) {
    if (wishes_.start == Start::forked || !wishes_.id.empty()) {
      open_log();
    } else {
      lacking = data_folder_.empty() ? "HOME is not set" : reason_to_do_without([this] { open_log(); });
    }
  }
  std::optional<std::string> unaccounted;
  if (!options.replay) unaccounted = open_account(options, setup, model);
  if (lacking) return "this run is not recorded: " + *lacking;
  return unaccounted ? std::optional("this run's spend is not recorded: " + *unaccounted) : std::nullopt;
}

void Journal::open_log() {
  const session::Store store(data_folder_);
  session::Log& log = log_.emplace(store, wishes_.id.empty() ? session::new_id() : wishes_.id);
  // One that was killed before its task was recorded may start over.
  if (log.summary().events > 0 && !session::read_history(log.folder()).messages.empty()) {
    log_.reset();
    throw Error(Exit::usage,
                concat("the session ", wishes_.id, " exists already; go on with it by --resume"));
  }
  if (wishes_.start != Start::forked) return;
  const Path parent = store.folder_of(earlier_summary_.id);
  session::copy_inputs(parent, log.folder());
  session::copy_conversation(parent, earlier_.last_sequence, log);
}

/// Gives the reason if the run must go on without one.
std::optional<std::string> Journal::open_account(const Options& options, const Setup& setup,
                                                 const ChosenModel& model) {
  const std::vector<usage::SharedCap> caps = shared_caps(options, setup.settings, wishes_.job);
  const auto open = [&] {
    account_.emplace(usage::Ledger(data_folder_),
                     usage::Payer{log_ ? log_->id() : "", setup.folder, wishes_.job, model.provider},
                     model.info.id, model.info.price, caps, setup.warn);
  };
  if (caps.empty()) return data_folder_.empty() ? "HOME is not set" : reason_to_do_without(open);
  if (!model.info.price) {
    throw Error(Exit::setup, concat(caps[0].name, " needs a price, and that of ", model.info.id,
                                    " is unknown; give it one under \"models\" in the config"));
  }
  try {
    open();
  } catch (const SystemError& error) {
    throw Error(Exit::setup, concat(caps[0].name, " cannot be held without the ledger: ", error.what()));
  }
  return std::nullopt;
}

session::Labels Journal::labels(const Options& options, const UserMessage& task) const {
  std::string title = wishes_.title;
  if (title.empty() && log_->summary().title.empty()) {
    title = task.text.empty() ? earlier_summary_.title
                              : utf8::one_line(utf8::head(task.text, KiB), max_title_cells);
  }
  return {{"title", title},
          {"job", wishes_.job},
          {"tag", wishes_.tag},
          {"kind", wishes_.calling_session.empty() ? "" : "child"},
          {"parentSessionId", wishes_.calling_session},
          {"callingToolUseId", wishes_.calling_call},
          {"modelFlag", options.model.value_or("")},
          {"providerFlag", options.provider.value_or("")},
          {"agentName", options.agent.name},
          {"untrustedInput", options.input.untrusted || options.input.was_untrusted ? "yes" : ""},
          {"systemFlag", options.system}};
}

std::string Journal::earlier_label(const std::string& name) const {
  const auto found = earlier_.last_start.find(name);
  return found == earlier_.last_start.end() ? "" : found->second;
}

}  // namespace zero::run
