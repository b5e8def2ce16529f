#include "sandbox/gatekeeper.hpp"

#include <algorithm>
#include <csignal>

#include "base/utf8.hpp"
#include "base/wildcard.hpp"
#include "grant/viewers.hpp"
#include "net/tcp.hpp"
#include "sandbox/lister.hpp"
#include "shell/spelling.hpp"

namespace zero::sandbox {
namespace {

using Kind = broker::Errand::Kind;

/// A connection takes several descriptors, and commands must not use up zero's.
constexpr size_t most_errands = 100;

bool names_target(const std::string& variable) {
  static const Strings patterns = split(
      "KUBECONFIG PGHOST PGPORT PGDATABASE PGUSER PGSERVICE COMPOSE_FILE COMPOSE_PROJECT_NAME *_HOST *_ADDR "
      "*_PROFILE *_REGION *_CONTEXT *_NAMESPACE *_PROJECT *_WORKSPACE *_INVENTORY *_ENV",
      " ");
  return matches_any(patterns, variable);
}

os::Fd await_descriptor(const os::Fd& socket) {
  os::wait_readable(socket.get(), os::Deadline::never());
  os::Fd descriptor = os::receive_descriptor(socket);
  if (!descriptor) throw Error("the command has gone");
  return descriptor;
}

}  // namespace

Gatekeeper::Gatekeeper(grant::Grants grants, const os::Environment& own, os::Environment for_programs,
                       Path directory, mask::Masker& masker)
    : grants_(std::move(grants)),
      for_programs_(std::move(for_programs)),
      directory_(std::move(directory)),
      masker_(masker),
      host_arguments_(masker),
      egress_(grants_, own) {
  for (const char* name : {"PAGER", "GIT_PAGER", "SYSTEMD_PAGER"}) for_programs_.set(name, "cat");
  egress_.on_other_host = [this](const std::string& host) { blocks_.push_back(block_of_host(host)); };
}

Strings Gatekeeper::targets() const {
  Strings found;
  for (const auto& [name, value] : for_programs_.all()) {
    if (names_target(name) && utf8::is_valid(value) && masker_.as_known().find(value).empty())
      found.push_back(concat(name, "=", value));
  }
  return found;
}

void Gatekeeper::aim_at(const Strings& earlier) {
  for (const std::string& target : targets()) for_programs_.unset(std::string(cut(target, '=').first));
  for (const std::string& target : earlier) {
    const auto [name, value] = cut(target, '=');
    for_programs_.set(std::string(name), std::string(value));
  }
}

int Gatekeeper::socket() {
  if (!channel_) {
    channel_.emplace();
    server_.emplace([this] { serve(); });
  }
  return channel_->child.get();
}

void Gatekeeper::serve() {
  const auto has_room = [this] {
    return errands_.size() < most_errands || std::ranges::any_of(errands_, &os::Coroutine::has_ended);
  };
  while (os::wait_until(has_room) && os::wait_readable(channel_->parent.get(), os::Deadline::never())) {
    forget_finished_errands();
    const auto packet = std::make_shared<os::Packet>(os::receive_packet(channel_->parent.get()));
    errands_.emplace_back([this, packet] {
      try {
        carry_out(broker::Errand::parse(packet->bytes), std::move(packet->descriptor));
      } catch (const Error&) {
        // Either side of a connection may break it off, and the command sees that for itself.
      }
    });
  }
}

void Gatekeeper::forget_finished_errands() {
  std::erase_if(errands_,
                [](const os::Coroutine& errand) { return errand.has_ended() && errand.await_end(); });
}

void Gatekeeper::carry_out(const broker::Errand& errand, os::Fd socket) {
  switch (errand.kind) {
    case Kind::connect: return connect(errand, socket);
    case Kind::dns_stream: return egress_.names.serve_stream(await_descriptor(socket));
    case Kind::dns_datagrams: return egress_.names.serve_datagrams(await_descriptor(socket), socket);
    default: break;
  }
  StubConnection stub(std::move(socket));
  for_programs_.set("PATH", grants_.safe_path());
  try {
    errand.kind == Kind::run || errand.kind == Kind::ask ? run_granted(errand, stub) : view(errand, stub);
  } catch (const Error& error) {
    stub.send(StubOrder::error, masker_.mask(concat("zero: ", Path(errand.words.front()).filename(),
                                                    " was not run: ", error.what(), "\n")));
    stub.exit(cannot_run);
  }
}

void Gatekeeper::connect(const broker::Errand& errand, const os::Fd& socket) {
  std::optional<egress::Egress::Route> route;
  char answer = broker::Errand::not_granted;
  try {
    route =
        egress_.connect(errand.words.at(0), static_cast<uint16_t>(parse_count(errand.words.at(1)).value()),
                        errand.reaches_network);
    if (route) answer = 0;
  } catch (const net::ConnectionFailed& failure) {
    answer = static_cast<char>(failure.number > 0 ? failure.number : EHOSTUNREACH);
  } catch (const Error&) {
    answer = EHOSTUNREACH;
  }
  os::send_packet(socket.get(), {&answer, 1});
  if (route) egress_.relay(await_descriptor(socket), std::move(*route));
}

bool Gatekeeper::is_approved(const broker::Errand& errand, StubConnection& stub) {
  if (!ask) throw Error("it needs a person's approval, and nobody can be asked here");
  const std::string input = stub.take_input();
  // Two commands of one pipeline may ask at once. A question is dropped if its command ends.
  if (stub.ends_before([this] { return !asking_since_; })) return false;
  asking_since_ = os::now();
  Answer answer = Answer::later;
  const os::Coroutine asking([&] { answer = ask(errand.words, input); });
  const bool has_ended = stub.ends_before([&] { return asking.has_ended(); });
  time_asked_ = time_spent_asking();
  asking_since_.reset();
  if (has_ended) return false;
  asking.await_end();
  if (answer == Answer::yes) return true;
  // The script must not take this for a failure, and go on to its plan B.
  kill(errand.supervisor, SIGTERM);
  stub.ends_before({});
  return false;
}

Duration Gatekeeper::time_spent_asking() const {
  return time_asked_ +
         (asking_since_ ? std::chrono::duration_cast<Duration>(os::now() - *asking_since_) : 0ms);
}

void Gatekeeper::run_granted(const broker::Errand& errand, StubConnection& stub) {
  // The directory could change what a rule means, and to run elsewhere in silence could hit the wrong files.
  if (errand.directory != directory_)
    throw Error(concat("a granted command runs only in ", directory_, "; cd there first"));
  if (errand.kind == Kind::ask && !is_approved(errand, stub)) return;
  host_arguments_.learn();  // it may list processes
  if (on_outside_run) on_outside_run(errand.words, false, std::nullopt);
  const std::optional<int> status = stub.run({.arguments = errand.words,
                                              .environment = for_programs_,
                                              .directory = directory_,
                                              .leaves_daemons = true},
                                             masker_);
  if (on_outside_run) on_outside_run(errand.words, true, status);
  if (status) stub.exit(*status);
}

/// The secrets in the command of a process that has ended are known only from its line.
grant::LineEdit Gatekeeper::line_edit_for(const grant::Viewer& viewer,
                                          std::span<const std::string> arguments) {
  if (!viewer.lists_commands(arguments)) return viewer.line_edit(arguments);
  return [this, edit = viewer.line_edit(arguments)](std::string_view line) {
    const std::string edited = edit ? edit(line) : std::string(line);
    std::string unquoted = edited;
    std::ranges::replace_if(
        unquoted, [](char c) { return c == '"' || c == '\'' || c == '\\'; }, ' ');
    host_arguments_.learn_listed(unquoted);
    return masker_.as_known().mask(edited);
  };
}

void Gatekeeper::view(const broker::Errand& errand, StubConnection& stub) {
  const grant::Viewer* viewer = errand.kind == Kind::view
                                    ? grant::find_viewer(Path(errand.words.front()).filename().native())
                                    : nullptr;
  if (viewer && viewer->needs_socket) host_arguments_.learn();
  stub.drop_input();
  os::Program program{errand.words, for_programs_, "/"};
  if (!errand.time_zone.empty()) program.environment.set("TZ", errand.time_zone);
  if (viewer && viewer->name == "journalctl") {
    std::erase(program.arguments, "--no-full");  // what is left of a secret in a shortened line is not masked
    stub.send(StubOrder::end_with_reader, "-");
  }
  if (!viewer) {
    if (std::error_code only_inside; std::filesystem::is_directory(errand.directory, only_inside))
      program.directory = errand.directory;
    confine_lister(program, host_arguments_);
  }
  const std::optional<int> status = stub.run(
      program, masker_, viewer ? line_edit_for(*viewer, std::span(errand.words).subspan(1)) : nullptr);
  if (status == 0 && viewer && errand.has_own_sockets) {
    Strings words = errand.words;
    words.emplace(words.begin() + 1, viewer->option_for_second_list);
    return stub.send(StubOrder::execute, join(words, std::string_view("\0", 1)) + '\0');
  }
  if (status) stub.exit(*status);
}

std::vector<Block> Gatekeeper::take_blocks() {
  if (server_ && server_->has_ended()) server_->await_end();
  forget_finished_errands();
  for (const auto& [name, rule] : egress_.names.take_refused_answers()) {
    blocks_.push_back(
        {concat("the host ", name, ", since that name leads to this host or a metadata service"),
         "--allow-net " + shell::quoted(rule)});
  }
  for (const std::string& name : egress_.names.take_refused()) blocks_.push_back(block_of_host(name));
  return std::exchange(blocks_, {});
}

void Gatekeeper::put_name_for_address(broker::Denial& denial) {
  if (denial.kind != broker::Denial::Kind::network) return;
  const auto [address, port] = cut(denial.subject, ' ');
  denial.subject = concat(egress_.names.names_of(std::string(address)).front(), " ", port);
}

}  // namespace zero::sandbox
