#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/path.hpp"
#include "config/catalog.hpp"

namespace zero::config {

/// The figures of the catalog's models. They are lines of text, of which only those that are asked for are
/// parsed, so that their number costs a run nothing.
class ModelTable {
 public:
  /// The rows in the file `update`, if there is one, come before the built-in ones.
  explicit ModelTable(const Path& update);

  /// The first row of this provider whose id starts so. A tab after `start` asks for the whole id.
  std::optional<ModelInfo> find(std::string_view provider, std::string_view start) const;
  /// Those of one provider, each id once.
  std::vector<ModelInfo> all_of(std::string_view provider) const;

 private:
  std::string update_;
};

/// One line of the table. Nothing if it is damaged.
std::optional<ModelInfo> parse_model_row(std::string_view line);
/// The text of a table of the tool-calling models in `catalog`, which is in the format of models.dev's
/// api.json. Throws an Error if it has none.
std::string model_table_from(const Json& catalog);

}  // namespace zero::config
