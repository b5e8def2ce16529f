#include "tools/context.hpp"

#include "base/text.hpp"
#include "mask/stand_in.hpp"

namespace zero::tools {

std::string stand_in_note(Strings names) {
  constexpr size_t most_named = 20;
  if (const size_t count = names.size(); count > most_named) {
    names.resize(most_named);
    names.push_back(concat("and ", count - most_named, " more"));
  }
  return concat("read-only stand-in", names.size() > 1 ? "s" : "", ", with ", mask::stand_in_value,
                " for each secret: ", join(names, ", "));
}

}  // namespace zero::tools
