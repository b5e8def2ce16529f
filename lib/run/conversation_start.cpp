#include "run/conversation_start.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "run/place.hpp"
#include "run/system_prompt.hpp"
#include "run/task.hpp"
#include "scan/marking.hpp"
#include "setup/masked_messages.hpp"

namespace zero::run {
namespace {

/// Whether a result of the latest task was cut, and so may name a file in that run's temp directory.
bool has_truncated_result(const std::vector<Message>& messages) {
  bool found = false;
  for (const Message& message : messages) {
    if (const auto* user = std::get_if<UserMessage>(&message)) found &= user->is_aside;
    if (const auto* batch = std::get_if<ToolResults>(&message))
      found |= std::ranges::any_of(batch->results, &ToolResult::truncated);
  }
  return found;
}

std::string day_of(const std::string& date) {
  return std::string(cut(date, ',').first);
}

}  // namespace

ConversationStart::ConversationStart(const setup::Plan& plan, const setup::Setup& setup, Workbench& bench,
                                     Journal& journal, const JsonSchema* schema)
    : journal_(journal) {
  const mask::Masker& masker = setup.masker;
  const std::vector<ToolSpec> tools = bench.toolbox().offered();
  const SystemPrompt prompt(plan, bench, schema ? json::dump(schema->document()) : "");
  const std::string steady = masker.as_known().mask(utf8::repair(prompt.steady));
  std::string shape = steady + scan::Canary::removed_from(prompt.canary);
  for (const ToolSpec& tool : tools) shape += tool.name;
  setup_digest_ = sha256_hex(shape);

  session::History& earlier = journal.earlier();
  const std::string system =
      keeps_earlier_prompt()
          ? masker.mask(utf8::repair(journal.earlier_label("system")))
          : masker.as_known().mask(utf8::repair(prompt.steady + prompt.passing + prompt.canary));
  conversation_.emplace(system, tools, std::vector<Message>(),
                        system.starts_with(steady) ? steady.size() : npos);
  for (Message& message : std::exchange(earlier.messages, {})) {
    setup::mask_again(message, masker);
    conversation_->append(std::move(message));
  }
  for (UserMessage& task : earlier.essentials.tasks) task.text = masker.mask(task.text);
  // A run with a different set-up may have the permission that the earlier one lacked.
  if (!keeps_earlier_prompt()) earlier.essentials.obstacles.clear();
  if (has_truncated_result(conversation_->messages())) {
    news_.emplace_back(
        "Any file that held the rest of a truncated result ended with the earlier run. Repeat the call if "
        "you need it.");
  }
  for (const session::KeptInput& input : journal.earlier_inputs()) {
    open_kept_input(input, bench.context());
    if (input.path != input.named) news_.push_back(concat("The file ", input.named, " is now ", input.path));
  }
}

session::Labels ConversationStart::labels() const {
  return {{"setupDigest", setup_digest_}, {"date", day_of(local_date())}};
}

Strings ConversationStart::take_news() {
  Strings news = std::exchange(news_, {});
  if (keeps_earlier_prompt() && journal_.earlier_label("date") != day_of(local_date()) &&
      !std::exchange(told_date_, true))
    news.push_back("Today is " + local_date() + ".");
  return news;
}

}  // namespace zero::run
