#include "agent/compaction_plan.hpp"

#include <algorithm>
#include "base/overloaded.hpp"
#include "base/utf8.hpp"

namespace zero::agent {
namespace {

constexpr int64_t bytes_per_token = 4;
constexpr int64_t least_room = 300;
constexpr size_t shortest_piece = 80;
constexpr std::string_view notes_heading = "\n\n# Notes on the work so far (do not redo what is finished)\n";

/// The notes in a summary_message(), or the whole text of any other.
std::string_view notes_in(const UserMessage& message) {
  const size_t at = message.is_aside ? message.text.rfind(notes_heading) : npos;
  return std::string_view(message.text).substr(at == npos ? 0 : at + notes_heading.size());
}

Strings pieces_of(const Message& message) {
  Strings pieces;
  std::visit(Overloaded{
                 [&](const UserMessage& user) { pieces.push_back(concat("User: ", notes_in(user))); },
                 [&](const AssistantMessage& assistant) {
                   if (!trim(assistant.text).empty()) pieces.push_back("Agent: " + assistant.text);
                   for (const ToolCall& call : assistant.calls)
                     pieces.push_back(concat("Call: ", call.name, " ", call.arguments));
                 },
                 [&](const ToolResults& batch) {
                   for (const ToolResult& result : batch.results) {
                     pieces.push_back(concat(result.failed ? "Failure: " : "Result: ", result.output));
                   }
                 },
             },
             message);
  return pieces;
}

/// The largest size to which pieces can be held so that they add up to no more than `room`.
size_t fair_share(const Strings& pieces, size_t room) {
  std::vector<size_t> sizes;
  for (const std::string& piece : pieces) sizes.push_back(piece.size());
  std::ranges::sort(sizes);
  for (size_t i = 0; i < sizes.size(); room -= sizes[i++]) {
    if (sizes[i] > room / (sizes.size() - i)) return room / (sizes.size() - i);
  }
  return SIZE_MAX;
}

bool is_among_last(const std::vector<Message>& messages, size_t count, const UserMessage& task) {
  return std::any_of(messages.rbegin(), messages.rbegin() + static_cast<ptrdiff_t>(count),
                     [&](const Message& message) {
                       const auto* user = std::get_if<UserMessage>(&message);
                       return user && user->text == task.text;
                     });
}

}  // namespace

std::optional<ElisionPlan> plan_elision(const Conversation& conversation, int64_t limit) {
  const std::vector<Message>& messages = conversation.messages();
  const std::string usual_path(120, '/');
  const auto size_under = [&](ElisionPlan plan) {
    return conversation.with(Elision(messages, plan, usual_path).messages).estimated_tokens();
  };
  const std::optional<size_t> unseen = unseen_results_in(messages);
  ElisionPlan plan{messages.size() - unseen.value_or(messages.size()), 0};
  const int64_t most = std::min(limit, conversation.estimated_tokens());
  int64_t size = size_under(plan);
  if (size > most * 2 / 3) return std::nullopt;

  // A few whole results are of more use than a piece of each, which would have the model ask for all again.
  if (unseen) {
    const std::vector<ToolResult>& latest = std::get<ToolResults>(messages[*unseen]).results;
    while (plan.latest_results < latest.size() && size_under({plan.kept, plan.latest_results + 1}) <= limit)
      ++plan.latest_results;
    if (plan.latest_results == 0) return std::nullopt;
    size = size_under(plan);
  }
  while (plan.kept < messages.size() &&
         (size += estimate_tokens(messages[messages.size() - 1 - plan.kept])) <= most / 2)
    ++plan.kept;
  const bool frees_enough = conversation.estimated_tokens() > limit || size_under(plan) <= most * 2 / 3;
  return frees_enough && Elision(messages, plan, "").count > 0 ? std::optional(plan) : std::nullopt;
}

CompactionPlan plan_compaction(const Conversation& conversation, const Essentials& essentials,
                               int64_t window) {
  const std::vector<Message>& messages = conversation.messages();
  int64_t fixed = conversation.with({}).estimated_tokens();
  if (!essentials.tasks.empty()) fixed += estimate_tokens(essentials.tasks.back());
  const int64_t room = std::max(least_room, window * 3 / 5 - fixed);
  const auto half = static_cast<size_t>(room / 2 * bytes_per_token);
  CompactionPlan plan{.kept = 0, .result_limit = half, .notes_limit = half * 2 / 3};
  int64_t size = 0;
  for (size_t count = 1;
       count < messages.size() && (size += estimate_tokens(messages[messages.size() - count])) <= room / 2;
       ++count) {
    if (!std::holds_alternative<ToolResults>(messages[messages.size() - count])) plan.kept = count;
  }
  // The model has yet to see the latest results, so it gets at least their ends.
  const auto* latest = std::get_if<ToolResults>(&messages.back());
  if (plan.kept == 0 && latest && estimate_tokens(messages[messages.size() - 2]) <= room / 4) {
    plan.kept = 2;
    plan.result_limit = half / latest->results.size();
  }
  return plan;
}

std::string transcript_of(const std::vector<Message>& messages, size_t kept, size_t size) {
  Strings pieces;
  for (size_t i = 0; i + kept < messages.size(); ++i)
    std::ranges::move(pieces_of(messages[i]), std::back_inserter(pieces));
  if (pieces.empty()) return "";
  // After an earlier compaction, the first piece is the summary of all that came before.
  const std::string first = abridged(pieces.front(), size / 3);
  pieces.erase(pieces.begin());
  const size_t room = size - std::min(size, first.size());
  const size_t share = std::max(shortest_piece, fair_share(pieces, room * 3 / 4));
  for (std::string& piece : pieces) piece = abridged(piece, share);
  return concat(first, "\n", utf8::tail(join(pieces, "\n"), room));
}

UserMessage summary_message(const std::vector<Message>& messages, const Essentials& essentials,
                            const CompactionPlan& plan, std::string_view notes) {
  UserMessage summary = aside("The conversation was compacted to fit the window. Go on with the task.");
  for (const UserMessage& task : essentials.tasks) {
    if (is_among_last(messages, plan.kept, task)) continue;
    const bool current = &task == &essentials.tasks.back();
    summary.text += current ? "\n\n# The task\n" + task.text
                            : "\n\n# An earlier task\n" + abridged(task.text, plan.notes_limit / 8);
    if (current) summary.images = task.images;
  }
  if (!essentials.changed_files.empty()) {
    summary.text +=
        "\n\n# Files changed\n" + abridged(join(essentials.changed_files, "\n"), plan.notes_limit / 2);
  }
  summary.text += concat(notes_heading, abridged(notes, plan.notes_limit));
  return summary;
}

}  // namespace zero::agent
