#include "gateway/token_state.hpp"

#include "base/error.hpp"
#include "os/wait.hpp"

namespace zero::gateway {

TokenState::TokenState(credential::GatewayToken token, Duration recheck, const os::Environment& environment,
                       mask::Masker& masker, config::Warn log)
    : token_(std::move(token)),
      recheck_(recheck),
      environment_(environment),
      masker_(masker),
      log_(std::move(log)),
      status_{.gateway = masker.mask(token_.url().shown()), .token_source = token_.source()} {}

void TokenState::note_contact() {
  if (suspended_) return;
  if (!status_.connected)
    log_(concat("connected to ", status_.gateway, " with the token from ", token_.source()));
  status_.connected = true;
  status_.error.clear();
  status_.last_ok = os::now();
  status_.backoff = {};
  file_problem_.clear();
}

void TokenState::note_trouble(const std::string& problem, Duration backoff) {
  const std::string error = masker_.mask(problem);
  if (error != status_.error) log_("not connected: " + error);
  status_.connected = false;
  status_.error = error;
  status_.backoff = backoff;
}

void TokenState::note_refusal(const HttpResult& answer) {
  if (suspended_) return;
  const std::string refusal =
      concat("the gateway refused the token from ", token_.source(), " (", answer.summary(), ")");
  if (!token_.can_rotate())
    throw Error(Exit::setup, refusal + "; give it a good one, and start the bridge again");
  suspended_ = true;
  note_trouble(refusal, recheck_);
  reread();
}

HttpResult TokenState::send(Connection& connection, const HttpCall& request) {
  const credential::GatewayToken sent = token_;
  HttpResult answer = connection.send(request, sent);
  if (answer.is_refusal() && sent.secret() == token_.secret()) note_refusal(answer);
  return answer;
}

void TokenState::watch_token() {
  for (size_t rechecks = 0;;) {
    if (!suspended_) rechecks = 0;
    os::wait_until([this] { return suspended_ || wants_probe_; });
    if (!wants_probe_) {
      os::sleep_for(recheck_);
      reread();
      wants_probe_ |= ++rechecks % 2 == 0;
    }
    if (!std::exchange(wants_probe_, false)) continue;
    const credential::KeyVerdict::Kind verdict =
        verdict_from(Connection(environment_).send(probe_request(), token())).kind;
    if (verdict == credential::KeyVerdict::Kind::accepted) note_contact();
    // If the probe gives no verdict, the next poll will.
    if (verdict != credential::KeyVerdict::Kind::refused) suspended_ = false;
  }
}

void TokenState::reread() {
  try {
    const bool adopted =
        token_.rotate(credential::host_readers(environment_, credential::Commands::assumed), masker_);
    file_problem_.clear();
    if (!adopted) return;
    log_("adopted a new token from " + token_.source());
    status_.token_source = token_.source();
    suspended_ = false;
    wants_probe_ = true;  // a probe tells sooner than a poll that is held
  } catch (const Error& error) {
    if (std::exchange(file_problem_, error.what()) != error.what())
      log_("cannot rotate the token: " + file_problem_);
  }
}

}  // namespace zero::gateway
