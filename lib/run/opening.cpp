#include "run/opening.hpp"

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "run/instructions.hpp"
#include "run/masked_messages.hpp"
#include "run/system_prompt.hpp"

namespace zero::run {
namespace {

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
}

session::Labels Opening::labels() const {
  return {{"setupDigest", setup_digest_}, {"date", today()}};
}

Strings Opening::still_lacking() const {
  return keeps_earlier_prompt() ? journal_.earlier().needs : Strings();
}

std::optional<std::string> Opening::take_new_date() {
  if (!keeps_earlier_prompt() || journal_.earlier_label("date") == today() || std::exchange(told_date_, true))
    return std::nullopt;
  return "Today is " + today() + ".";
}

}  // namespace zero::run
