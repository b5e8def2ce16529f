#include "run/opening.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "run/instructions.hpp"
#include "run/masked_messages.hpp"
#include "run/system_prompt.hpp"

namespace zero::run {
namespace {

constexpr std::string_view spools_are_gone =
    "The files that held the rest of truncated input and results ended with the earlier run. Repeat a call "
    "for its result. If you need more of the input, say that it must be given again.";

/// By the mark that tools::Spool leaves.
bool names_spool(std::string_view text) {
  return contains(text, ". Use grep and read_file on /");
}

/// Whether a message names a spooled file that the model has not been told is gone.
bool names_lost_spool(const std::vector<Message>& messages) {
  bool lost = false;
  for (const Message& message : messages) {
    if (const auto* user = std::get_if<UserMessage>(&message))
      lost = (lost || names_spool(user->text)) && !user->text.ends_with(spools_are_gone);
    if (const auto* batch = std::get_if<ToolResults>(&message))
      lost |= std::ranges::any_of(batch->results, names_spool, &ToolResult::output);
  }
  return lost;
}

std::string today() {
  return os::format_time(os::now(), "%Y-%m-%d");
}

}  // namespace

Opening::Opening(const Options& options, const Setup& setup, Workbench& bench, Journal& journal,
                 const JsonSchema* schema)
    : journal_(journal) {
  const mask::Masker& masker = setup.masker;
  const std::vector<ToolSpec> tools = bench.toolbox().offered();
  const std::string steady =
      system_prompt({.level = bench.level(),
                     .tools = tools,
                     .options = options,
                     .schema = schema ? json::dump(schema->document()) : "",
                     .instructions = load_instructions(
                         bench.workspace(), options.impersonal ? Path() : setup.folders.config, setup.warn),
                     .workspace = bench.workspace()});
  std::string passing = "\nDate: " + today();
  for (const auto& attachment : bench.attachments()) passing += attachment->briefing();
  std::string shape = concat(masker.mask(steady), passing.size());
  for (const ToolSpec& tool : tools) shape += tool.name;
  setup_digest_ = sha256_hex(shape);
  const std::string prompt = keeps_earlier_prompt() ? journal.earlier_label("system") : steady + passing;

  session::History& earlier = journal.earlier();
  if (!earlier.messages.empty()) bench.workspace().secrets().in_roots();  // so that their values are masked
  conversation_.emplace(masker.mask(utf8::repair(prompt)), tools);
  for (Message& message : std::exchange(earlier.messages, {})) {
    mask_again(message, masker);
    conversation_->append(std::move(message));
  }
  for (UserMessage& task : earlier.essentials.tasks) task.text = masker.mask(task.text);
  has_lost_spool_ = names_lost_spool(conversation_->messages());
}

session::Labels Opening::labels() const {
  return {{"setupDigest", setup_digest_}, {"date", today()}};
}

Strings Opening::still_lacking() const {
  return keeps_earlier_prompt() ? journal_.earlier().needs : Strings();
}

Strings Opening::take_news() {
  Strings news;
  if (keeps_earlier_prompt() && journal_.earlier_label("date") != today() && !std::exchange(told_date_, true))
    news.push_back("Today is " + today() + ".");
  if (std::exchange(has_lost_spool_, false)) news.emplace_back(spools_are_gone);
  return news;
}

}  // namespace zero::run
