#include <algorithm>
#include <list>

#include "attach/attachment.hpp"
#include "attach/delegation.hpp"
#include "base/utf8.hpp"
#include "hooks/dispatcher.hpp"
#include "os/signals.hpp"
#include "protocol/event_json.hpp"
#include "session/log.hpp"
#include "session/store.hpp"
#include "tools/spool.hpp"

namespace zero::attach {
namespace {

constexpr int64_t max_specialist_depth = 3;
constexpr int64_t max_specialists_at_once = 4;
constexpr size_t max_specialists_in_all = 100;
constexpr Duration usual_task_wait = 10min;
constexpr size_t most_specialists_named = 30;
constexpr size_t max_task_title_cells = 80;

class SpecialistsAttachment : public Attachment {
 public:
  explicit SpecialistsAttachment(const RunContext& run) : run_(run), extensions_(run.plan.extensions) {
    run.context.specialists_run = [this] {
      return std::ranges::any_of(tasks_, [](const Task& task) { return !task.work.has_ended(); });
    };
  }

  std::vector<Tool> tools() override {
    if (run_.plan.options.session.depth >= max_specialist_depth) return {};
    return {
        {{"Task", task_description(),
          R"({"properties": {"prompt": {"type": "string"}, "name": {"type": "string"}, "description": {"type": "string"},
              "resume": {"type": "string"}, "run_in_background": {"type": "boolean"}}, "required": ["prompt"]})",
          SideEffect::shell, true},
         [this](const Json& arguments) {
           if (run_.context.before_command) run_.context.before_command();
           return start(arguments);
         }},
        {{"TaskOutput",
          "Get the answer of a background Task. Unless block is false, it waits up to timeout milliseconds "
          "(default 10 minutes).",
          R"({"properties": {"task_id": {"type": "string"}, "block": {"type": "boolean"},
              "timeout": {"type": "integer", "minimum": 0, "maximum": 1200000}}, "required": ["task_id"]})",
          SideEffect::read, true},
         [this](const Json& arguments) { return output(arguments); }},
        {{"TaskStop", "End a background Task.",
          R"({"properties": {"task_id": {"type": "string"}}, "required": ["task_id"]})", SideEffect::none,
          true},
         [this](const Json& arguments) { return stop(arguments); }}};
  }

  /// A child's rules are its parent's, which may be about tools that only the parent has.
  bool may_lack_tool(const std::string& /*pattern*/) const override { return run_.plan.is_delegate(); }

  void learn_tools(const std::vector<ToolSpec>& available) override {
    is_offered_ = std::ranges::find(available, "Task", &ToolSpec::name) != available.end();
  }

  std::string briefing() const override {
    Strings names;
    for (const extension::Item& one : extensions_.specialists) {
      if (one.is_usable() && names.size() < most_specialists_named) names.push_back(one.name);
    }
    return is_offered_ ? concat("\nSpecialists that Task can name: ", join(names, ", "), ".") : "";
  }

  void learn_budget(usage::Budget& budget) override { budget_ = &budget; }

  void emit(const Event& event) override {
    if (const auto* started = std::get_if<event::RunStarted>(&event)) {
      caller_ = {started->session_id, started->provider, started->model};
    } else if (std::holds_alternative<event::RunEnded>(event) && !tasks_.empty()) {
      has_ended_ = true;
      const os::TimeLimitPause pause;
      for (Task& task : tasks_) task.work.finish();
      for (Task& task : tasks_) conclude(task);
    }
  }

  void before_call(const std::string& id, const ToolSpec& /*tool*/, Json& /*arguments*/) override {
    call_id_ = id;
    for (Task& task : tasks_) {
      if (task.work.has_ended()) conclude(task);
    }
  }

  /// An answer is not accepted while a specialist still runs, or while the model has not seen one's failure.
  std::optional<std::string> objection_to(std::string_view /*answer*/) override {
    Strings open;
    for (const Task& task : tasks_) {
      if (!task.is_collected) open.push_back(task.work.assignment().id);
    }
    if (open.empty()) return std::nullopt;
    return concat("use TaskOutput or TaskStop on each background task: ", join(open, ", "));
  }

 private:
  struct Task {
    Task(SpecialistTask assignment, const Caller& caller, const RunContext& run,
         std::shared_ptr<usage::Loan> loan)
        : work(std::move(assignment), caller, run, std::move(loan)) {}

    Delegation work;
    bool is_concluded = false;
    bool is_collected = false;  ///< the model knows how it ended
    std::string remarks;        ///< of the specialistStop hooks
  };

  std::string task_description() const {
    std::string text =
        "Hand work to a specialist: an agent that sees only the prompt, and has at most the same "
        "permissions. With run_in_background, up to 4 run at once, and TaskOutput gives their answers. "
        "resume takes the id of an earlier task, to go on with it. description is a title. name is one of "
        "these (default worker):";
    for (const extension::Item& one : extensions_.specialists) {
      if (!one.is_usable()) continue;
      text += concat("\n- ", one.name, one.source == extension::ItemSource::project ? " (the project's)" : "",
                     ": ", utf8::one_line(one.description, 300));
    }
    return text;
  }

  ToolOutput start(const Json& arguments) {
    if (run_.plan.options.replay) throw Error("a replay has no model for a specialist");
    if (tasks_.size() == max_specialists_in_all)
      throw Error(concat("a run can start at most ", max_specialists_in_all, " tasks"));
    const int64_t running = std::ranges::count(tasks_, false, &Task::is_concluded);
    if (running == max_specialists_at_once)
      throw Error(concat(running, " tasks are running, which is the limit; wait for one with TaskOutput"));
    SpecialistTask assignment = assignment_in(arguments);
    // Background specialists get equal shares, with one reserved for each that may still start and one for
    // this run.
    std::shared_ptr<usage::Loan> loan = assignment.in_background
                                            ? budget_->lend(1, max_specialists_at_once - running + 1)
                                            : budget_->lend(3, 4);
    if (run_.hooks)
      assignment.prompt += feedback_of(run_.hooks->specialist_start(news_of(assignment), assignment.prompt));
    Task& task = tasks_.emplace_back(std::move(assignment), caller_, run_, std::move(loan));
    if (task.work.assignment().in_background) return {"Started task_id " + task.work.assignment().id};
    try {
      task.work.await_end(os::Deadline::never());  // it has our own time limit
    } catch (const Stop&) {
      task.work.finish();
      task.is_collected = true;
      throw;
    }
    return collect(task);
  }

  SpecialistTask assignment_in(const Json& arguments) {
    const std::string& earlier = json::text(arguments, "resume");
    std::string name = earlier.empty() ? json::text(arguments, "name") : specialist_of(earlier);
    if (trim(json::text(arguments, "prompt")).empty()) throw Error("give a prompt");
    if (const std::string& given = json::text(arguments, "name"); !given.empty() && given != name)
      throw Error(concat("that task is one of ", name, "; leave out name"));
    return {
        .id = earlier.empty() ? session::new_id() : earlier,
        .specialist = extension::resolve_specialist(extensions_.specialists, name.empty() ? "worker" : name,
                                                    extensions_.plugins, run_.setup.warn),
        .prompt = json::text(arguments, "prompt"),
        .title = utf8::one_line(run_.setup.masker.mask(json::text(arguments, "description")),
                                max_task_title_cells),
        .call_id = call_id_,
        .resumes = !earlier.empty(),
        .in_background = json::flag(arguments, "run_in_background")};
  }

  /// Only a child of this session may be resumed, since other sessions may hold what this run must not read.
  std::string specialist_of(const std::string& id) const {
    const Error unknown(concat("this session has no recorded task '", id, "'"));
    if (caller_.session_id.empty() || !session::is_valid_id(id)) throw Error(unknown);
    const session::Store store(run_.setup.directories.data);
    if (!std::filesystem::exists(store.directory_of(id))) throw Error(unknown);
    const session::Summary summary = store.summarise(id);
    if (summary.kind != "child" || summary.parent != caller_.session_id) throw Error(unknown);
    if (store.is_running(id)) throw Error("that task is still running");
    return summary.tag;
  }

  Task& task_in(const Json& arguments) {
    const std::string& id = json::text(arguments, "task_id");
    const auto has_id = [&](const Task& task) { return task.work.assignment().id == id; };
    const auto latest = std::find_if(tasks_.rbegin(), tasks_.rend(), has_id);
    if (latest == tasks_.rend())
      throw Error(
          concat("this run has no task '", id, "'; one of an earlier run has ended, and Task can resume it"));
    for (Task& task : tasks_) task.is_collected |= has_id(task) && &task != &*latest;
    return *latest;
  }

  ToolOutput output(const Json& arguments) {
    Task& task = task_in(arguments);
    const bool blocks = json::dump(json::member(arguments, "block")) != "false";
    const Duration timeout(blocks ? json::count(arguments, "timeout", usual_task_wait.count()) : 0);
    if (task.is_concluded || task.work.await_end(os::Deadline::after(timeout))) return collect(task);
    return {concat("Still running after ", task.work.progress(), ".")};
  }

  ToolOutput stop(const Json& arguments) {
    Task& task = task_in(arguments);
    if (task.is_concluded) return collect(task);
    task.is_collected = true;
    conclude(task);
    return {concat("Stopped after ", task.work.progress(), ".", task.remarks)};
  }

  /// A permission that the child lacked is one that this run lacks, so the child's obstacles count here too.
  ToolOutput collect(Task& task) {
    conclude(task);
    const child::RunSummary& summary = task.work.summary();
    const SpecialistTask& assignment = task.work.assignment();
    const std::string who = concat(assignment.specialist.name, ", task_id ", assignment.id);
    task.is_collected = true;
    const bool failed = summary.exit != Exit::done;
    ToolOutput output = tools::output_within_bounds(run_.context, summary.answer);
    output.text += concat(summary.answer.empty() ? "[" : "\n\n[", who, ": ", status_name(summary.exit),
                          failed ? ": " : "", summary.reason, "]", task.remarks);
    output.failed = failed;
    output.obstacles = summary.obstacles;
    return output;
  }

  void conclude(Task& task) {
    if (std::exchange(task.is_concluded, true)) return;
    const child::RunSummary& summary = task.work.finish();
    if (run_.hooks)
      task.remarks = feedback_of(run_.hooks->specialist_stop(news_of(task.work.assignment()), summary.exit,
                                                             summary.reason, summary.answer));
  }

  static hooks::Delegate news_of(const SpecialistTask& assignment) {
    return {assignment.specialist.name, assignment.id, assignment.title, assignment.call_id,
            assignment.in_background};
  }

  /// The hooks' feedback for the model.
  std::string feedback_of(const hooks::HookOutcome& outcome) const {
    if (outcome.decision == hooks::HookDecision::halt && !has_ended_)
      throw Stop(Exit::incomplete, outcome.reason);
    return outcome.context;
  }

  RunContext run_;
  const setup::Extensions& extensions_;
  Caller caller_;
  usage::Budget* budget_ = nullptr;
  std::string call_id_;
  bool is_offered_ = false;
  bool has_ended_ = false;
  std::list<Task> tasks_;
};

}  // namespace

std::unique_ptr<Attachment> attach_specialists(const RunContext& run) {
  return !run.plan.serves_mcp ? std::make_unique<SpecialistsAttachment>(run) : nullptr;
}

}  // namespace zero::attach
