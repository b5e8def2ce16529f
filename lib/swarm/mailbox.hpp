#pragma once

#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace zero::swarm {

constexpr const char* lead_name = "orchestrator";
/// Whom `zero swarm send` writes as.
constexpr const char* person_name = "user";
constexpr const char* default_team = "default";

struct Mail {
  static constexpr size_t max_body_size = 64 * KiB;

  std::string from;
  std::string to;
  std::string subject;
  std::string body;
  std::string type = "message";  ///< or "handoff"
  std::string time;
  int64_t number = 0;  ///< from 1 in each mailbox
  bool is_read = false;

  Json to_json() const;
  /// With its body indented, so that nothing in it can pass for another message.
  std::string shown() const;
};

/// An append log that any number of processes write to, and a mark of how far it has been read.
class Mailbox {
 public:
  /// `name` and `team` are as from clean_name(). The lead and each member have one mailbox in all teams.
  Mailbox(const Path& swarm_directory, const std::string& team, const std::string& name);

  /// It is on disk when this returns. Too long a body, or too much unread mail, is an Error.
  void send(Mail mail) const;
  int64_t unread() const;
  /// The oldest unread mail, which then counts as read: as much as fits in `size`, but at least one.
  std::vector<Mail> take(size_t size) const;
  /// It marks nothing as read.
  std::vector<Mail> peek(bool only_unread) const;

 private:
  struct Mark {
    int64_t number;
    size_t offset;
  };
  Mark mark() const;
  int64_t last_number() const;
  Path file(std::string_view suffix) const { return concat(stem_, suffix); }

  Path stem_;
};

/// Whatever is not a letter, a digit, '_' or '-' becomes '-'.
std::string clean_name(std::string_view name, std::string_view if_empty);
/// The same, and "lead" stands for the lead.
std::string addressee(std::string_view name);

}  // namespace zero::swarm
