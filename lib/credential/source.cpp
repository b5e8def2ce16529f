#include "credential/source.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/dotenv.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"
#include "credential/variables.hpp"
#include "os/file.hpp"
#include "os/process.hpp"

namespace zero::credential {
namespace {

using Kind = CredentialSource::Kind;
using State = Candidate::State;

constexpr size_t largest_source = MiB;
constexpr Duration command_timeout = 30s;

std::optional<std::string> read_text_file(const Path& path) {
  std::optional<std::string> text = os::read_small_file(path, largest_source);
  if (text && (!utf8::is_valid(*text) || text->find('\0') != npos))
    throw Error(concat(path, " is not UTF-8 text"));
  return text;
}

/// Its stderr is dropped, since it may hold a value that nobody knows to mask yet.
std::string output_of_script(const std::string& script, const os::Environment& environment) {
  const os::Captured result = os::capture({{"/bin/sh", "-c", script}, without_token(environment)}, "",
                                          command_timeout, largest_source);
  if (!result.status) throw Error("it " + result.trouble);
  if (result.status != 0) throw Error(concat("it exited ", *result.status, "; run it by hand to see why"));
  return result.out;
}

/// Base64 padding is not an assignment, but "NAME_OF_A_VARIABLE=" is.
bool is_assignment(std::string_view line) {
  const std::vector<dotenv::Assignment> parsed = dotenv::parse(line);
  if (parsed.empty()) return false;
  const std::string& name = parsed.front().name;
  return parsed.front().value.find_first_not_of('=') != npos ||
         (contains(name, "_") && std::ranges::none_of(name, ascii::is_lower));
}

Strings bare_values(std::string_view text, Kind kind) {
  Strings values;
  for (text = utf8::without_bom(text); !text.empty();) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() || line.starts_with('#') || (kind == Kind::token_file && is_assignment(line))) continue;
    values.push_back(dotenv::parse(concat("value=", line)).front().value);
    if (kind != Kind::token_file) break;
  }
  return values;
}

std::string last_value_in(const std::vector<dotenv::Assignment>& assignments, std::string_view name) {
  const auto last =
      std::ranges::find(assignments.rbegin(), assignments.rend(), name, &dotenv::Assignment::name);
  return last == assignments.rend() ? "" : last->value;
}

void take_from_text(Candidate& candidate) {
  const std::vector<dotenv::Assignment> assignments = dotenv::parse(candidate.text);
  for (const std::string& name : candidate.source.names) {
    for (const dotenv::Assignment& assignment : assignments) {
      if (assignment.name != name) continue;
      candidate.secrets.push_back(assignment.value);
      if (assignment.written != assignment.value) candidate.secrets.push_back(assignment.written);
    }
    if (candidate.value.empty()) candidate.value = trim(last_value_in(assignments, name));
  }
  const Kind kind = candidate.source.kind;
  if (kind == Kind::env_file || (kind != Kind::token_file && !candidate.secrets.empty())) return;
  for (const std::string& value : bare_values(candidate.text, kind)) {
    if (candidate.value.empty()) candidate.value = value;
    candidate.secrets.push_back(value);
  }
}

void read_into(Candidate& candidate, const Readers& readers) {
  const CredentialSource& source = candidate.source;
  if (source.kind == Kind::issuer) {
    const ProviderKey& key = candidate.issued.emplace(source.issue(readers.refused_key));
    candidate.value = key.value;
    candidate.secrets = {key.value, key.aws_session_token};
    return;
  }
  if (source.kind == Kind::setting || source.kind == Kind::variable) {
    candidate.value = source.kind == Kind::setting ? std::string(trim(source.where))
                                                   : unquoted(readers.environment.get(source.where));
    candidate.secrets = {candidate.value};
    return;
  }
  candidate.text =
      source.is_file() ? readers.read_file(source.where).value_or("") : readers.run_command(source.where);
  take_from_text(candidate);
  if (candidate.value.empty() && source.need == CredentialSource::Need::filled)
    throw Error(source.is_file() ? source.where + " is missing or empty" : "it printed nothing");
}

void try_reading(Candidate& candidate, const Readers& readers) {
  try {
    read_into(candidate, readers);
    candidate.state = candidate.value.empty() ? State::absent : State::found;
  } catch (const Error& error) {
    candidate.state = State::refused;
    candidate.problem = error.what();
    candidate.is_outage = error.exit() == Exit::try_later;
  }
}

}  // namespace

Readers host_readers(const os::Environment& environment, Commands commands) {
  Readers readers{environment, read_text_file};
  if (commands == Commands::run) {
    readers.run_command = [&environment](const std::string& script) {
      return output_of_script(script, environment);
    };
  }
  return readers;
}

Resolution walk(const Table& table, const Readers& readers) {
  Resolution finding;
  for (const CredentialSource& source : table) {
    if (source.where.empty()) continue;
    const bool is_issuer = source.kind == Kind::issuer;
    finding.candidates.push_back({source, is_issuer && !source.issue ? State::absent : State::not_run});
    if (source.kind != Kind::command && !is_issuer) try_reading(finding.candidates.back(), readers);
  }
  for (Candidate& candidate : finding.candidates) {
    const bool reached = candidate.state == State::not_run && &candidate == finding.decisive();
    if (reached && readers.run_command) try_reading(candidate, readers);
  }
  return finding;
}

const Candidate* Resolution::decisive() const {
  auto found = std::ranges::find_if(candidates, &Candidate::is_fatal);
  if (found == candidates.end()) {
    found = std::ranges::find_if(candidates, [](const Candidate& candidate) {
      return candidate.state == State::found || candidate.state == State::not_run;
    });
  }
  return found == candidates.end() ? nullptr : &*found;
}

const Candidate* Resolution::winner() const {
  const Candidate* first = decisive();
  if (first && first->is_fatal())
    throw Error(first->is_outage ? Exit::try_later : Exit::setup,
                concat(first->source.kind == Kind::issuer ? "no credential from " : "refused ",
                       first->source.label, ": ", first->problem));
  return first;
}

void Resolution::name_skipped(const config::Warn& warn) const {
  for (const Candidate& candidate : candidates) {
    if (candidate.state == State::refused && !candidate.is_fatal())
      warn("skipping a credential file: " + candidate.problem);
  }
}

Strings Resolution::secrets() const {
  Strings all;
  for (const Candidate& candidate : candidates) {
    for (const std::string& value : candidate.secrets) {
      if (!value.empty()) all.push_back(value);
      const TokenParts parts = split_token(value);
      if (!parts.url.empty() && !parts.secret.empty()) all.push_back(parts.secret);
    }
  }
  return all;
}

void Resolution::register_in(mask::Masker& masker) const {
  for (const std::string& secret : secrets()) masker.add_secret(secret);
  for (const Candidate& candidate : candidates) {
    if (candidate.source.is_file() && !candidate.text.empty()) masker.add_file("", candidate.text);
  }
}

TokenParts split_token(std::string_view token) {
  const std::string folded = lowercase(token);
  const std::string_view separator = contains(token, "|") ? "|" : "%7c";
  const size_t at = folded.find(separator);
  if (at == npos || !(folded.starts_with("http://") || folded.starts_with("https://")))
    return {"", std::string(token)};
  return {std::string(token.substr(0, at)), std::string(token.substr(at + separator.size()))};
}

std::string last_assigned(std::string_view text, std::string_view name) {
  return last_value_in(dotenv::parse(text), name);
}

std::string unquoted(std::string_view value) {
  value = trim(value);
  const bool quoted =
      value.size() >= 2 && ascii::is_one_of(value.front(), "\"'") && value.back() == value.front();
  return std::string(quoted ? value.substr(1, value.size() - 2) : value);
}

std::string fingerprint(std::string_view value) {
  return "sha256:" + sha256_hex(value).substr(0, 8);
}

}  // namespace zero::credential
