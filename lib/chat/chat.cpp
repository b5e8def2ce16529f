#include "chat/chat.hpp"

#include <deque>
#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "base/version.hpp"
#include "chat/asking.hpp"
#include "chat/commands.hpp"
#include "chat/completion.hpp"
#include "chat/first_run.hpp"

namespace zero::chat {
namespace {

constexpr size_t max_choices_shown = 60;

class ChatLoop {
 public:
  explicit ChatLoop(const os::Environment& environment) : state_(environment) {}

  void open(const child::Flags& flags) {
    terminal_.say(concat("zero ", version(), ". /help lists the commands."), ink::dim);
    try {
      state_.open_with_recap(flags);
    } catch (const child::EndedEarly& error) {
      const bool lacks_provider =
          std::ranges::count(error.obstacles, Obstacle::Cause::no_provider, &Obstacle::cause) > 0;
      if (!lacks_provider || !set_up_provider(terminal_, state_.environment)) throw;
      state_.open_with_recap(flags);
    }
  }

  void run(const std::string& first_message) {
    editor_.insert(first_message);
    submit();
    while (!state_.leaves) {
      try {
        step();
      } catch (const Error& error) {
        state_.transcript.show_problem(error.what());
        state_.request.reset();
        waiting_.clear();
      }
    }
    state_.agent.close();
    state_.transcript.settle();
    if (!state_.agent.session().empty())
      terminal_.say("To go on: zero chat --resume " + state_.agent.session(), ink::dim);
  }

 private:
  void step() {
    if (const std::shared_ptr<const Json> request = std::move(state_.request)) {
      state_.agent.send(reply_to(*request, terminal_));
    } else if (!state_.agent.is_busy() && !waiting_.empty()) {
      send_next();
    } else if (!take_key()) {
      draw();
      terminal_.wait([this] { return state_.agent.has_events(); });
      // Text that was typed before a request appeared must not count as its answer.
      while (state_.agent.is_busy() && !state_.leaves && take_key()) continue;
      state_.agent.dispatch();
    }
  }

  bool take_key() {
    const std::optional<KeyPress> key = terminal_.next_key();
    if (key) press(*key);
    return key.has_value();
  }

  void send_next() {
    const std::string line = std::move(waiting_.front());
    waiting_.pop_front();
    cancelling_ = false;
    state_.transcript.show_message(line);
    if (!run_command(state_, line))
      state_.start_turn({{"type", "message"}, {"role", "user"}, {"content", line}});
  }

  void draw() {
    LiveRows live{state_.transcript.unsettled()};
    live.rows.emplace_back();
    const auto add_note = [&](std::string_view note) {
      live.rows.push_back(paint(utf8::one_line(note, InlineTerminal::columns()), ink::dim));
    };
    if (state_.agent.is_busy()) add_note(cancelling_ ? "Cancelling…" : "Working… Ctrl-C cancels.");
    for (const std::string& line : waiting_) add_note("Next: " + line);
    editor_.draw(paint("> ", ink::cyan), InlineTerminal::columns(), live);
    live.rows.push_back(state_.status_row());
    terminal_.draw(std::move(live));
  }

  void press(const KeyPress& key) {
    if (key.kind == KeyPress::Kind::enter) return submit();
    if (key.kind == KeyPress::Kind::tab) return complete();
    if (key.kind == KeyPress::Kind::interrupt) return interrupt();
    if (key.kind == KeyPress::Kind::up && !std::exchange(knows_history_, true))
      editor_.prepend_history(earlier_messages(state_.directories, state_.agent.ready().directory, started_));
    state_.leaves = key.kind == KeyPress::Kind::end_of_input && editor_.is_empty();
    editor_.press(key);
  }

  void submit() {
    const std::string line = editor_.take();
    if (!trim(line).empty()) waiting_.push_back(line);
  }

  /// A second interrupt kills an agent that ignores the first. The next message starts a new one.
  void interrupt() {
    waiting_.clear();
    if (!state_.agent.is_busy()) {
      if (editor_.take().empty()) terminal_.say("Ctrl-D or /exit leaves.", ink::dim);
    } else if (!std::exchange(cancelling_, true)) {
      state_.agent.send({{"type", "cancel"}});
    } else {
      state_.agent.close();
      state_.transcript.settle();
    }
  }

  TabCompletion completion_of(const std::string& typed) const {
    const std::string word = typed.substr(typed.find_last_of(" \t\n") + 1);
    if (typed == "/auto " + word) return complete_from(word, {"read", "low", "medium", "high"});
    if (typed == word && word.rfind('/') == 0) {
      Strings names;
      for (const auto& [name, description] : all_commands(state_)) names.push_back(name);
      TabCompletion command = complete_from(word, names);
      if (!command.addition.empty() || !command.choices.empty()) return command;
    }
    return complete_path(word, state_.agent.ready().directory, state_.directories.home);
  }

  void complete() {
    auto [addition, choices] = completion_of(editor_.before_cursor());
    editor_.insert(addition);
    if (const size_t count = choices.size(); count > max_choices_shown) {
      choices.resize(max_choices_shown);
      choices.push_back(concat("and ", count - max_choices_shown, " more"));
    }
    if (!choices.empty()) terminal_.say(join(choices, "  "), ink::dim);
  }

  ChatState state_;
  InlineTerminal& terminal_ = state_.terminal;
  LineEditor editor_;
  std::deque<std::string> waiting_;  ///< typed during a turn
  os::Time started_ = os::now();
  bool knows_history_ = false;
  bool cancelling_ = false;
};

}  // namespace

void converse(const child::Flags& flags, const std::string& first_message,
              const os::Environment& environment) {
  ChatLoop prompt(environment);
  prompt.open(flags);
  prompt.run(first_message);
}

}  // namespace zero::chat
