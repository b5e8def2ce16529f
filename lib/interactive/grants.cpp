#include "interactive/grants.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/version.hpp"
#include "config/load.hpp"
#include "os/atomic_file.hpp"
#include "os/lock.hpp"

namespace zero::interactive {
namespace {

constexpr int64_t grants_version = 1;
constexpr size_t max_grants_size = MiB;

}  // namespace

Json grants_json(const std::vector<Grant>& grants) {
  Json list = Json::array();
  for (const Grant& grant : grants) {
    list.push_back({{"id", grant.id},
                    {"workspace", grant.workspace},
                    {"tool", grant.tool},
                    {"scope", grant.scope},
                    {"approvedAt", grant.approved_at}});
  }
  return {{"version", grants_version}, {"grants", list}};
}

std::vector<Grant> Grants::all() const {
  const Json document = directory_.empty() ? Json() : config::read_json_file(file());
  refuse_if_newer(file().native(), json::count(document, "version"), grants_version);
  if (!document.is_null() && !json::member(document, "grants").is_array())
    throw Error(Exit::setup, concat(file(), " has no \"grants\" array; fix or delete the file"));
  std::vector<Grant> grants;
  for (const Json& grant : json::items(document, "grants")) {
    grants.push_back({json::text(grant, "id"), json::text(grant, "workspace"), json::text(grant, "tool"),
                      json::text(grant, "scope"), json::text(grant, "approvedAt")});
  }
  return grants;
}

bool Grants::has(const std::string& id) const {
  return std::ranges::count(all(), id, &Grant::id) > 0;
}

void Grants::add(const Grant& grant) const {
  change([&](std::vector<Grant>& grants) {
    if (std::ranges::count(grants, grant.id, &Grant::id) == 0) grants.push_back(grant);
  });
}

std::vector<Grant> Grants::remove_if(const std::function<bool(const Grant&)>& goes) const {
  std::vector<Grant> removed;
  if (std::ranges::none_of(all(), goes)) return removed;
  change([&](std::vector<Grant>& grants) {
    std::ranges::copy_if(grants, std::back_inserter(removed), goes);
    std::erase_if(grants, goes);
  });
  return removed;
}

void Grants::change(const std::function<void(std::vector<Grant>&)>& edit) const {
  if (directory_.empty()) throw Error(Exit::setup, "there is nowhere to keep grants.json; set HOME");
  const os::Lock lock = os::Lock::take(concat(file(), ".lock"));
  std::vector<Grant> grants = all();
  edit(grants);
  const std::string text = json::pretty(grants_json(grants)) + '\n';
  if (text.size() > max_grants_size) throw Error(concat(file(), " is full; see zero sandbox grants"));
  os::write_private_file(file(), text);
}

}  // namespace zero::interactive
