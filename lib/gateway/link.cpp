#include "gateway/link.hpp"

#include "base/error.hpp"

namespace zero::gateway {

Link::Link(credential::GatewayToken token, Duration recheck, const os::Environment& environment,
           mask::Masker& masker, config::Warn log)
    : token_(std::move(token)),
      recheck_(recheck),
      environment_(environment),
      masker_(masker),
      log_(std::move(log)),
      status_{.gateway = masker.mask(token_.url().shown()), .token_source = token_.source()} {}

void Link::note_contact() {
  if (suspended_) return;
  if (!status_.connected)
    log_(concat("connected to ", status_.gateway, " with the token from ", token_.source()));
  status_.connected = true;
  status_.error.clear();
  status_.last_ok = os::now();
  status_.backoff = {};
  file_problem_.clear();
}

void Link::note_trouble(const std::string& problem, Duration backoff) {
  const std::string error = masker_.mask(problem);
  if (error != status_.error) log_("not connected: " + error);
  status_.connected = false;
  status_.error = error;
  status_.backoff = backoff;
}

void Link::note_refusal(const Answer& answer) {
  if (suspended_) return;
  const std::string refusal =
      concat("the gateway refused the token from ", token_.source(), " (", answer.summary(), ")");
  if (!token_.can_rotate())
    throw Error(Exit::setup, refusal + "; give it a good one, and start the bridge again");
  suspended_ = true;
  rechecks_ = 0;
  note_trouble(refusal, recheck_);
  reread();
}

void Link::add_awaited(std::vector<pollfd>& fds) const {
  if (probe_) fds.push_back({probe_->fd(), POLLIN, 0});
}

void Link::advance() {
  if (const std::optional<Answer> answer = probe_ ? probe_->answer() : std::nullopt) {
    probe_.reset();
    const credential::Verdict::Kind verdict = verdict_from(*answer).kind;
    if (verdict == credential::Verdict::Kind::accepted) note_contact();
    // When the probe can't tell, only a poll can.
    if (verdict != credential::Verdict::Kind::refused) suspended_ = false;
  }
  if (!suspended_ || !next_recheck_.passed()) return;
  reread();
  if (suspended_ && ++rechecks_ % 2 == 0 && !probe_) probe_.emplace(probe_request(), token_, environment_);
}

void Link::reread() {
  next_recheck_ = os::Deadline::after(recheck_);
  try {
    const bool adopted =
        token_.rotate(credential::host_readers(environment_, credential::Commands::assumed), masker_);
    file_problem_.clear();
    if (!adopted) return;
    log_("adopted a new token from " + token_.source());
    status_.token_source = token_.source();
    suspended_ = false;
    probe_.emplace(probe_request(), token_, environment_);  // it tells sooner than a poll that is held
  } catch (const Error& error) {
    if (std::exchange(file_problem_, error.what()) != error.what())
      log_("cannot rotate the token: " + file_problem_);
  }
}

void Lane::add_awaited(std::vector<pollfd>& fds) const {
  if (call_) fds.push_back({call_->fd(), POLLIN, 0});
}

void Lane::collect() {
  const std::optional<Answer> answer = call_ ? call_->answer() : std::nullopt;
  if (!answer) return;
  call_.reset();
  take(*answer);
}

void Lane::dispatch() {
  if (call_ || is_resting() || link_.is_suspended()) return;
  const std::optional<Request> request = next();
  if (!request) return;
  secret_sent_ = link_.token().secret();
  call_.emplace(*request, link_.token(), link_.environment());
}

bool Lane::passes_on_refusal(const Answer& answer) {
  if (answer.is_refusal() && secret_sent_ == link_.token().secret()) link_.note_refusal(answer);
  return answer.is_refusal();
}

}  // namespace zero::gateway
