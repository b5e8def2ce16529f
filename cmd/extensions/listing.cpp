#include "listing.hpp"

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {
namespace {

using extension::Item;

constexpr size_t max_description_cells = 80;

extension::SearchContext listing_search(const setup::Setup& setup) {
  extension::SearchContext search = setup::search_context_of(setup);
  search.for_listing = true;
  return search;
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

bool is_on(const extension::InstallDirectory& installed, const Item& item) {
  return item.plugin.empty() && item.path.parent_path().parent_path() == installed.directory;
}

}  // namespace

ExtensionInventory::ExtensionInventory(const Arguments& arguments, const os::Environment& environment)
    : Inspection(arguments, environment), search(listing_search(setup())), arguments_(arguments) {}

Exit ExtensionInventory::list(const extension::Items& items, std::string_view kind) const {
  Json entries = Json::array();
  std::vector<Strings> table;
  Exit exit = Exit::done;
  for (const Item& item : items) {
    if (item.shadowed) continue;
    for (const std::string& note : item.notes) search.warn(note);
    if (!item.fault.empty()) search.warn(item.fault);
    if (!item.fault.empty() && item.trusted) exit = Exit::setup;
    if (table.empty()) table.push_back({"NAME", "FROM", "STATE", "DESCRIPTION"});
    entries.push_back(item_json(item));
    table.push_back({item.name,
                     concat(name_of(item.source), item.plugin.empty() ? "" : " plugin ", item.plugin),
                     std::string(state_of(item)),
                     utf8::one_line(setup().masker.mask(item.description), max_description_cells)});
  }
  if (std::ranges::any_of(items, std::not_fn(&Item::trusted)))
    search.warn(concat("the project's ", kind, " are not trusted; look at them, then run zero trust"));
  if (table.empty() && !arguments_.has("json"))
    search.warn(concat("there are no ", kind, "; see zero ", kind, " --help"));
  print(entries, table);
  return exit;
}

void ExtensionInventory::show(const Item& item, const Json& more, std::string_view body) const {
  Json fields = item_json(item);
  fields.update(more);
  std::vector<Strings> table;
  for (const auto& [key, value] : fields.items())
    table.push_back({key, value.is_string() ? value.get<std::string>() : json::dump(value)});
  if (!body.empty()) fields["body"] = body;
  print(fields, table);
  if (!body.empty() && !arguments_.has("json")) os::print(setup().masker.mask(concat("\n", body, "\n")));
}

Exit ExtensionInventory::install_item(const extension::InstallDirectory& installed, const char* manifest,
                                      const std::function<Item(Item)>& read) const {
  const auto inspect = [&](const Path& directory) {
    if (!std::filesystem::exists(directory / manifest))
      throw Error(Exit::usage, concat("there is no ", manifest, " at its top"));
    const Item item = read({.name = directory.filename(), .path = directory / manifest});
    item.require_usable(search.warn);
    std::string name = replace_all(item.name, " ", "-");
    if (extension::is_valid_name(name) && name != installed.lock_name) return name;
    throw Error(Exit::usage,
                concat("'", item.name, "' cannot name a directory; use letters, digits, '.', '_' and '-'"));
  };
  try {
    const auto [name, pin] = installed.add(
        {arguments_.operands().front(), arguments_.value("hash").value_or(""), arguments_.has("force")},
        setup().environment_for_user_commands(), inspect);
    print({{"name", name},
           {"path", (installed.directory / name).native()},
           {"origin", pin.source},
           {"hash", pin.hash}},
          {{concat("Added ", name, " in ", installed.directory, ", pinned to ", pin.hash)}});
  } catch (const Error& error) {
    throw Error(error.exit(), setup().masker.mask(error.what()));
  }
  return Exit::done;
}

Exit ExtensionInventory::remove_item(const extension::InstallDirectory& installed,
                                     const extension::Items& items, std::string_view kind) const {
  const std::string& name = arguments_.operands().front();
  for (const Item& item : items) {
    const std::string directory = item.path.parent_path().filename();
    if (!is_on(installed, item) || (item.name != name && directory != name)) continue;
    installed.remove(directory);
    print({{"name", item.name}, {"removed", true}}, {{concat("Removed ", installed.directory / directory)}});
    return Exit::done;
  }
  throw Error(Exit::usage, concat(extension::find_item(items, name, kind).path, " is not in ",
                                  installed.directory, ", so remove it where it is"));
}

Json pin_fields(const extension::InstallDirectory& installed, const Item& item) {
  const std::optional<extension::Pin> pin =
      is_on(installed, item) ? installed.lock_file().pin_of(item.path.parent_path().filename())
                             : std::nullopt;
  Json fields = Json::object();
  if (pin) fields["origin"] = pin->source;
  if (pin && !pin->hash.empty()) fields["hash"] = pin->hash;
  return fields;
}

}  // namespace zero::cmd
