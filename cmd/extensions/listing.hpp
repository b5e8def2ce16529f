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

/// The extensions of a workspace, including those of an untrusted project.
class ExtensionInventory : public Inspection {
 public:
  ExtensionInventory(const Arguments& arguments, const os::Environment& environment);

  /// Lists the items, and prints their faults on stderr. The status is Exit::setup if a trusted one has a
  /// fault.
  Exit list(const extension::Items& items, std::string_view kind) const;
  /// Prints the item's fields as `list` does, and then `more`. In text format, `body` follows.
  void show(const extension::Item& item, const Json& more, std::string_view body) const;

  /// Installs the directory or URL that the arguments name. `read` makes an item from its manifest.
  Exit install_item(const extension::InstallDirectory& installed, const char* manifest,
                    const std::function<extension::Item(extension::Item)>& read) const;
  /// Removes the item of the name in the arguments.
  Exit remove_item(const extension::InstallDirectory& installed, const extension::Items& items,
                   std::string_view kind) const;

  const extension::SearchContext search;

 private:
  const Arguments& arguments_;
};

/// `origin` and `hash`, if the item was installed with `add`.
Json pin_fields(const extension::InstallDirectory& installed, const extension::Item& item);

}  // namespace zero::cmd
