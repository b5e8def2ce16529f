#include "protocol/image.hpp"

#include "base/encoding.hpp"

namespace zero {
namespace {

std::string media_type_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1A\n")) return "image/png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (bytes.starts_with("GIF8")) return "image/gif";
  return bytes.starts_with("RIFF") && bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP" ? "image/webp" : "";
}

}  // namespace

std::optional<Image> image_from_bytes(std::string_view bytes) {
  const std::string media_type = media_type_of(bytes);
  if (media_type.empty()) return std::nullopt;
  return Image{media_type, to_base64(bytes)};
}

}  // namespace zero
