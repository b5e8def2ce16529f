#pragma once

#include "extension/install_directory.hpp"
#include "inspection.hpp"
#include "setup/plan.hpp"

// What the four commands for extensions have in common.
namespace zero::cmd {

constexpr Option trust_option{"trust-project", 0, "", "as if you had run zero trust"};
constexpr Option survey_options[]{cwd_option, trust_option, json_option};
constexpr Option shelve_options[]{
    {"force", 'f', "", "replace the one of that name"},
    {"hash", 0, "HASH", "add it only if its files have this hash, as info shows it"},
    json_option,
};
constexpr Option unshelve_options[]{json_option};

/// The extensions of a workspace, also those that it is not trusted with.
class ExtensionInventory : public Inspection {
 public:
  ExtensionInventory(const Arguments& arguments, const os::Environment& environment);

  /// With what is wrong with each on stderr. The status is Exit::setup if one that is trusted has a fault.
  Exit list(const extension::Items& items, std::string_view kind) const;
  /// What `list` gives of the item and then `more`; as text, `body` follows.
  void show(const extension::Item& item, const Json& more, std::string_view body) const;

  /// Adds the directory or the URL in the arguments. `read` makes an item of its manifest.
  Exit shelve(const extension::InstallDirectory& installed, const char* manifest,
              const std::function<extension::Item(extension::Item)>& read) const;
  /// Removes the item of the name in the arguments.
  Exit unshelve(const extension::InstallDirectory& installed, const extension::Items& items,
                std::string_view kind) const;

  const extension::SearchContext search;

 private:
  const Arguments& arguments_;
};

/// `origin` and `hash`, if the item was added to the shelf.
Json pin_fields(const extension::InstallDirectory& installed, const extension::Item& item);

}  // namespace zero::cmd
