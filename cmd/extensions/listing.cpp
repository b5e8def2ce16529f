#include "listing.hpp"

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {
namespace {

using extension::Item;

constexpr size_t max_description_cells = 80;

extension::Scene listing_scene(const setup::Setup& setup) {
  extension::Scene scene = setup::scene_of(setup);
  scene.for_listing = true;
  return scene;
}

std::string_view state_of(const Item& item) {
  return !item.trusted ? "untrusted" : !item.fault.empty() ? "broken" : item.enabled ? "ok" : "off";
}

Json item_json(const Item& item) {
  Json fields{{"name", item.name},
              {"description", item.description},
              {"source", name_of(item.source)},
              {"state", state_of(item)}};
  if (!item.path.empty()) fields["path"] = item.path.native();
  if (!item.plugin.empty()) fields["plugin"] = item.plugin;
  if (!item.fault.empty()) fields["error"] = item.fault;
  return fields;
}

bool is_on(const extension::Shelf& shelf, const Item& item) {
  return item.plugin.empty() && item.path.parent_path().parent_path() == shelf.folder;
}

}  // namespace

Survey::Survey(const Arguments& arguments, const os::Environment& environment)
    : Inspection(arguments, environment), scene(listing_scene(setup())), arguments_(arguments) {}

Exit Survey::list(const extension::Items& items, std::string_view kind) const {
  Json entries = Json::array();
  std::vector<Strings> table;
  Exit exit = Exit::done;
  for (const Item& item : items) {
    if (item.shadowed) continue;
    for (const std::string& note : item.notes) scene.warn(note);
    if (!item.fault.empty()) scene.warn(item.fault);
    if (!item.fault.empty() && item.trusted) exit = Exit::setup;
    if (table.empty()) table.push_back({"NAME", "FROM", "STATE", "DESCRIPTION"});
    entries.push_back(item_json(item));
    table.push_back({item.name,
                     concat(name_of(item.source), item.plugin.empty() ? "" : " plugin ", item.plugin),
                     std::string(state_of(item)),
                     utf8::one_line(setup().masker.mask(item.description), max_description_cells)});
  }
  if (std::ranges::any_of(items, std::not_fn(&Item::trusted)))
    scene.warn(concat("the project's ", kind, " are not trusted; look at them, then run zero trust"));
  if (table.empty() && !arguments_.has("json"))
    scene.warn(concat("there are no ", kind, "; see zero ", kind, " --help"));
  print(entries, table);
  return exit;
}

void Survey::show(const Item& item, const Json& more, std::string_view body) const {
  Json fields = item_json(item);
  fields.update(more);
  std::vector<Strings> table;
  for (const auto& [key, value] : fields.items())
    table.push_back({key, value.is_string() ? value.get<std::string>() : json::dump(value)});
  if (!body.empty()) fields["body"] = body;
  print(fields, table);
  if (!body.empty() && !arguments_.has("json")) os::print(setup().masker.mask(concat("\n", body, "\n")));
}

Exit Survey::shelve(const extension::Shelf& shelf, const char* manifest,
                    const std::function<Item(Item)>& read) const {
  const auto inspect = [&](const Path& folder) {
    if (!std::filesystem::exists(folder / manifest))
      throw Error(Exit::usage, concat("there is no ", manifest, " at its top"));
    const Item item = read({.name = folder.filename(), .path = folder / manifest});
    item.vouch(scene.warn);
    std::string name = replace_all(item.name, " ", "-");
    if (extension::is_valid_name(name) && name != shelf.lock_name) return name;
    throw Error(Exit::usage,
                concat("'", item.name, "' cannot name a folder; use letters, digits, '.', '_' and '-'"));
  };
  try {
    const auto [name, pin] = shelf.add(
        {arguments_.operands().front(), arguments_.value("hash").value_or(""), arguments_.has("force")},
        setup().environment_for_user_commands(), inspect);
    print({{"name", name},
           {"path", (shelf.folder / name).native()},
           {"origin", pin.source},
           {"hash", pin.hash}},
          {{concat("Added ", name, " in ", shelf.folder, ", pinned to ", pin.hash)}});
  } catch (const Error& error) {
    throw Error(error.exit(), setup().masker.mask(error.what()));
  }
  return Exit::done;
}

Exit Survey::unshelve(const extension::Shelf& shelf, const extension::Items& items,
                      std::string_view kind) const {
  const std::string& name = arguments_.operands().front();
  for (const Item& item : items) {
    const std::string folder = item.path.parent_path().filename();
    if (!is_on(shelf, item) || (item.name != name && folder != name)) continue;
    shelf.remove(folder);
    print({{"name", item.name}, {"removed", true}}, {{concat("Removed ", shelf.folder / folder)}});
    return Exit::done;
  }
  throw Error(Exit::usage, concat(extension::find_item(items, name, kind).path, " is not in ", shelf.folder,
                                  ", so remove it where it is"));
}

Json pin_fields(const extension::Shelf& shelf, const Item& item) {
  const std::optional<extension::Pin> pin =
      is_on(shelf, item) ? shelf.lock_file().pin_of(item.path.parent_path().filename()) : std::nullopt;
  Json fields = Json::object();
  if (pin) fields["origin"] = pin->source;
  if (pin && !pin->hash.empty()) fields["hash"] = pin->hash;
  return fields;
}

}  // namespace zero::cmd
