#include "mcp/files.hpp"

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "mask/escapes.hpp"
#include "mcp/rpc.hpp"
#include "net/form.hpp"
#include "workspace/walk.hpp"

namespace zero::mcp {
namespace {

constexpr std::string_view file_scheme = "file://";
constexpr int64_t files_per_page = 1000;
constexpr size_t max_resource_size = 8 * MiB;

}  // namespace

std::string uri_of(std::string_view path) {
  return concat(file_scheme, replace_all(net::percent_encode(path), "%2F", "/"));
}

Json list_files(workspace::Workspace& workspace, const mask::Masker& masker, const std::string& cursor) {
  const std::optional<int64_t> first = cursor.empty() ? 0 : parse_count(cursor);
  if (!first) throw RpcError(Code::invalid_params, "that is no cursor of this server's");
  Json page{{"resources", Json::array()}};
  int64_t index = -1;
  const workspace::WalkReport report = walk(
      workspace, workspace.locate(".", workspace::Access::read), {}, [&](const workspace::WalkEntry& entry) {
        const workspace::Location& file = entry.location;
        if (entry.type != os::EntryType::file || file.is_closed ||
            workspace.secrets().hidden().stand_ins.contains(file.path) || ++index < *first)
          return true;
        if (index - *first == files_per_page) {
          page["nextCursor"] = std::to_string(index);
          return false;
        }
        page["resources"].push_back(
            {{"uri", uri_of(masker.mask(file.path.native()))}, {"name", masker.mask(file.shown)}});
        return true;
      });
  if (report.hit_bound) page["_meta"]["truncated"] = true;
  return page;
}

std::optional<std::string> path_of_uri(const std::string& uri) {
  if (!uri.starts_with(concat(file_scheme, "/"))) return std::nullopt;
  return mask::percent_decoded(uri.substr(file_scheme.size()));
}

Json read_file(workspace::Workspace& workspace, const mask::Masker& masker, const std::string& path) {
  const workspace::Location location = workspace.locate(path, workspace::Access::read);
  const std::optional<workspace::OpenFile> file = workspace.open_if_exists(location);
  if (!file) return nullptr;
  if (static_cast<size_t>(file->status.st_size) > max_resource_size)
    throw Error(concat(location.shown, " is over ", max_resource_size / MiB,
                       " MiB; read it in parts with read_file"));
  const std::string bytes = os::read_at(file->fd, 0, file->status.st_size, location.shown);
  Json resource{{"uri", uri_of(path)}};
  if (utf8::is_valid(bytes) && bytes.find('\0') == npos) {
    resource.update({{"mimeType", "text/plain"}, {"text", masker.mask(bytes)}});
  } else if (masker.find(bytes).empty()) {
    resource.update({{"mimeType", "application/octet-stream"}, {"blob", to_base64(bytes)}});
  } else {
    throw Error(concat(location.shown, " holds a secret, and masking would break it"));
  }
  return {{"contents", Json::array({std::move(resource)})}};
}

}  // namespace zero::mcp
