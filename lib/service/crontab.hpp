#pragma once

#include "service/host.hpp"

namespace zero::service {

/// A crontab, cut at the block that is ours.
struct Crontab {
  std::string before;
  std::string block;  ///< with its marks; empty if there is none
  std::string after;

  /// It is an Error (Exit::setup) if the marks don't pair up, since what is ours can't be told then.
  static Crontab parse(std::string_view text);
  static std::string marked(std::string_view lines);
  /// Every other line stays as it was.
  std::string with(std::string_view new_block) const;
};

/// The one caller of crontab(1). `user` is empty for our own. Nothing if it isn't installed.
std::optional<Crontab> read_crontab(const HostPrograms& host, const std::string& user);
void write_crontab(const HostPrograms& host, const std::string& user, std::string_view text);

}  // namespace zero::service
