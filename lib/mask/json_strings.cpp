#include "mask/json_strings.hpp"

#include <nlohmann/json.hpp>

namespace zero::mask {

void mask_strings(Json& value, const Masker& masker) {
  if (value.is_string()) value = masker.mask(value.get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (Json& inner : value) mask_strings(inner, masker);
}

std::string masked_report(Json value, const Masker& masker) {
  mask_strings(value, masker);
  return json::pretty(value) + '\n';
}

}  // namespace zero::mask
