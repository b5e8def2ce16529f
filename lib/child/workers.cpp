#include "child/workers.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "os/process_limit.hpp"
#include "os/signals.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"

namespace zero::child {
namespace {

constexpr Duration time_between_preparations = 1min;
/// Our ends of a worker's five pipes.
constexpr size_t descriptors_per_worker = 5;
constexpr size_t other_descriptors = 32;
/// The worker and a sandboxed command, each with its subreaper, and a few for that command to start.
constexpr size_t processes_per_worker = 12;

void put_on_stdin(std::string_view input) {
  const os::Fd file(input.empty() ? open("/dev/null", O_RDONLY | O_CLOEXEC)
                                  : memfd_create("stdin", MFD_CLOEXEC));
  if (!input.empty()) os::write_all(file.get(), input, "a run's input");
  if (lseek(file.get(), 0, SEEK_SET) < 0 || dup2(file.get(), STDIN_FILENO) < 0)
    throw SystemError("cannot hand a run its input");
}

}  // namespace

Workers::Workers(Options options) : options_(std::move(options)) {
  os::raise_open_file_limit();
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const size_t descriptors = std::max<size_t>(files.rlim_cur, other_descriptors) - other_descriptors;
  make_do_with(descriptors / descriptors_per_worker, "ulimit -n allows no more");
  make_do_with(os::room_for_processes() / processes_per_worker, "the limit on processes allows no more");
  most_by_limits_ = options_.most;
}

void Workers::make_do_with(size_t most, std::string_view why) {
  most = std::max<size_t>(1, most);
  if (most >= options_.most) return;
  options_.most = most;
  idle_.clear();
  options_.warn(concat("going on with ", count_of(most, "run"), " at once, since ", why));
}

Workers::Busy Workers::start(const Strings& flags, std::string_view input, const Path& directory) {
  std::unique_ptr<Worker> worker;
  while (!worker) {
    os::wait_until([this] { return busy_ < options_.most; });
    try {
      worker = idle_or_new();
    } catch (const Error& error) {
      if (busy_ == 0 && options_.most == 1) throw;
      // The runs need some room too, for their commands.
      make_do_with(busy_ / 2, concat("it ", error.what()));
    }
  }
  worker->send(json::dump({{"flags", flags}, {"input", input}, {"directory", directory.native()}}) + "\n");
  ++busy_;
  return {worker.release(), [this](Worker* ended) {
            --busy_;
            std::default_delete<Worker>()(ended);
          }};
}

void Workers::give_back(Busy worker) {
  if (worker->generation != generation_ || busy_ + idle_.size() > options_.most) return;
  --busy_;
  idle_.emplace_back(worker.release());
}

std::unique_ptr<Workers::Worker> Workers::idle_or_new() {
  if (next_preparation_.passed()) {
    next_preparation_ = os::Deadline::after(time_between_preparations);
    options_.most = std::min(2 * options_.most, most_by_limits_);  // a shortage may have passed
    generation_ = options_.prepare();
    std::erase_if(idle_, [this](const auto& worker) { return worker->generation != generation_; });
  }
  while (!idle_.empty()) {
    std::unique_ptr<Worker> worker = std::move(idle_.back());
    idle_.pop_back();
    if (!worker->has_died()) return worker;
  }
  auto worker = std::make_unique<Worker>(
      os::Program{.before_exec = [this] { serve(); }, .waits_for_room = busy_ == 0}, GiB);
  worker->generation = generation_;
  return worker;
}

void Workers::serve() const {
  os::close_other_descriptors({});
  os::restore_open_file_limit();
  os::install_signal_handlers();
  Exit exit = Exit::done;
  try {
    const os::Fd requests(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    LineBuffer lines(GiB);
    for (std::array<char, 64 * KiB> buffer; exit == Exit::done;) {
      const std::optional<std::string_view> line = lines.next();
      if (!line) {
        os::wait_readable(requests.get(), os::Deadline::never());
        const std::string_view bytes = os::read_some(requests.get(), buffer, "the next run");
        if (bytes.empty()) break;
        lines.feed(bytes);
        continue;
      }
      const Json request = json::parse(*line);
      put_on_stdin(json::text(request, "input"));
      const std::string& directory = json::text(request, "directory");
      if (!directory.empty() && chdir(directory.c_str()) != 0) throw SystemError("cannot enter " + directory);
      exit = options_.exec(json::texts(request, "flags"), options_.environment);
      os::set_time_limit(0ms);
      if (!directory.empty()) std::ignore = chdir("/");  // so that it can be unmounted
      if (exit == Exit::done) os::print(concat(idle_line, "\n"));
    }
  } catch (const std::exception& error) {
    const auto* failure = dynamic_cast<const Failure*>(&error);
    if (exit == Exit::done) exit = failure ? failure->exit() : Exit::failure;
    dprintf(STDERR_FILENO, "%s\n", error.what());
  }
  _exit(static_cast<int>(exit));
}

}  // namespace zero::child
