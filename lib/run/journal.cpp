#include "run/journal.hpp"

#include <algorithm>
#include <cerrno>
#include "base/utf8.hpp"
#include "config/policy.hpp"
#include "workspace/resolve.hpp"

namespace zero::run {
namespace {

using Start = setup::SessionOptions::Start;

constexpr size_t max_title_cells = 80;

/// A read-only home is a supported way to run, but a full or failing disk is a fault.
std::optional<std::string> reason_to_do_without(const std::function<void()>& open) {
  try {
    open();
    return std::nullopt;
  } catch (const SystemError& error) {
    if (error.number() != ENOSPC && error.number() != EDQUOT && error.number() != EIO) return error.what();
    throw Error(concat("the run cannot be recorded, so it does not start: ", error.what()));
  }
}

std::vector<usage::SharedCap> shared_caps(const setup::Options& options, const config::Settings& settings,
                                          const std::string& job) {
  std::vector<usage::SharedCap> caps = usage::configured_caps(settings);
  if (options.daily_budget) caps.push_back({"--budget-daily", *options.daily_budget, false, job});
  return caps;
}

}  // namespace

Journal::Journal(const setup::Options& options, Path data_directory)
    : session_(options.session),
      data_directory_(std::move(data_directory)),
      directory_(options.bounds.directory),
      stays_in_directory_(!options.names_directory),
      named_project_(options.project) {
  // A specialist may be given the path of its caller's input.
  if (!session_.calling_session.empty() && !data_directory_.empty())
    earlier_inputs_ =
        session::kept_inputs(session::Store(data_directory_).directory_of(session_.calling_session));
  if (session_.start == Start::anew) return;
  const session::Store store(data_directory_);
  const std::string id = session_.earlier.empty()
                             ? store.latest_in(workspace::existing_directory(options.bounds.directory))
                             : store.resolve(session_.earlier);
  const session::RecordSource read = [&](const session::RecordHandler& take) {
    earlier_ = session::read_history(store.directory_of(id), session::Compactions::applied, take);
  };
  earlier_summary_ =
      session_.start == Start::resumed ? log_.emplace(store, id, read).summary() : store.summarise(id, read);
  std::ranges::move(session::kept_inputs(store.directory_of(id)), std::back_inserter(earlier_inputs_));
  stays_in_directory_ |= session_.earlier.empty();
  if (!stays_in_directory_ || earlier_summary_.cwd.empty()) return;
  directory_ = earlier_summary_.cwd;
  if (std::error_code absent; !std::filesystem::is_directory(directory_, absent))
    throw Error(Exit::usage,
                concat("the session's directory ", directory_, " is gone; name another with -C"));
}

void Journal::complete(setup::Plan& plan) const {
  if (named_project_ || directory_ != plan.bounds.directory) plan.move_to(directory_);
  plan.had_untrusted_input = !earlier_label("untrustedInput").empty() ||
                             std::ranges::any_of(earlier_inputs_, &session::KeptInput::is_untrusted);
  if (session_.start == Start::anew) return;
  plan.needs_prompt = earlier_.messages.empty();
  // Otherwise a plan that nobody has approved would be carried out. In a chat the person is there to watch.
  if (!earlier_label("draftsSpec").empty() && plan.mode == setup::Mode::work && !plan.input.interactive)
    plan.mode = setup::Mode::spec;
  if (plan.system.empty()) plan.system = earlier_label("systemFlag");
  if (plan.agent.empty()) plan.agent = earlier_label("agentName");
  if (plan.job.empty()) plan.job = earlier_summary_.job;
  if (plan.model || plan.provider) return;
  if (const std::string model = earlier_label("modelFlag"); !model.empty()) plan.model = model;
  if (const std::string provider = earlier_label("providerFlag"); !provider.empty()) plan.provider = provider;
}

std::optional<Path> Journal::project() const {
  if (named_project_) return named_project_;
  std::error_code absent;
  const Path project = earlier_summary_.project;
  return stays_in_directory_ && std::filesystem::is_directory(project, absent) ? std::optional(project)
                                                                               : std::nullopt;
}

std::optional<std::string> Journal::open(const setup::Plan& plan, const setup::Setup& setup,
                                         const ChosenModel& model) {
  std::optional<std::string> lacking;
  if (session_.recorded && !log_) {
    if (session_.start == Start::forked || !session_.id.empty()) {
      open_log();
    } else {
      lacking = data_directory_.empty() ? "HOME is not set" : reason_to_do_without([this] { open_log(); });
    }
  }
  std::optional<std::string> unaccounted;
  if (!plan.options.replay) unaccounted = open_account(plan, setup, model);
  if (lacking) return "this run is not recorded: " + *lacking;
  return unaccounted ? std::optional("this run's spend is not recorded: " + *unaccounted) : std::nullopt;
}

void Journal::open_log() {
  const session::Store store(data_directory_);
  session::Log& log = log_.emplace(store, session_.id.empty() ? session::new_id() : session_.id);
  // A session that was killed before its task was recorded may start over.
  if (log.summary().events > 0 && !session::read_history(log.directory()).messages.empty()) {
    log_.reset();
    throw Error(Exit::usage,
                concat("the session ", session_.id, " exists already; go on with it by --resume"));
  }
  if (session_.start != Start::forked) return;
  const Path parent = store.directory_of(earlier_summary_.id);
  session::copy_inputs(parent, log.directory());
  session::copy_conversation(parent, earlier_.last_sequence, log);
}

/// Gives the reason if the run must go on without one.
std::optional<std::string> Journal::open_account(const setup::Plan& plan, const setup::Setup& setup,
                                                 const ChosenModel& model) {
  const std::vector<usage::SharedCap> caps = shared_caps(plan.options, setup.settings, plan.job);
  const auto open = [&] {
    account_.emplace(usage::Ledger(data_directory_),
                     usage::Payer{log_ ? log_->id() : "", setup.directory, plan.job, model.provider}, caps,
                     setup.warn);
  };
  if (caps.empty()) return data_directory_.empty() ? "HOME is not set" : reason_to_do_without(open);
  if (!model.unpriced.empty()) {
    throw Error(Exit::setup, config::lack_of_price(caps[0].name, model.unpriced, setup.settings));
  }
  try {
    open();
  } catch (const SystemError& error) {
    throw Error(Exit::setup, concat(caps[0].name, " cannot be held without the ledger: ", error.what()));
  }
  account_->also_charge_policy(caps);
  return std::nullopt;
}

session::Labels Journal::labels(const setup::Plan& plan, const UserMessage& task) const {
  std::string title = session_.title;
  if (title.empty() && log_->summary().title.empty()) {
    title = task.text.empty() ? earlier_summary_.title
                              : utf8::one_line(utf8::head(task.text, KiB), max_title_cells);
  }
  return {{"title", title},
          {"job", plan.job},
          {"tag", session_.tag},
          {"kind", session_.calling_session.empty() ? "" : "child"},
          {"parentSessionId", session_.calling_session},
          {"callingToolUseId", session_.calling_call},
          {"modelFlag", plan.model.value_or("")},
          {"providerFlag", plan.provider.value_or("")},
          {"agentName", plan.agent},
          {"untrustedInput", plan.input.untrusted || plan.had_untrusted_input ? "yes" : ""},
          {"draftsSpec", plan.mode == setup::Mode::spec ? "yes" : ""},
          {"systemFlag", plan.system}};
}

std::string Journal::earlier_label(const std::string& name) const {
  const auto found = earlier_.last_start.find(name);
  return found == earlier_.last_start.end() ? "" : found->second;
}

}  // namespace zero::run
