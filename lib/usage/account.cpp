#include "usage/account.hpp"

#include <algorithm>
#include "base/backoff.hpp"
#include "os/random.hpp"
#include "os/wait.hpp"
#include "usage/policy_ledger.hpp"

namespace zero::usage {
namespace {

/// With less room than this for an answer, a request waits while other runs may soon release their
/// reservations.
constexpr int64_t comfortable_output = 8192;
/// The estimate of a request is written anew each time that this much more output has come.
constexpr int64_t output_step = 250;
constexpr Duration longest_wait_for_room = 10min;

}  // namespace

Account::Account(Ledger ledger, Payer payer, const std::vector<SharedCap>& caps, config::Warn warn)
    : ledger_(std::move(ledger)),
      cap_usage_(caps),
      warn_(std::move(warn)),
      entry_{.at = os::rfc3339(os::now()), .payer = std::move(payer)} {
  if (is_capped()) look({});  // the long read, with no one kept waiting
  const os::Lock lock = ledger_.lock();
  ledger_.size_of(entry_.month());  // shows that it can be written
  reservation_.emplace(ledger_.new_reservation_file());
}

void Account::also_charge_policy(const std::vector<SharedCap>& caps) {
  const std::vector<SharedCap> ceilings = policy_caps(caps);
  if (ceilings.empty()) return;
  write_or_leave_policy_ledger(
      [&] { for_policy_ = std::make_unique<Account>(policy_ledger(), entry_.payer, ceilings, warn_); });
}

int64_t Account::reserve(const Tokens& prompt, int64_t output, const Tariff& tariff) {
  write_or_stop([&] { output = reserve_here(prompt, output, tariff); });
  try {
    if (for_policy_)
      write_or_leave_policy_ledger([&] { output = for_policy_->reserve_here(prompt, output, tariff); });
  } catch (const std::exception&) {
    // No request is made, so none may be charged.
    reservation_->clear();
    throw;
  }
  return output;
}

void Account::note_output(int64_t tokens) {
  write_or_stop([&] { note_output_here(tokens); });
  if (for_policy_) write_or_leave_policy_ledger([&] { for_policy_->note_output_here(tokens); });
}

void Account::settle(const event::Usage& usage) {
  write_or_stop([&] { settle_here(usage); });
  if (for_policy_) write_or_leave_policy_ledger([&] { for_policy_->settle_here(usage); });
}

Error Account::exhausted() const {
  CapUsage standing = cap_usage_;
  if (for_policy_) standing.raise_to(for_policy_->cap_usage_);
  return standing.exhausted();
}

int64_t Account::reserve_here(const Tokens& prompt, int64_t output, const Tariff& tariff) {
  entry_.payer.provider = tariff.provider;
  entry_.model = tariff.model;
  price_ = tariff.price;
  const os::Deadline deadline = os::Deadline::after(longest_wait_for_room);
  for (Backoff backoff{2ms, 200ms};;) {
    const std::optional<int64_t> granted = try_to_reserve(prompt, output);
    for (const std::string& damage : std::exchange(cap_usage_.damage, {})) warn_(damage);
    if (granted == 0) throw exhausted();
    if (granted) return *granted;
    if (deadline.passed())
      throw Error(Exit::try_later, "other runs have reserved all that is left of the budget");
    os::sleep_for(backoff.next());
  }
}

/// 0 if the money is spent, and nothing if it is only reserved.
std::optional<int64_t> Account::try_to_reserve(const Tokens& prompt, int64_t output) {
  const os::Lock lock = ledger_.lock();
  entry_.at = os::rfc3339(os::now());
  Tokens most = prompt;
  if (is_capped()) {
    look(ledger_.collect_reservations());
    most = costliest_prompt(prompt.prompt(), *price_);
    const int64_t alone = cap_usage_.output_that_fits(most, *price_, false);
    if (alone < smallest_useful_output) return 0;
    const int64_t now = cap_usage_.output_that_fits(most, *price_, true);
    if (now < std::min({alone, output, comfortable_output})) return std::nullopt;
    most.output = output = std::min(output, now);
  }
  entry_.request = os::random_hex(12);
  entry_.estimated = entry_.failed = true;
  entry_.set_tokens(prompt, price_);
  LedgerEntry costliest = entry_;
  costliest.set_tokens(most, price_);
  reservation_->hold({costliest, entry_, ledger_.size_of(entry_.month())}, is_capped());
  return output;
}

void Account::note_output_here(int64_t tokens) {
  if (tokens < entry_.tokens.output + output_step) return;
  Tokens so_far = entry_.tokens;
  so_far.output = tokens;
  entry_.set_tokens(so_far, price_);
  reservation_->revise(entry_);
}

void Account::settle_here(const event::Usage& usage) {
  entry_.set_tokens(usage.tokens, price_);
  entry_.cost = usage.cost;  // the tier, or the server's own account, may have made it another
  entry_.estimated = usage.estimated;
  entry_.failed = usage.failed;
  const os::Lock lock = ledger_.lock();
  ledger_.append({entry_});
  reservation_->clear();
}

void Account::look(const std::vector<LedgerEntry>& reservations) {
  cap_usage_.update(ledger_, entry_.day(), reservations);
}

void Account::write_or_stop(const std::function<void()>& write) const {
  try {
    write();
  } catch (const SystemError& error) {
    throw Stop(is_capped() ? Exit::setup : Exit::failure,
               concat("the spend cannot be recorded, so the run stops: ", error.what()));
  }
}

/// To stop would let any user stop another's runs, by filling /var/tmp or by taking that name first.
void Account::write_or_leave_policy_ledger(const std::function<void()>& write) {
  try {
    write();
  } catch (const SystemError& error) {
    for_policy_.reset();
    warn_(concat("the policy's budget is counted only in this user's own ledger: ", error.what()));
  }
}

}  // namespace zero::usage
