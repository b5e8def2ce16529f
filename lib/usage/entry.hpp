#pragma once

#include <optional>
#include <string>
#include "protocol/tokens.hpp"

namespace zero::usage {

/// Whom a request is charged to.
struct Payer {
  std::string session;
  std::string project;
  std::string job;
  std::string provider;
};

/// One request, as a line of the ledger.
struct LedgerEntry {
  std::string request;  ///< an id
  std::string at;       ///< when it was sent, in the form of os::rfc3339
  Payer payer;
  std::string model;
  Tokens tokens;
  std::optional<Money> cost;  ///< unknown for a model with no price
  Money saved;                ///< by the cache; negative if writing it cost more than reading it saved
  bool estimated = false;
  bool failed = false;

  std::string_view day() const { return std::string_view(at).substr(0, 10); }
  std::string_view month() const { return std::string_view(at).substr(0, 7); }
  void set_tokens(const Tokens& used, const std::optional<Price>& price);

  std::string to_json() const;
  /// False if the line is no entry. It fills in this object, to spare allocations. An entry from a newer zero
  /// is an Error (Exit::setup).
  bool read_json(std::string_view line);
};

}  // namespace zero::usage
