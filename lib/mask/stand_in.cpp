#include "mask/stand_in.hpp"

#include <set>

#include "mask/secret_files.hpp"
#include "mask/values.hpp"

namespace zero::mask {

std::optional<std::string> stand_in_for(std::string_view path, std::string_view content,
                                        const StandInOptions& options) {
  if (content == options.committed) return std::nullopt;
  std::set<std::string_view> committed;
  for (const FileSecret& secret : secrets_in_file(path, options.committed, options.is_listed))
    committed.insert(secret.written);

  std::string out;
  size_t copied = 0;
  for (const FileSecret& secret : secrets_in_file(path, content, options.is_listed)) {
    // A short password may be in the committed text by chance, as a user's name or part of a word.
    if (committed.contains(secret.written) ||
        (!is_commonplace(secret.written) && contains(options.committed, secret.written))) {
      continue;
    }
    const size_t begin = secret.written.data() - content.data();
    out.append(content.substr(copied, begin - copied)).append(secret.stand_in);
    copied = begin + secret.written.size();
  }
  if (copied == 0) return std::nullopt;
  return out.append(content.substr(copied));
}

}  // namespace zero::mask
