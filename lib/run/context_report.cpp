#include "run/context_report.hpp"

#include <numeric>

#include "agent/context_window.hpp"
#include "model/selection.hpp"
#include "output/reporter.hpp"
#include "run/conversation_start.hpp"

namespace zero::run {
namespace {

config::ModelInfo model_if_any(const setup::Plan& plan, const setup::Setup& setup) {
  try {
    return select_model(plan, setup).model;
  } catch (const model::NoProvider&) {
    return {.context_window = model::usual_context_window};
  }
}

int64_t tokens_of(std::string system, std::vector<ToolSpec> tools) {
  return Conversation(std::move(system), std::move(tools)).estimated_tokens();
}

std::vector<ContextShare> shares_of(const Conversation& conversation, const Workbench& bench) {
  std::vector<ToolSpec> servers_tools = conversation.tools();
  std::erase_if(servers_tools, [](const ToolSpec& tool) { return tool.shared_name.empty(); });
  int64_t instructions = 0;
  int64_t skills = 0;
  for (const auto& attachment : bench.attachments()) {
    if (attachment->topic() == "instructions") instructions = tokens_of(attachment->briefing(), {});
    if (attachment->topic() == "skills") skills = tokens_of(attachment->briefing(), {});
  }
  const int64_t system = tokens_of(conversation.system(), {});
  const int64_t tools = tokens_of(conversation.system(), conversation.tools()) - system;
  const int64_t mcp = tokens_of("", servers_tools);
  std::array<int64_t, std::variant_size_v<Message>> by_kind{};
  for (const Message& message : conversation.messages())
    by_kind.at(message.index()) += estimate_tokens(message);
  return {{"system", "system prompt", system - instructions - skills},
          {"instructions", "AGENTS.md and its kin", instructions},
          {"skills", "list of skills", skills},
          {"tools", "tools", tools - mcp},
          {"mcpTools", "MCP tools", mcp},
          {"user", "tasks, input and summaries", by_kind[0]},
          {"assistant", "answers and calls", by_kind[1]},
          {"toolResults", "tool results", by_kind[2]}};
}

}  // namespace

int64_t ContextReport::used() const {
  return std::transform_reduce(shares.begin(), shares.end(), int64_t{0}, std::plus(),
                               std::mem_fn(&ContextShare::tokens));
}

ContextReport measure_context(const setup::Options& options, const os::Environment& environment) {
  output::Reporter reporter(options, environment);
  Journal journal(options, config::Directories(environment).data);
  const setup::Setup setup(journal.project().value_or(journal.directory()), options.trust_project,
                           environment, reporter.masker, reporter.warn);
  setup.trust.report(setup.warn);
  setup::Plan plan(options);
  journal.complete(plan);
  plan.apply_extensions(setup);
  Workbench bench(plan, setup, reporter.events);
  const config::ModelInfo model = model_if_any(plan, setup);
  bench.fit_results_to(model);
  ConversationStart start(plan, setup, bench, journal, nullptr);
  const Conversation& conversation = start.conversation();
  return {model.id,
          model.context_window,
          agent::ContextWindow::fullest(model.context_window),
          conversation.tools().size(),
          shares_of(conversation, bench),
          model.price};
}

}  // namespace zero::run
