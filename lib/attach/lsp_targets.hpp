#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lsp/client.hpp"

namespace zero::attach {

/// A symbol's name, and where the server is asked about it.
struct Target {
  lsp::Position position;
  std::string name;
};

/// "int Shape::area()" gives "area".
std::string_view name_in(std::string_view query);
/// What the arguments of lsp_navigate may mean, the likeliest first. Models count columns poorly, so a name
/// beats one.
std::vector<Target> targets_in(const Path& file, std::string_view content, const Json& arguments);
/// What the server finds for the first target that gives anything. A mention may be in a comment of several
/// lines, where a server finds nothing or reports an error.
lsp::Findings locations_of(std::span<const Target> targets, const std::string& operation, lsp::Client& client,
                           os::Deadline deadline);
/// In characters from 1, where a server counts UTF-16 units from 0.
int64_t column_of(const lsp::Position& position, std::string_view line);

}  // namespace zero::attach
