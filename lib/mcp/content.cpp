#include "mcp/content.hpp"

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "protocol/image.hpp"

namespace zero::mcp {
namespace {

constexpr size_t max_images = 8;

/// As JSON, or as the one value that some servers wrap in an object.
bool repeats(const std::string& text, const Json& structured) {
  const Json parsed = json::parse_or_null(text);
  return parsed == structured ||
         (structured.size() == 1 && (structured.front() == text || structured.front() == parsed));
}

class Collector {
 public:
  explicit Collector(Audience reader) : room_(reader == Audience::model ? max_images : 0) {}

  ToolOutput output;

  void add_text(std::string_view text) {
    if (!output.text.empty() && !output.text.ends_with('\n')) output.text += '\n';
    output.text += text;
  }

  void add_resource(const Json& resource) {
    resource.contains("blob") ? add_bytes(resource, "blob") : add_text(json::text(resource, "text"));
  }

  void add_block(const Json& block) {
    const std::string& type = json::text(block, "type");
    if (type == "text") return add_text(json::text(block, "text"));
    if (type == "image" || type == "audio") return add_bytes(block, "data");
    if (type == "resource") return add_resource(json::member(block, "resource"));
    if (type != "resource_link") return add_text(json::dump(block));
    add_text(concat("[resource ", json::text(block, "uri"), ": ",
                    json::text(block, block.contains("description") ? "description" : "name"), "]"));
  }

 private:
  /// An image goes by its bytes, since a model's API refuses the whole request for one that is mislabelled.
  void add_bytes(const Json& block, std::string_view key) {
    const std::string bytes = from_base64(json::text(block, key)).value_or("");
    std::optional<Image> image = output.images.size() < room_ && bytes.size() <= max_image_size
                                     ? image_from_bytes(bytes)
                                     : std::nullopt;
    const std::string& type = json::text(block, "mimeType");
    add_text(concat("[", type.empty() ? "data" : type, ", ", count_of(bytes.size(), "byte"),
                    image ? "]" : ", not shown]"));
    if (image) output.images.push_back(std::move(*image));
  }

  size_t room_;
};

}  // namespace

ToolOutput output_from(const Json& result, Audience reader) {
  Collector collector(reader);
  bool has_text = false;
  for (const Json& block : json::items(result, "content")) {
    collector.add_block(block);
    has_text = has_text || json::text(block, "type") == "text";
  }
  for (const Json& resource : json::items(result, "contents")) collector.add_resource(resource);
  std::string speaker = "user";
  for (const Json& message : json::items(result, "messages")) {
    if (json::text(message, "role") != speaker)
      collector.add_text(concat("[", speaker = json::text(message, "role"), "]"));
    collector.add_block(json::member(message, "content"));
  }
  // The text often repeats it, and is sometimes only a summary.
  const Json& structured = json::member(result, "structuredContent");
  if (!structured.is_null() && (!has_text || reader == Audience::model) &&
      !repeats(collector.output.text, structured))
    collector.add_text(json::dump(structured));
  collector.output.failed = json::flag(result, "isError");
  return std::move(collector.output);
}

Json result_from(const ToolOutput& output) {
  Json content = Json::array({{{"type", "text"}, {"text", output.text}}});
  for (const Image& image : output.images)
    content.push_back({{"type", "image"}, {"mimeType", image.media_type}, {"data", image.base64}});
  return {{"content", std::move(content)}, {"isError", output.failed}};
}

}  // namespace zero::mcp
