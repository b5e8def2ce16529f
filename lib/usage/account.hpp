#pragma once

#include <memory>

#include "protocol/model.hpp"
#include "usage/cap_usage.hpp"

namespace zero::usage {

/// One run's dealings with the ledger: a reservation before each request, and an entry after it.
class Account {
 public:
  /// Throws an Error if the ledger can't be written.
  Account(Ledger ledger, Payer payer, const std::vector<SharedCap>& caps, config::Warn warn);
  /// If the policy sets any of `caps`, has all that follows done in its ledger too.
  void also_charge_policy(const std::vector<SharedCap>& caps);

  /// Gives the part of `output` that the caps leave room for. It waits while that room is only reserved by
  /// other runs, and throws exhausted() if it is spent. Caps need a price.
  int64_t reserve(const Tokens& prompt, int64_t output, const Tariff& tariff);
  /// How much output has come so far. If the run is killed, it is charged for that and the prompt.
  void note_output(int64_t tokens);
  void settle(const event::Usage& usage);
  Error exhausted() const;

 private:
  // These three deal with this ledger alone, and throw a SystemError if it can't be written.
  int64_t reserve_here(const Tokens& prompt, int64_t output, const Tariff& tariff);
  void note_output_here(int64_t tokens);
  void settle_here(const event::Usage& usage);

  std::optional<int64_t> try_to_reserve(const Tokens& prompt, int64_t output);
  void look(const std::vector<LedgerEntry>& reservations);
  void write_or_stop(const std::function<void()>& write) const;
  void write_or_leave_policy_ledger(const std::function<void()>& write);
  bool is_capped() const { return !cap_usage_.lines().empty(); }

  Ledger ledger_;
  std::optional<Price> price_;
  CapUsage cap_usage_;
  config::Warn warn_;
  LedgerEntry entry_;
  std::optional<ReservationFile> reservation_;
  std::unique_ptr<Account> for_policy_;
};

}  // namespace zero::usage
