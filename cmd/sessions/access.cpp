#include <nlohmann/json.hpp>
#include "mask/json_strings.hpp"
#include "os/stdio.hpp"
#include "sessions/verbs.hpp"
#include "setup/known_secrets.hpp"
#include "setup/setup.hpp"
#include "workspace/resolve.hpp"
#include "workspace/workspace.hpp"

namespace zero::cmd::sessions {
namespace {

constexpr std::string_view statuses =
    "success, incomplete, blocked, over_budget, waiting, interrupted, error, running, killed or unreadable";

std::optional<std::string> parse_status(const std::string& text) {
  Strings known = split(statuses, ", ");
  std::erase(known, "or");
  return std::ranges::find(known, text) != known.end() ? std::optional(text) : std::nullopt;
}

}  // namespace

SessionAccess::SessionAccess(const Arguments& given, const os::Environment& given_environment)
    : arguments(given), environment(given_environment), directories(environment), store(directories.data) {
  setup::learn_environment(masker, environment);
}

session::Summary SessionAccess::named() const {
  return store.summarise(store.resolve(arguments.operands().front()));
}

void SessionAccess::visit_selected(const std::function<void(const session::Summary&)>& take) const {
  const std::optional<std::string> directory = arguments.value("cwd");
  const Path workspace = directory ? workspace::resolve(std::filesystem::absolute(*directory)).path : Path();
  const std::string since = arguments.day_or_time("since");
  const std::string until = arguments.day_or_time("until");
  const std::optional<std::string> status = arguments.parsed("status", parse_status, statuses);
  const std::optional<std::string> job = arguments.value("job");
  const std::optional<std::string> kind = arguments.value("kind");
  int64_t left = arguments.count("limit", 1).value_or(INT64_MAX);
  store.visit([&](const session::Summary& session) {
    const bool in_time = session.updated_at >= since &&
                         (until.empty() || session.created_at.compare(0, until.size(), until) <= 0);
    if (!in_time || (directory && !session.is_in(workspace)) || (status && session.status != *status) ||
        (job && session.job != *job) || (kind && session.kind != *kind))
      return true;
    take(session);
    return --left > 0;
  });
}

void SessionAccess::learn_secrets_of(const session::Summary& session) {
  std::error_code gone;
  const bool is_there = std::filesystem::is_directory(session.cwd, gone);
  try {
    const setup::Setup setup(is_there ? session.cwd : "/", false, environment, masker,
                             [](const std::string&) {});
    if (is_there) setup::learn_secret_files(setup, {session.cwd});
  } catch (const Error& error) {
    print_notes({concat("some secrets may not be known, and so not masked: ", error.what())});
  }
}

void SessionAccess::print(std::string_view text) const {
  os::print(masker.mask(text));
}

void SessionAccess::print_notes(const Strings& notes) const {
  for (const std::string& note : notes) os::print_note("zero: " + masker.mask(note));
}

void SessionAccess::report(const Json& json, std::string_view text) const {
  arguments.has("json") ? os::print(mask::masked_report(json, masker)) : print(text);
}

Json reference_to(const std::string& session_id, const session::Record& record) {
  return {{"id", concat(session_id, ":", record.sequence)},
          {"sequence", record.sequence},
          {"type", record.type},
          {"createdAt", record.created_at}};
}

}  // namespace zero::cmd::sessions
