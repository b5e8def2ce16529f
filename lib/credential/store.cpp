#include "credential/store.hpp"

#include <algorithm>
#include <set>

#include "base/dotenv.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"
#include "credential/source.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/lock.hpp"

namespace zero::credential {
namespace {

/// Quoted so that a shell reads it as we do.
std::string assignment_line(const std::string& name, std::string_view value) {
  if (!contains(value, "'")) return concat(name, "='", value, "'\n");
  std::string escaped(value);
  for (const char* special : {"\\", "\"", "$", "`"})
    escaped = replace_all(escaped, special, concat("\\", special));
  return concat(name, "=\"", escaped, "\"\n");
}

std::string checked_as_text(std::string value) {
  if (utf8::printable(value) != value)
    throw Error(Exit::usage, "the value has control characters, or is not UTF-8 text");
  return value;
}

std::string value_in(std::string_view input, const Strings& names, bool may_span_lines) {
  input = trim(utf8::without_bom(input));
  if (may_span_lines && contains(input, "\n")) return checked_as_text(replace_all(input, "\r\n", "\n"));
  std::string value = unquoted(input);
  if (contains(input, "\n")) throw Error(Exit::usage, "a credential is one line, and this has several");
  for (const std::string& name : names) {
    if (std::string assigned = last_assigned(input, name); !assigned.empty()) value = std::move(assigned);
  }
  if (value.empty()) throw Error(Exit::usage, "no value was given, so nothing is stored");
  return checked_as_text(std::move(value));
}

/// Returns whether it dropped any.
bool replace_assignments(const Path& file, const Strings& names, std::string_view new_line) {
  if (file.empty()) throw Error(Exit::setup, "there is no directory for credentials; set HOME");
  const os::Lock lock = os::Lock::take(std::filesystem::absolute(file).concat(".lock"));
  const os::Environment none;
  const std::string old_text = host_readers(none, Commands::assumed).read_file(file).value_or("");
  std::set<size_t> dropped;
  for (const dotenv::Assignment& assignment : dotenv::parse(old_text)) {
    if (std::ranges::find(names, assignment.name) == names.end()) continue;
    for (ptrdiff_t more = std::ranges::count(assignment.written, '\n'); more >= 0; --more)
      dropped.insert(assignment.line + more);
  }
  std::string text;
  std::string_view rest = utf8::without_bom(old_text);
  for (size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (!dropped.contains(number)) text += concat(line, line.ends_with('\n') ? "" : "\n");
  }
  if (!dropped.empty() || !new_line.empty())
    os::write_private_file(std::filesystem::absolute(file), concat(text, new_line));
  return !dropped.empty();
}

}  // namespace

void store(const Path& file, const Strings& names, std::string_view input, bool may_span_lines) {
  std::string value = value_in(input, names, may_span_lines);
  const CredentialSource stored{CredentialSource::Kind::env_file, file, file, names,
                                CredentialSource::Need::readable};
  const os::Environment none;
  const Resolution finding = walk({stored}, host_readers(none, Commands::assumed));
  const std::string address = finding.winner() ? split_token(finding.winner()->value).url : "";
  if (!address.empty() && split_token(value).url.empty()) value = concat(address, "|", value);
  replace_assignments(file, names, assignment_line(names.front(), value));
}

Strings stored_names(const Path& file) {
  Strings names;
  for (const dotenv::Assignment& assignment : dotenv::parse(os::read_or_empty(file)))
    names.push_back(assignment.name);
  return names;
}

bool remove_stored(const Path& file, const Strings& names) {
  std::error_code absent;
  return std::filesystem::exists(file, absent) && replace_assignments(file, names, "");
}

}  // namespace zero::credential
