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

std::string withheld_line(Strings names) {
  constexpr size_t most_named = 50;
  if (names.size() > most_named) {
    names.resize(most_named);
    names.emplace_back("and more");
  }
  return names.empty()
             ? ""
             : "\nVariables withheld from commands, unless the user passes --env: " + join(names, " ");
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
                     .workspace = bench.workspace(),
                     .masker = masker});
  std::string passing = "\nDate: " + today();
  for (const auto& attachment : bench.attachments()) passing += attachment->briefing();
  std::string shape = concat(masker.as_known().mask(steady), passing.size());
  for (const ToolSpec& tool : tools) shape += tool.name;
  setup_digest_ = sha256_hex(shape);
  passing += withheld_line(bench.withheld_variables());

  session::History& earlier = journal.earlier();
  conversation_.emplace(keeps_earlier_prompt() ? masker.mask(utf8::repair(journal.earlier_label("system")))
                                               : masker.as_known().mask(utf8::repair(steady + passing)),
                        tools);
  for (Message& message : std::exchange(earlier.messages, {})) {
    mask_again(message, masker);
    conversation_->append(std::move(message));
  }
  for (UserMessage& task : earlier.essentials.tasks) task.text = masker.mask(task.text);
  // A run that is set up otherwise may have what the earlier one lacked.
  if (!keeps_earlier_prompt()) earlier.essentials.obstacles.clear();
  has_lost_spool_ = names_lost_spool(conversation_->messages());
}

session::Labels Opening::labels() const {
  return {{"setupDigest", setup_digest_}, {"date", today()}};
}

Strings Opening::take_news() {
  Strings news;
  if (keeps_earlier_prompt() && journal_.earlier_label("date") != today() && !std::exchange(told_date_, true))
    news.push_back("Today is " + today() + ".");
  if (std::exchange(has_lost_spool_, false)) news.emplace_back(spools_are_gone);
  return news;
}

}  // namespace zero::run
