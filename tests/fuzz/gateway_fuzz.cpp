#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "credential/source.hpp"
#include "gateway/reply.hpp"

namespace {

using namespace zero;

void require(bool invariant) {
  if (!invariant) std::abort();
}

void check_task(const Json& served, const mask::Masker& masker) {
  const std::optional<gateway::GatewayTask> task =
      gateway::read_task(served, {gateway::Tier::team, "remote"}, masker);
  if (!task) return;
  const std::string file = task->as_file();
  require(task->tier != gateway::Tier::owner && !contains(task->id, "/"));
  require(std::ranges::count(file, '\n') == std::ssize(task->fields) + 2 && !contains(file, "\r"));
}

void check_token_file(std::string_view text) {
  const os::Environment none;
  const credential::Resolution finding =
      credential::walk({{credential::CredentialSource::Kind::token_file, "file", "file", {"T"}}},
                       {none, [&](const Path&) { return std::string(text); }});
  const credential::Candidate* winner = finding.winner();
  if (!winner) return;
  require(std::ranges::any_of(finding.secrets(),
                              [&](const std::string& secret) { return contains(secret, winner->value); }));
  const credential::TokenParts parts = credential::split_token(winner->value);
  require(winner->value.starts_with(parts.url) && winner->value.ends_with(parts.secret));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const mask::Masker masker;
  check_task(json::parse_or_null(text), masker);
  check_task({{"id", "a"}, {"task", text}}, masker);
  check_token_file(text);
  if (const auto reply = gateway::reply_for(text, gateway::Tier::guest, masker))
    require(utf8::is_valid(reply->body) && !reply->body.empty() && !contains(reply->body, "[channel:"));
  return 0;
}
