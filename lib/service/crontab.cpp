#include "service/crontab.hpp"

#include "base/error.hpp"

namespace zero::service {
namespace {

constexpr std::string_view opening_mark = "# BEGIN zero hatch-install";
constexpr std::string_view closing_mark = "# END zero hatch-install";

Strings crontab_command(const std::string& user, const std::string& action) {
  return user.empty() ? Strings{"crontab", action} : Strings{"crontab", "-u", user, action};
}

}  // namespace

Crontab Crontab::parse(std::string_view text) {
  Crontab crontab;
  std::string* part = &crontab.before;
  const auto unpaired = [] {
    return Error(Exit::setup, concat("the crontab must have '", opening_mark, "' and then '", closing_mark,
                                     "' once each, or neither; fix it with crontab -e"));
  };
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const bool opens = trim(line) == opening_mark;
    const bool closes = trim(line) == closing_mark;
    if ((opens && part != &crontab.before) || (closes && part != &crontab.block)) throw unpaired();
    if (opens) part = &crontab.block;
    *part += line;
    if (closes) part = &crontab.after;
  }
  if (part == &crontab.block) throw unpaired();
  return crontab;
}

std::string Crontab::marked(std::string_view lines) {
  return concat(opening_mark, "\n", lines, closing_mark, "\n");
}

std::string Crontab::with(std::string_view new_block) const {
  const auto ended = [](const std::string& text) {
    return text.empty() || text.ends_with('\n') ? text : text + '\n';
  };
  return concat(ended(before), new_block, ended(after));
}

std::optional<Crontab> read_crontab(const HostPrograms& host, const std::string& user) {
  const std::optional<os::Captured> said = host.run(crontab_command(user, "-l"));
  if (!said) return std::nullopt;
  if (said->status == 0) return Crontab::parse(said->out);
  // To take any other failure for an empty crontab would wipe it. The second wording is BusyBox's.
  const bool has_none = contains(said->err, "no crontab for") ||
                        (contains(said->err, "can't open") && contains(said->err, "No such file"));
  if (said->status == 1 && said->out.empty() && has_none) return Crontab();
  throw Error(Exit::setup, "the crontab is unknown: crontab -l " + said->complaint());
}

void write_crontab(const HostPrograms& host, const std::string& user, std::string_view text) {
  host.require(crontab_command(user, "-"), text);
}

}  // namespace zero::service
