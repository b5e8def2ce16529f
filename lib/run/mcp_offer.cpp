#include "run/mcp_offer.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <list>

#include "child/exec.hpp"
#include "mcp/content.hpp"
#include "mcp/files.hpp"
#include "os/coroutine.hpp"
#include "output/broadcast.hpp"
#include "protocol/conversation.hpp"
#include "run/workbench.hpp"

namespace zero::run {
namespace {

constexpr size_t max_agents_at_once = 4;

/// A slot in a queue, of which the first few may run. It is released with this object.
class QueueSlot {
 public:
  explicit QueueSlot(std::list<char>& queue) : queue_(queue), own_(queue.insert(queue.end(), 0)) {}
  QueueSlot(const QueueSlot&) = delete;
  QueueSlot& operator=(const QueueSlot&) = delete;
  ~QueueSlot() { queue_.erase(own_); }

  void await_front(size_t width) const {
    os::wait_until([&] { return static_cast<size_t>(std::distance(queue_.begin(), own_)) < width; },
                   os::Deadline::never());
  }

 private:
  std::list<char>& queue_;
  std::list<char>::iterator own_;
};

/// A workbench whose attachments see a run that has no model.
class OpenBench {
 public:
  OpenBench(const setup::Plan& plan, const setup::Setup& setup)
      : events_(setup.masker), bench_(plan, setup, events_) {
    for (const auto& attachment : bench_.attachments()) events_.add(*attachment);
    const Conversation conversation("", bench_.toolbox().offered());
    events_.emit(event::RunStarted{.directory = bench_.workspace().directory(),
                                   .level = bench_.level(),
                                   .sandboxed = true,
                                   .conversation = conversation});
    for (const auto& attachment : bench_.attachments()) attachment->begin(conversation);
  }

  ~OpenBench() {
    try {
      events_.emit(event::RunEnded{Exit::done});
    } catch (const Failure&) {
      // The client has gone, so there is nobody to report this to.
    }
  }

  Workbench* operator->() { return &bench_; }

 private:
  output::Broadcast events_;
  Workbench bench_;
};

ToolSpec agent_spec() {
  return {"exec", "Have an agent do a whole task in the workspace, and get its answer.",
          R"({"properties": {"prompt": {"type": "string"}}, "required": ["prompt"]})", SideEffect::unknown};
}

class WorkbenchOffer : public mcp::ServerFeatures {
 public:
  WorkbenchOffer(setup::Plan plan, const setup::Setup& setup, std::optional<Strings> agent_arguments)
      : plan_(std::move(plan)),
        setup_(setup),
        agent_arguments_(std::move(agent_arguments)),
        bench_(plan_, setup),
        tools_(bench_->toolbox().available()) {
    std::erase_if(tools_, [](const ToolSpec& tool) { return tool.traits.needs_run; });
    if (agent_arguments_) tools_.push_back(agent_spec());
  }

  std::vector<ToolSpec> tools() override { return tools_; }

  Json call(const std::string& tool, const Json& arguments, const mcp::ProgressCallback& progress) override {
    if (agent_arguments_ && tool == agent_spec().name)
      return run_agent(json::text(arguments, "prompt"), progress);
    return at_bench([&](OpenBench& bench) {
      ToolResult result = run_tool(bench, tool, arguments);
      return mcp::result_from(
          {.text = std::move(result.output), .failed = result.failed, .images = std::move(result.images)});
    });
  }

  Json list_resources(const std::string& cursor) override {
    if (!offers_files()) return {{"resources", Json::array()}};
    return at_bench(
        [&](OpenBench& bench) { return mcp::list_files(bench->workspace(), setup_.masker, cursor); });
  }

  Json read_resource(const std::string& uri) override {
    const std::optional<std::string> path = mcp::path_of_uri(uri);
    if (!path || !offers_files()) return nullptr;
    return at_bench([&](OpenBench& bench) {
      // Reading a resource must pass the same rules and hooks as read_file.
      const size_t refusals = bench->toolbox().refusals().size();
      const ToolResult trial = run_tool(bench, "read_file", {{"path", *path}, {"limit", 1}});
      if (bench->toolbox().refusals().size() > refusals) throw Error(trial.output);
      return mcp::read_file(bench->workspace(), setup_.masker, *path);
    });
  }

 private:
  bool offers_files() const {
    return std::ranges::find(tools_, "read_file", &ToolSpec::name) != tools_.end();
  }

  ToolResult run_tool(OpenBench& bench, const std::string& tool, const Json& arguments) {
    return bench->toolbox().run({{concat("mcp_", ++calls_), tool, json::dump(arguments)}}).results.front();
  }

  /// Calls run one at a time, in order of arrival, as in a run.
  Json at_bench(const std::function<Json(OpenBench&)>& work) {
    const QueueSlot place(bench_queue_);
    place.await_front(1);
    try {
      bench_->workspace().secrets().expire();
      return work(bench_);
    } catch (const mcp::RpcError&) {
      throw;
    } catch (const Error& error) {
      throw Error(setup_.masker.mask(error.what()));
    }
  }

  Json run_agent(const std::string& prompt, const mcp::ProgressCallback& progress) {
    if (trim(prompt).empty()) return mcp::result_from({.text = "Error: give a prompt", .failed = true});
    const QueueSlot place(agent_queue_);
    place.await_front(max_agents_at_once);
    child::Exec agent({agent_arguments_.value_or(Strings()), setup_.environment, setup_.directory, prompt},
                      [&](const child::Event& event) {
                        if (const auto* call = std::get_if<ToolCall>(&event)) progress(call->name);
                      });
    const child::RunSummary& summary = agent.wait();
    const bool failed = summary.exit != Exit::done;
    const std::string reason = setup_.masker.mask(summary.reason);
    Json result = mcp::result_from(
        {.text = failed ? concat(summary.answer, summary.answer.empty() ? "" : "\n\n", "Failed: ", reason)
                        : summary.answer,
         .failed = failed});
    result["_meta"]["zero/run"] = {{"exitCode", static_cast<int>(summary.exit)},
                                   {"sessionId", summary.session_id},
                                   {"totalTokens", summary.tokens.total()}};
    return result;
  }

  setup::Plan plan_;
  const setup::Setup& setup_;
  std::optional<Strings> agent_arguments_;
  OpenBench bench_;
  std::vector<ToolSpec> tools_;
  std::list<char> bench_queue_;
  std::list<char> agent_queue_;
  int64_t calls_ = 0;
};

}  // namespace

std::unique_ptr<mcp::ServerFeatures> mcp_offer(const setup::Options& options, const setup::Setup& setup,
                                               std::optional<Strings> agent_arguments) {
  setup::Plan plan(options);
  plan.bounds.directory = setup.directory;
  plan.serves_mcp = true;
  plan.apply_config(setup);
  return std::make_unique<WorkbenchOffer>(std::move(plan), setup, std::move(agent_arguments));
}

}  // namespace zero::run
