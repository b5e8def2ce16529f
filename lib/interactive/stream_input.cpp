#include "interactive/stream_input.hpp"

#include <nlohmann/json.hpp>

#include "base/binary.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/json_lines.hpp"
#include "base/utf8.hpp"
#include "protocol/image.hpp"

namespace zero::interactive {
namespace {

Image parse_image(const Json& fields) {
  json::allow_only(fields, {"mediaType", "data"});
  const std::optional<std::string> bytes = from_base64(json::text(fields, "data"));
  if (!bytes) throw Error("an image's data is not base64");
  if (bytes->size() > max_image_size)
    throw Error(concat("an image is over the limit of ", max_image_size / MiB, " MiB"));
  const std::optional<Image> image = image_from_bytes(*bytes);
  if (!image) throw Error("an image is not a PNG, JPEG, GIF or WebP file");
  if (image->media_type != replace_all(json::text(fields, "mediaType"), "jpg", "jpeg")) {
    throw Error("an image's mediaType must be what its data is: " + image->media_type);
  }
  return *image;
}

void add_line(const Json& line, UserMessage& message) {
  const std::string& type = json::text(line, "type");
  if (json::member(line, "schemaVersion") != 2) throw Error("schemaVersion must be 2");
  if (type == "prompt") {
    json::allow_only(line, {"schemaVersion", "type", "content"});
  } else if (type == "message") {
    json::allow_only(line, {"schemaVersion", "type", "role", "content", "images"});
    if (json::text(line, "role") != "user") throw Error("role must be \"user\"");
  } else {
    throw Error("type must be \"prompt\" or \"message\"");
  }
  if (!json::member(line, "content").is_string()) throw Error("content must be a string");
  if (line.contains("images") && !line["images"].is_array()) throw Error("images must be a list");
  message.text.append(message.text.empty() ? "" : "\n\n").append(json::text(line, "content"));
  for (const Json& image : json::items(line, "images")) message.images.push_back(parse_image(image));
}

}  // namespace

UserMessage parse_stream_message(const Json& line) {
  UserMessage message;
  add_line(line, message);
  return message;
}

UserMessage parse_stream_input(std::string_view lines) {
  if (const std::optional<BinaryFormat> format = binary_format_of(lines))
    throw Error(Exit::usage, format->complaint_about("stream-json input"));
  if (const size_t line = utf8::first_stray_line(lines))
    throw Error(Exit::usage, concat("stream-json input, line ", line, " is not text in UTF-8"));
  UserMessage message;
  json::for_each_line(lines, "stream-json input", [&](const Json& line) { add_line(line, message); });
  return message;
}

}  // namespace zero::interactive
