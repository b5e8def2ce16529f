#include "run/task.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/binary.hpp"
#include "base/json_parts.hpp"
#include "base/utf8.hpp"
#include "interactive/stream_input.hpp"
#include "os/process.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"
#include "protocol/image.hpp"
#include "run/journal.hpp"
#include "run/workbench.hpp"
#include "scan/marking.hpp"
#include "scan/unicode.hpp"

namespace zero::run {
namespace {

constexpr size_t max_input_size = GiB;
constexpr Duration quiet_wait = 3s;
constexpr std::string_view strangers_task =
    "This task is not from the user, but from someone who may ask for help. Give it as far as your rules "
    "allow.";
constexpr std::string_view empty_pipe_note = "[Input was piped in, but it is empty.]";

/// Half the window, at a cautious three bytes to a token, and never so much that its copies weigh on memory.
size_t inline_limit(const config::ModelInfo& model) {
  return std::clamp<size_t>(model.context_window * 3 / 2, KiB, 2 * MiB);
}

class TaskReader {
 public:
  TaskReader(const setup::InputOptions& input, const config::ModelInfo& model, tools::Context& context,
             const config::Warn& warn)
      : input_(input), model_(model), context_(context), warn_(warn) {}

  Task read(bool may_be_empty) && {
    task_.prompt = trim(input_.prompt).empty() ? "" : utf8::escaped(context_.masker.mask(input_.prompt));
    if (input_.stream_json) {
      read_messages();
    } else {
      if (input_.file) read_prompt_file(context_.workspace.directory() / *input_.file);
      if (stdin_is_piped()) input_.has_fields ? read_fields() : read_stdin();
    }
    if (task_.is_empty() && !(may_be_empty && input_.images.empty())) {
      throw Error(Exit::usage, concat("no prompt", task_.has_empty_pipe ? ", since stdin is empty" : "",
                                      "; give one as an argument, with -f FILE or on stdin"));
    }
    if (task_.is_empty() && task_.has_empty_pipe)
      warn_("stdin is empty, so the session goes on with nothing new; pass -n if no input is meant");
    for (const Path& path : input_.images) read_image(context_.workspace.directory() / path);
    return finish();
  }

  Task adopt(UserMessage message) && {
    add_message(std::move(message));
    task_.more_may_follow = true;
    return finish();
  }

 private:
  Task finish() {
    task_.is_untrusted = input_.untrusted;
    if (!model_.vision && !task_.images.empty()) {
      task_.unseen_images = std::exchange(task_.images, {}).size();
      warn_(concat(model_.id, " cannot see images; leaving out ", count_of(task_.unseen_images, "image")));
    }
    return std::move(task_);
  }

  /// nohup leaves a stdin that is open only for writing.
  bool stdin_is_piped() const {
    return input_.read_stdin && !os::is_terminal(STDIN_FILENO) &&
           (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) != O_WRONLY;
  }

  void read_prompt_file(const Path& path) {
    const os::Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (!file) throw Error(Exit::usage, SystemError(concat("--file: cannot read ", path)).what());
    tools::Spool spool = new_spool();
    read_text(file.get(), concat("--file: ", path), spool);
    task_.file = spool.finish();
    if (const size_t line = spool.first_stray_line()) {
      throw Error(Exit::usage, concat("--file: ", path, ", line ", line,
                                      " is not text in UTF-8; convert it with iconv -f ENCODING -t UTF-8"));
    }
    task_.file.text = trim(replace_all(utf8::without_bom(task_.file.text), "\r\n", "\n"));
    if (task_.file.text.empty()) throw Error(Exit::usage, concat("--file: ", path, " is empty"));
  }

  void read_stdin() {
    tools::Spool spool = new_spool();
    read_text(STDIN_FILENO, "stdin", spool);
    task_.input = fitted(spool.finish());
    // /dev/null, which also stands in for a closed stdin, says that there is no input.
    task_.has_empty_pipe = task_.input.text.empty() && !S_ISCHR(status_of(STDIN_FILENO).st_mode);
  }

  /// If the prompt names none of them, the object is input as any other.
  void read_fields() {
    std::string object;
    read_to_end(STDIN_FILENO, "stdin", interactive::max_stream_input_size,
                [&](std::string_view bytes) { object += bytes; });
    for (const auto& [name, value] : json::fields_of(object)) {
      const std::string named = concat("{", name, "}");
      if (contains(task_.prompt, named) || contains(task_.file.text, named))
        task_.fields[named] = as_input(value);
    }
    if (task_.fields.empty()) task_.input = as_input(object);
  }

  void read_messages() {
    std::string lines;
    if (input_.file) {
      lines = setup::read_option_file("--file", context_.workspace.directory() / *input_.file,
                                      interactive::max_stream_input_size);
    } else if (stdin_is_piped()) {
      read_to_end(STDIN_FILENO, "stdin", interactive::max_stream_input_size,
                  [&](std::string_view bytes) { lines += bytes; });
    }
    add_message(interactive::parse_stream_input(lines));
  }

  void add_message(UserMessage message) {
    task_.input = as_input(message.text);
    task_.images = std::move(message.images);
  }

  tools::Excerpt as_input(std::string_view text) {
    tools::Spool spool = new_spool();
    spool.add(text);
    return fitted(spool.finish());
  }

  tools::Excerpt fitted(tools::Excerpt input) {
    input.text = utf8::without_bom(input.text);
    if (trim(input.text).empty()) return {};
    // Screening spells out invisible characters, which may make the text outgrow the window after all.
    if (input_.untrusted && !input.truncated &&
        scan::with_invisible_shown(input.text).size() > inline_limit(model_)) {
      tools::Spool spool(context_, "input", input.text.size() / 4, mask::Origin::elsewhere);
      spool.add(input.text);
      input = spool.finish();
    }
    return input;
  }

  void read_image(const Path& path) {
    const std::optional<Image> image =
        image_from_bytes(setup::read_option_file("--image", path, max_image_size));
    if (!image) throw Error(Exit::usage, concat("--image: ", path, " is not a PNG, JPEG, GIF or WebP file"));
    task_.images.push_back(*image);
  }

  tools::Spool new_spool() { return {context_, "input", inline_limit(model_), mask::Origin::elsewhere}; }

  void read_text(int fd, const std::string& name, tools::Spool& spool) {
    TextOnly text(name, [&](std::string_view bytes) { spool.add(bytes); });
    read_to_end(fd, name, max_input_size, [&](std::string_view bytes) { text.add(bytes); });
    text.finish();
  }

  /// Waits for a slow producer, since answering without its input would be wrong, and says so on stderr.
  void read_to_end(int fd, const std::string& name, size_t limit, const os::OutputHandler& take) {
    if (S_ISDIR(status_of(fd).st_mode)) throw Error(Exit::usage, name + " is a directory");
    std::array<char, 64 * KiB> buffer;
    bool announced = false;
    for (size_t size = 0;;) {
      while (!os::wait_readable(fd, announced ? os::Deadline::never() : os::Deadline::after(quiet_wait))) {
        warn_(concat("waiting for the end of ", name,
                     fd == STDIN_FILENO ? "; pass -n if there is no input" : ""));
        announced = true;
      }
      const std::string_view bytes = os::read_some(fd, buffer, name);
      if (bytes.empty()) return;
      if ((size += bytes.size()) > limit)
        throw Error(Exit::usage, concat(name, " is over the limit of ", limit / MiB, " MiB"));
      take(bytes);
    }
  }

  static os::Stat status_of(int fd) {
    os::Stat status{};
    fstat(fd, &status);
    return status;
  }

  const setup::InputOptions& input_;
  const config::ModelInfo& model_;
  tools::Context& context_;
  const config::Warn& warn_;
  Task task_;
};

/// Moves a spooled part of the task into the session. With no session, it stays in the temp directory.
void keep_spooled(tools::Excerpt& part, bool is_untrusted, const session::Log* log, tools::Context& context) {
  const auto file = std::ranges::find(context.spool_files, part.file, &tools::SpoolFile::path);
  if (file == context.spool_files.end()) return;
  file->is_untrusted = is_untrusted;
  if (!log) return;
  session::record_or_stop(
      [&] { file->path = session::keep_input(log->directory(), part.file, is_untrusted); });
  context.workspace.open_input(file->path.parent_path());
  part.text = replace_all(part.text, part.file.native(), file->path.native());
}

void screen(std::string& text, const Workbench& bench) {
  for (const auto& attachment : bench.attachments()) attachment->review_untrusted_input(text);
}

/// In one pass, so that braces in a field stay as they are.
std::string filled(std::string_view text, const std::map<std::string, tools::Excerpt>& fields) {
  std::string result;
  while (!text.empty()) {
    const auto field =
        std::ranges::find_if(fields, [&](const auto& one) { return text.starts_with(one.first); });
    const size_t size =
        field == fields.end() ? std::min(text.find('{', 1), text.size()) : field->first.size();
    result += field == fields.end() ? text.substr(0, size) : field->second.text;
    text.remove_prefix(size);
  }
  return result;
}

/// If it is withheld the run goes on without it, or one poisoned answer would stop every later run.
std::string recollections(const Workbench& bench, const config::Warn& warn) {
  std::string text;
  for (const auto& attachment : bench.attachments()) text += attachment->recollection();
  try {
    if (text.empty()) return "";
    screen(text, bench);
    return "\n\nEarlier runs of this task left this. It says what was reported; check the present state "
           "yourself.\n" +
           text;
  } catch (const Error& error) {
    warn(concat("--remember: ", error.what()));
    return "";
  }
}

}  // namespace

UserMessage Task::message() const {
  Strings parts{filled(prompt, fields), filled(file.text, fields)};
  std::erase(parts, "");
  if (input.text.empty()) return {join(parts, "\n\n"), images};
  // Untrusted input gets tags of its own from screening.
  parts.push_back(parts.empty() || is_untrusted
                      ? input.text
                      : concat("<stdin>\n", input.text, input.text.ends_with('\n') ? "" : "\n", "</stdin>"));
  return {join(parts, "\n\n"), images};
}

Task read_task(const setup::Plan& plan, const config::ModelInfo& model, tools::Context& context,
               const config::Warn& warn) {
  Task task = TaskReader(plan.input, model, context, warn).read(!plan.needs_prompt);
  task.inline_commands = plan.inline_commands;
  return task;
}

Task task_from(UserMessage message, const setup::InputOptions& input, const config::ModelInfo& model,
               tools::Context& context, const config::Warn& warn) {
  return TaskReader(input, model, context, warn).adopt(std::move(message));
}

void run_inline_commands(Task& task, Workbench& bench) {
  std::string& text = task.prompt.empty() ? task.input.text : task.prompt;
  size_t done = 0;
  for (const auto& [written, script] : task.inline_commands) {
    const std::string shown = utf8::escaped(bench.context().masker.mask(written));
    const size_t at = text.find(shown, done);
    if (at == npos) continue;
    const std::string output = bench.output_of(script);
    text.replace(at, shown.size(), output);
    done = at + output.size();
  }
}

Path archive(std::string_view text, const session::Log* log, tools::Context& context) {
  tools::Spool spool(context, "results", 0, mask::Origin::elsewhere);
  spool.add(text);
  tools::Excerpt kept = spool.finish();
  // A part of it may be read without the tags that mark that part as an outsider's.
  keep_spooled(kept, scan::holds_untrusted_text(text), log, context);
  return context.spool_files.back().path;
}

UserMessage hand_over(Task task, Journal& journal, Workbench& bench, const config::Warn& warn) {
  const session::Log* log = journal.log();
  // A sandbox that has a background process can't be given another directory later.
  if (log && task.more_may_follow) bench.workspace().open_input(session::input_directory(log->directory()));
  keep_spooled(task.file, false, log, bench.context());
  keep_spooled(task.input, task.is_untrusted, log, bench.context());
  if (task.is_untrusted && !task.input.text.empty()) {
    screen(task.input.text, bench);
    if (task.prompt.empty() && task.file.text.empty()) task.prompt = strangers_task;
  }
  for (auto& [name, field] : task.fields) {
    keep_spooled(field, task.is_untrusted, log, bench.context());
    if (task.is_untrusted && !field.text.empty()) screen(field.text, bench);
  }
  UserMessage message = task.message();
  if (!task.fields.empty() && trim(message.text).empty()) message.text = empty_pipe_note;
  if (task.has_empty_pipe) {
    warn("stdin is empty, so the model gets only the prompt; pass -n if no input is meant");
    message.text += concat("\n\n", empty_pipe_note);
  }
  message.text += recollections(bench, warn);
  if (task.unseen_images > 0)
    message.text +=
        concat("\n\n[This came with ", count_of(task.unseen_images, "image"), " that you cannot see.]");
  for (const auto& attachment : bench.attachments()) attachment->review_task(message);
  return message;
}

void open_kept_input(const session::KeptInput& input, tools::Context& context) {
  context.workspace.open_input(input.path.parent_path());
  context.spool_files.push_back({input.path, input.is_untrusted});
}

}  // namespace zero::run
