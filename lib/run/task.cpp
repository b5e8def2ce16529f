#include "run/task.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "base/utf8.hpp"
#include "os/process.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"
#include "protocol/image.hpp"
#include "run/stream_input.hpp"
#include "tools/spool.hpp"

namespace zero::run {
namespace {

constexpr size_t max_input_size = GiB;
constexpr Duration quiet_wait = 3s;
constexpr std::string_view stdin_opener = "<stdin>\n";
constexpr std::string_view stdin_closer = "</stdin>";

/// Half the window, at a cautious three bytes to a token, and never so much that its copies weigh on memory.
size_t inline_limit(const config::ModelInfo& model) {
  return std::clamp<size_t>(model.context_window * 3 / 2, KiB, 2 * MiB);
}

class TaskReader {
 public:
  TaskReader(const InputOptions& input, const config::ModelInfo& model, tools::Context& context,
             const config::Warn& warn)
      : input_(input), model_(model), context_(context), warn_(warn) {}

  UserMessage read() && {
    add(context_.masker.mask(utf8::repair(input_.prompt)));
    if (input_.stream_json) {
      read_messages();
    } else {
      if (input_.file) read_prompt_file(context_.workspace.folder() / *input_.file);
      if (stdin_is_piped()) read_stdin();
    }
    if (task_.text.empty() && !(input_.may_be_empty && input_.images.empty()))
      throw Error(Exit::usage, "no prompt; give one as an argument, with -f FILE or on stdin");
    for (const Path& path : input_.images) read_image(context_.workspace.folder() / path);
    return finish();
  }

  UserMessage adopt(UserMessage message) && {
    add_message(std::move(message));
    return finish();
  }

 private:
  UserMessage finish() {
    if (!model_.vision && !task_.images.empty()) {
      warn_(concat(model_.id, " cannot see images; leaving out ",
                   count_of(std::exchange(task_.images, {}).size(), "image")));
    }
    return std::move(task_);
  }

  /// nohup leaves a stdin that is open only for writing.
  bool stdin_is_piped() const {
    return input_.read_stdin && !os::is_terminal(STDIN_FILENO) &&
           (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) != O_WRONLY;
  }

  void add(std::string_view text) {
    if (!trim(text).empty()) task_.text.append(task_.text.empty() ? "" : "\n\n").append(text);
  }

  void read_prompt_file(const Path& path) {
    const os::Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (!file) throw Error(Exit::usage, SystemError(concat("--file: cannot read ", path)).what());
    const std::string text = spool(file.get(), path.native());
    if (trim(text).empty()) throw Error(Exit::usage, concat("--file: ", path, " is empty"));
    if (contains(text, std::string_view("\0", 1)))
      throw Error(Exit::usage, concat("--file: ", path, " is not text in UTF-8"));
    add(trim(replace_all(text, "\r\n", "\n")));
  }

  void read_stdin() {
    const std::string text = spool(STDIN_FILENO, "stdin");
    if (trim(text).empty()) return;
    add(task_.text.empty() ? text
                           : concat(stdin_opener, text, text.ends_with('\n') ? "" : "\n", stdin_closer));
  }

  void read_messages() {
    std::string lines;
    if (input_.file) {
      lines = read_option_file("--file", context_.workspace.folder() / *input_.file, max_stream_input_size);
    } else if (stdin_is_piped()) {
      read_to_end(STDIN_FILENO, "stdin", max_stream_input_size,
                  [&](std::string_view bytes) { lines += bytes; });
    }
    add_message(parse_stream_input(lines));
  }

  void add_message(UserMessage message) {
    tools::Spool spool(context_, "input", inline_limit(model_), mask::Origin::elsewhere);
    spool.add(message.text);
    add(spool.finish().text);
    task_.images = std::move(message.images);
  }

  void read_image(const Path& path) {
    const std::optional<Image> image = image_from_bytes(read_option_file("--image", path, max_image_size));
    if (!image) throw Error(Exit::usage, concat("--image: ", path, " is not a PNG, JPEG, GIF or WebP file"));
    task_.images.push_back(*image);
  }

  std::string spool(int fd, const std::string& name) {
    tools::Spool spool(context_, "input", inline_limit(model_), mask::Origin::elsewhere);
    read_to_end(fd, name, max_input_size, [&](std::string_view bytes) { spool.add(bytes); });
    return std::string(utf8::without_bom(spool.finish().text));
  }

  /// A slow producer is waited for, since answering without its input would be wrong; but not in silence.
  void read_to_end(int fd, const std::string& name, size_t limit, const os::OutputHandler& take) {
    if (S_ISDIR(status_of(fd).st_mode)) throw Error(Exit::usage, name + " is a folder");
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

  const InputOptions& input_;
  const config::ModelInfo& model_;
  tools::Context& context_;
  const config::Warn& warn_;
  UserMessage task_;
};

}  // namespace

UserMessage read_task(const InputOptions& input, const config::ModelInfo& model, tools::Context& context,
                      const config::Warn& warn) {
  return TaskReader(input, model, context, warn).read();
}

UserMessage task_from(UserMessage message, const config::ModelInfo& model, tools::Context& context,
                      const config::Warn& warn) {
  return TaskReader({}, model, context, warn).adopt(std::move(message));
}

std::optional<std::string> take_piped_input(const InputOptions& input, UserMessage& task) {
  if (input.stream_json || (trim(input.prompt).empty() && !input.file)) return std::exchange(task.text, {});
  // If the prompt holds the same tag, more is taken, never less.
  const size_t tag = task.text.find(stdin_opener);
  if (tag == npos || !task.text.ends_with(stdin_closer)) return std::nullopt;
  std::string piped = task.text.substr(tag + stdin_opener.size());
  piped.resize(piped.size() - stdin_closer.size());
  task.text = trim(task.text.substr(0, tag));
  return piped;
}

std::string read_option_file(std::string_view option, const Path& path, size_t limit) {
  try {
    return os::read_named_input(path, limit);
  } catch (const Error& error) {
    throw Error(Exit::usage, concat(option, ": ", error.what()));
  }
}

}  // namespace zero::run
