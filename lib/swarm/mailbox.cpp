#include "swarm/mailbox.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"
#include "base/version.hpp"
#include "os/append_log.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/lock.hpp"

namespace zero::swarm {
namespace {

constexpr int64_t mail_version = 1;
constexpr int64_t most_unread = 1000;
constexpr size_t max_subject_cells = 200;
constexpr size_t max_name_size = 80;

/// Its number is 0 if the line is damaged.
Mail mail_in(std::string_view line) {
  const Json object = json::parse_or_null(line);
  refuse_if_newer("a mailbox", json::count(object, "version"), mail_version);
  return {json::text(object, "from"),   json::text(object, "to"),   json::text(object, "subject"),
          json::text(object, "body"),   json::text(object, "type"), json::text(object, "time"),
          json::count(object, "number")};
}

bool is_one_agent(const std::string& name) {
  return name == lead_name || (contains(name, "-") && parse_count(name.substr(name.rfind('-') + 1)));
}

}  // namespace

Json Mail::to_json() const {
  Json object{{"from", from}, {"to", to},         {"body", body},   {"type", type},
              {"time", time}, {"number", number}, {"read", is_read}};
  if (!subject.empty()) object["subject"] = subject;
  return object;
}

std::string Mail::shown() const {
  return concat("From ", from, type == "handoff" ? ", on a handoff" : "",
                subject.empty() ? "" : ": " + subject, "\n  ", replace_all(chomp(body), "\n", "\n  "), "\n");
}

Mailbox::Mailbox(const Path& swarm_directory, const std::string& team, const std::string& name)
    : stem_(swarm_directory / "inboxes" / (is_one_agent(name) ? name : concat(team, ".", name))) {}

void Mailbox::send(Mail mail) const {
  if (trim(mail.body).empty()) throw Error(Exit::usage, "the message is empty");
  if (mail.body.size() > Mail::max_body_size)
    throw Error(Exit::usage, concat("the message has ", mail.body.size(), " bytes, and the limit is 64 KiB"));
  const os::Lock lock = os::Lock::take(file(".lock"));
  const int64_t last = last_number();
  if (last - mark().number >= most_unread)
    throw Error(Exit::try_later,
                concat(mail.to, " has ", most_unread, " unread messages, which is the limit"));
  mail.number = last + 1;
  mail.time = os::rfc3339(os::now());
  mail.subject = utf8::one_line(mail.subject, max_subject_cells);
  Json line = mail.to_json();
  line.erase("read");
  line["version"] = mail_version;
  os::AppendLog log(file(".jsonl"));
  log.append(json::dump(line));
  log.sync();
}

int64_t Mailbox::unread() const {
  const Mark read = mark();
  int64_t count = 0;
  for (os::LogReader lines(file(".jsonl"), read.offset); lines.next();) ++count;
  return count;
}

std::vector<Mail> Mailbox::take(size_t size) const {
  std::vector<Mail> taken;
  if (unread() == 0) return taken;
  const os::Lock lock = os::Lock::take(file(".lock"));
  Mark read = mark();
  os::LogReader lines(file(".jsonl"), read.offset);
  for (size_t used = 0; const std::optional<std::string_view> line = lines.next();
       read.offset = lines.offset()) {
    Mail mail = mail_in(*line);
    if (mail.number == 0)
      mail = {.from = "zero", .body = "A damaged message was skipped.", .number = read.number};
    if ((used += mail.shown().size()) > size && !taken.empty()) break;
    read.number = taken.emplace_back(std::move(mail)).number;
  }
  os::write_private_file(file(".read"), concat(read.number, " ", read.offset, "\n"));
  return taken;
}

std::vector<Mail> Mailbox::peek(bool only_unread) const {
  const Mark read = mark();
  std::vector<Mail> all;
  os::LogReader lines(file(".jsonl"), only_unread ? read.offset : 0);
  while (const std::optional<std::string_view> line = lines.next()) {
    Mail mail = mail_in(*line);
    mail.is_read = lines.offset() <= read.offset;
    if (mail.number > 0) all.push_back(std::move(mail));
  }
  return all;
}

Mailbox::Mark Mailbox::mark() const {
  const std::string text = os::read_or_empty(file(".read"));
  const auto [number, offset] = cut(trim(text), ' ');
  return {parse_count(number).value_or(0), static_cast<size_t>(parse_count(offset).value_or(0))};
}

int64_t Mailbox::last_number() const {
  const int64_t last = mail_in(os::AppendLog(file(".jsonl")).last_line()).number;
  return last > 0 ? last : mark().number + unread();
}

std::string clean_name(std::string_view name, std::string_view if_empty) {
  std::string clean(trim(name).empty() ? if_empty : trim(name).substr(0, max_name_size));
  std::ranges::replace_if(
      clean, [](char c) { return !ascii::is_alnum(c) && c != '_'; }, '-');
  return clean;
}

std::string addressee(std::string_view name) {
  return clean_name(name == "lead" ? "" : name, lead_name);
}

}  // namespace zero::swarm
