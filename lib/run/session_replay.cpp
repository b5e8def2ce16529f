#include "run/session_replay.hpp"

#include "base/regex.hpp"
#include "base/utf8.hpp"
#include "run/task.hpp"

namespace zero::run {
namespace {

constexpr size_t max_quoted_cells = 100;

/// Without what differs from run to run by design: where the workspace is, and the names of temporary files.
std::string comparable(const std::string& output, const Path& directory) {
  static const Regex temporary(R"([\w/.-]*/zero-run-\w+(/\w+-\w+(\.txt)?)?)");
  const std::string text =
      directory.has_relative_path() ? replace_all(output, directory.native(), "WORKSPACE") : output;
  std::string plain;
  size_t from = 0;
  while (const std::optional<std::string_view> name = temporary.find(text, from)) {
    const auto at = static_cast<size_t>(name->data() - text.data());
    plain.append(text, from, at - from).append("TEMPORARY");
    from = at + name->size();
  }
  return plain.append(text, from);
}

std::string first_difference(std::string_view then, std::string_view now) {
  for (size_t line = 1;; ++line) {
    const std::string_view was = take_line(then);
    const std::string_view is = take_line(now);
    if (was == is) continue;
    return concat("line ", line, " was '", utf8::one_line(was, max_quoted_cells), "' and is '",
                  utf8::one_line(is, max_quoted_cells), "'");
  }
}

}  // namespace

SessionReplay::SessionReplay(const session::Store& store, const setup::Options& options)
    : id_(store.resolve(*options.replay)),
      directory_(store.summarise(id_).cwd),
      history_(session::read_history(store.directory_of(id_), session::Compactions::ignored)),
      inputs_(session::kept_inputs(store.directory_of(id_))) {
  if (!options.input.prompt.empty() || options.input.file || !options.input.images.empty()) {
    throw Error(Exit::usage, "--replay ID plays the session's own tasks, so it takes no prompt");
  }
  if (history_.messages.size() < 2)
    throw Error(Exit::usage, concat("--replay: the session ", id_, " has no turns"));
}

UserMessage SessionReplay::task() const {
  return std::get<UserMessage>(history_.messages.front());
}

void SessionReplay::play(Conversation& conversation, Workbench& bench, EventSink& events) {
  for (const std::string& damage : history_.damage) events.emit(event::Warning{damage});
  for (const session::KeptInput& input : inputs_) open_kept_input(input, bench.context());
  for (Message& message : history_.messages) {
    if (auto* task = std::get_if<UserMessage>(&message); task && !task->is_aside) {
      bench.toolbox().begin_task();
      for (const auto& attachment : bench.attachments()) attachment->review_task(*task);
    }
    if (auto* batch = std::get_if<ToolResults>(&message)) {
      *batch =
          play_calls(std::get<AssistantMessage>(conversation.messages().back()).calls, *batch, bench, events);
    }
    conversation.append(std::move(message));
    events.emit(event::MessageAdded{conversation.messages().back()});
  }
  if (differences_ > 0)
    throw Error(concat(differences_, " of ", count_of(calls_, "result"),
                       " differed from those in the session ", id_));
}

ToolResults SessionReplay::play_calls(const std::vector<ToolCall>& calls, const ToolResults& recorded,
                                      Workbench& bench, EventSink& events) {
  const Path& directory = bench.workspace().directory();
  ToolResults batch = recorded;
  for (size_t i = 0; i < calls.size(); ++i) {
    const ToolResult& then = recorded.results[i];
    if (history_.unanswered_calls.contains(next_call_++)) continue;
    ToolCall call = calls[i];
    if (directory_.has_relative_path())
      call.arguments = replace_all(call.arguments, directory_.native(), directory.native());
    const ToolResult& now = batch.results[i] = bench.toolbox().run(std::vector{call}).results.front();
    const std::string was = comparable(then.output, directory_);
    const std::string is = comparable(now.output, directory);
    ++calls_;
    if (was == is && then.failed == now.failed) continue;
    ++differences_;
    events.emit(event::Warning{concat("call ", calls_, " (", call.name, ") differs: ",
                                      was != is    ? first_difference(was, is)
                                      : now.failed ? "it fails now"
                                                   : "it succeeds now")});
  }
  return batch;
}

}  // namespace zero::run
