#include "attach/attachment.hpp"
#include "attach/memory.hpp"
#include "base/utf8.hpp"
#include "os/clock.hpp"

#include <nlohmann/json.hpp>

namespace zero::attach {
namespace {

/// The file changes only when the run has done its work, or waits for a person. Otherwise the next run would
/// take for reported what nobody has seen.
class MemoryAttachment : public Attachment {
 public:
  explicit MemoryAttachment(const RunContext& run)
      : setup_(run.setup),
        file_(run.setup.directory / run.plan.options.memory_file.value()),
        memory_(Memory::read(file_)) {}

  std::vector<Tool> tools() override {
    return {
        {{"write_note",
          "Replace the note that later runs of this task get. If you don't, it stays. Of your answers they "
          "get only the last, so note what has been reported. At most 4 KB.",
          R"({"properties": {"text": {"type": "string"}}, "required": ["text"]})", SideEffect::none},
         [this](const Json& arguments) { return write_note(json::text(arguments, "text")); }}};
  }

  std::string recollection() const override { return setup_.masker.mask(memory_.shown()); }

  void review_task(UserMessage& task) override {
    if (memory_.shown().empty()) task.text += "\n\n[No earlier run of this task has reported anything.]";
  }

  /// A run that failed has not stored its note, and the model won't write that again once it is resumed.
  void begin(const Conversation& so_far) override {
    std::optional<std::string> note;
    const AssistantMessage* turn = nullptr;
    for (const Message& message : so_far.messages()) {
      if (const auto* said = std::get_if<AssistantMessage>(&message)) turn = said;
      const auto* batch = std::get_if<ToolResults>(&message);
      for (size_t at = 0; batch && turn && at < std::min(batch->results.size(), turn->calls.size()); ++at) {
        if (turn->calls[at].name == "write_note" && !batch->results[at].failed)
          note = json::text(json::parse_or_null(turn->calls[at].arguments), "text");
      }
    }
    if (note) memory_.note = *note;
  }

  void emit(const Event& event) override {
    if (const auto* answered = std::get_if<event::Answered>(&event)) {
      memory_.answer = utf8::head(answered->text, Memory::max_answer_size);
      if (memory_.answer.size() < answered->text.size()) memory_.answer += "\n[truncated]";
      memory_.answered_at = os::format_time(os::now(), "%FT%TZ");
    }
    const auto* end = std::get_if<event::RunEnded>(&event);
    try {
      if (end && (end->exit == Exit::done || end->exit == Exit::waiting)) memory_.write(file_);
    } catch (const Error& error) {
      setup_.warn(concat("the next run won't remember this one: ", error.what()));
    }
  }

 private:
  ToolOutput write_note(const std::string& text) {
    if (text.size() > Memory::max_note_size)
      throw Error(concat("that is ", text.size(), " bytes, and a note has at most ", Memory::max_note_size));
    memory_.note = setup_.masker.mask(text);
    return {"Noted."};
  }

  const setup::Setup& setup_;
  Path file_;
  Memory memory_;
};

}  // namespace

std::unique_ptr<Attachment> attach_memory(const RunContext& run) {
  return run.plan.options.memory_file ? std::make_unique<MemoryAttachment>(run) : nullptr;
}

}  // namespace zero::attach
