#include "base/utf8.hpp"
#include "completions/places.hpp"
#include "config/directories.hpp"
#include "cron/store.hpp"
#include "mask/masker.hpp"
#include "os/stdio.hpp"
#include "session/store.hpp"
#include "setup/known_secrets.hpp"

namespace zero::cmd {
namespace {

constexpr size_t most_sessions = 200;
constexpr size_t description_cells = 60;

template <auto script>
Exit print_script(const Arguments& /*arguments*/, const os::Environment& /*environment*/) {
  os::print(script(completions::all_places()));
  return Exit::done;
}

/// Lines of an id, a tab and a description, which is the user's text.
class Candidates {
 public:
  explicit Candidates(const os::Environment& environment) { setup::learn_environment(masker_, environment); }

  void print(std::string_view id, std::string_view description) const {
    os::print(concat(id, "\t", utf8::one_line(masker_.mask(description), description_cells), "\n"));
  }

 private:
  mask::Masker masker_;
};

Exit print_sessions(const Arguments& /*arguments*/, const os::Environment& environment) {
  const Candidates candidates(environment);
  size_t count = 0;
  session::Store(config::Directories(environment).data).visit([&](const session::Summary& session) {
    if (count == 0) candidates.print("last", "the newest session");
    candidates.print(session.id, session.title);
    return ++count < most_sessions;
  });
  return Exit::done;
}

Exit print_jobs(const Arguments& /*arguments*/, const os::Environment& environment) {
  const Candidates candidates(environment);
  cron::JobStore(environment)
      .survey(
          [&](const cron::Job& job) {
            if (job.label() != job.id) candidates.print(job.label(), job.spec.expr);
            candidates.print(job.id, job.label() != job.id ? job.label() : job.spec.expr);
          },
          [&](const std::string& id, const std::string& /*fault*/) { candidates.print(id, "broken"); });
  return Exit::done;
}

constexpr Command verbs[]{
    {"bash", "print the script for bash", {"completions bash"}, print_script<completions::bash_script>},
    {"zsh", "print the script for zsh", {"completions zsh"}, print_script<completions::zsh_script>},
    {"fish", "print the script for fish", {"completions fish"}, print_script<completions::fish_script>},
    {"sessions", "for the scripts: list the newest sessions' ids", {"completions sessions"}, print_sessions},
    {"jobs", "for the scripts: list the jobs' names and ids", {"completions jobs"}, print_jobs},
};

}  // namespace

extern const Command completions_command{
    .name = "completions",
    .summary = "print a completion script for bash, zsh or fish",
    .syntax = {.usage = "completions bash|zsh|fish",
               .description =
                   "Prints a script that completes commands, options, their values, and session and job ids.",
               .examples = R"sh(echo 'source <(zero completions bash)' >>~/.bashrc
echo 'source <(zero completions zsh)' >>~/.zshrc    # after compinit
zero completions fish >~/.config/fish/completions/zero.fish)sh"},
    .verbs = verbs,
};

}  // namespace zero::cmd
