#include "config/user_file.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json_edit.hpp"
#include "config/load.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"

namespace zero::config {
namespace {

Path required_user_file(const os::Environment& environment) {
  Path file = user_file(environment);
  if (file.empty()) throw Error(Exit::setup, "there is nowhere to keep config.json; set HOME");
  return file;
}

}  // namespace

UserFile::UserFile(const os::Environment& environment)
    : path_(required_user_file(environment)), lock_(os::Lock::take(concat(path_, ".lock"))) {
  const Json document = read_json_file(path_);
  if (!document.is_null() && !document.is_object())
    throw Error(Exit::setup, concat(path_, " must hold an object"));
  text_ = document.is_null() ? "{}\n" : os::read_small_file(path_, MiB).value_or("{}\n");
}

Json UserFile::get(const Strings& member) const {
  Json value = json::parse(text_, json::Comments::allowed);
  for (const std::string& key : member) value = Json(json::member(value, key));
  return value;
}

void UserFile::set(const Strings& member, const Json& value) {
  text_ = json::with_member(text_, member, value);
}

void UserFile::erase(const Strings& member) {
  text_ = json::without_member(text_, member);
}

void UserFile::save() const {
  os::write_private_file(path_, text_);
}

}  // namespace zero::config
