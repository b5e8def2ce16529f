#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/path.hpp"
#include "config/settings.hpp"
#include "mask/masker.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"

// The one place that reads a credential. A credential's precedence is a table of sources, which walk() reads.
namespace zero::credential {

/// What proves to a provider who we are.
struct ProviderKey {
  enum class Kind {
    api_key,  ///< goes in the header that the API has for it
    bearer,   ///< a token, which goes in Authorization
    aws,      ///< signs the request
  };

  std::string value;   ///< empty until its command or issuer has been asked
  std::string source;  ///< safe to show
  Kind kind = Kind::api_key;
  std::string aws_key_id;
  std::string aws_session_token;
  std::string project;        ///< the Google project that it belongs to, if known
  std::string quota_project;  ///< the one that it is billed to, if it is a person's
  std::optional<os::Time> expiry;
  std::optional<os::Time> renewal;  ///< from when on a new one should be fetched
  bool is_renewable = false;        ///< asking again may give another

  bool is_due() const { return value.empty() || (renewal && *renewal <= os::now()); }
};

/// A place where a credential may be.
struct CredentialSource {
  enum class Kind {
    setting,
    variable,
    env_file,    ///< NAME=value lines
    token_file,  ///< the same, or a line that assigns nothing
    key_file,    ///< the same, or whatever its first line holds
    command,
    issuer,  ///< a login or a cloud, which hands out short-lived keys
  };
  /// What it means when a file can't be used.
  enum class Need {
    none,      ///< a default file is named and skipped
    readable,  ///< the user named it, so a refusal is fatal: no other identity may stand in
    filled,    ///< so is its absence
  };

  Kind kind;
  std::string label;  ///< safe to show
  std::string where;  ///< the value itself, a variable, a path or a script; empty if there is no such source
  Strings names;      ///< that it may have in a file, the best first
  Need need = Need::none;
  std::string warning;  ///< for when it wins
  /// For an issuer that is set up. It gives another key than `refused` if it can.
  std::function<ProviderKey(const std::string& refused)> issue;

  bool is_file() const {
    return kind == Kind::env_file || kind == Kind::token_file || kind == Kind::key_file;
  }
};

using Table = std::vector<CredentialSource>;

/// All the I/O of a walk. Each throws an Error to refuse.
struct Readers {
  const os::Environment& environment;
  std::function<std::optional<std::string>(const Path&)> read_file;
  /// If this is unset, a command or an issuer is assumed to have the credential and is not asked.
  std::function<std::string(const std::string& script)> run_command;
  std::string refused_key;  ///< one that a server has just turned down
};

enum class Commands { run, assumed };
Readers host_readers(const os::Environment& environment, Commands commands);

/// What one source gave.
struct Candidate {
  enum class State { absent, found, refused, not_run };

  CredentialSource source;
  State state = State::absent;
  std::string value;
  std::string problem;  ///< why it was refused
  std::string text;     ///< all of its file
  Strings secrets;      ///< the value, and those that it displaced in its file
  std::optional<ProviderKey> issued;
  bool is_outage = false;  ///< it was refused for a reason that will pass

  bool is_fatal() const { return state == State::refused && source.need != CredentialSource::Need::none; }
};

struct Resolution {
  std::vector<Candidate> candidates;  ///< in the order of the table

  /// The first refusal that is fatal, or else the first source that has a value, or else null.
  const Candidate* decisive() const;
  /// The winner, or null. A refusal that is fatal is an Error (Exit::setup).
  const Candidate* winner() const;
  /// Warns of each default file that was refused.
  void name_skipped(const config::Warn& warn) const;
  /// Every value that was read, whole and in parts.
  Strings secrets() const;
  void register_in(mask::Masker& masker) const;
};

/// Reads every source, so that the losers can be masked too, but runs a command only if it is reached.
Resolution walk(const Table& table, const Readers& readers);

/// A token may name its gateway: "https://gateway/path|secret".
struct TokenParts {
  std::string url;
  std::string secret;
};
TokenParts split_token(std::string_view token);

/// What a .env gives `name`; empty if nothing.
std::string last_assigned(std::string_view text, std::string_view name);
/// Without the white space, and then one pair of quotes, that pasting brings along.
std::string unquoted(std::string_view value);
/// Tells values apart, and shows no part of them.
std::string fingerprint(std::string_view value);

}  // namespace zero::credential
