#include "tools/spool.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "os/random.hpp"

namespace zero::tools {
namespace {

constexpr size_t largest_end = 16 * KiB;

/// Cut at a line's end where there is one near.
std::string_view whole_lines_at_start(std::string_view text, size_t size) {
  const size_t newline = text.rfind('\n', size - 1);
  return newline != std::string_view::npos && newline > size / 2 ? text.substr(0, newline)
                                                                 : utf8::head(text, size);
}

}  // namespace

std::string_view whole_lines_at_end(std::string_view text, size_t size) {
  const std::string_view end = utf8::tail(text, size);
  const size_t newline = end.find('\n');
  return newline < size / 2 ? end.substr(newline + 1) : end;
}

Spool::Spool(Context& context, std::string name, size_t limit, mask::Origin origin)
    : context_(context),
      name_(std::move(name)),
      limit_(limit),
      end_size_(std::min(largest_end, limit / 2)),
      masking_(context.masker, origin) {}

void Spool::add(std::string_view bytes) {
  added_ += bytes.size();
  keep(escaper_.feed(masking_.feed(bytes)));
}

void Spool::keep(std::string_view text) {
  size_ += text.size();
  newlines_ += std::ranges::count(text, '\n');
  if (size_ <= limit_) {
    head_ += text;
    return;
  }
  if (!file_) start_file();
  os::write_all(file_.get(), text, path_.native());
  // A little more than is shown, so that the cut can be moved to a character's edge.
  const size_t kept = end_size_ + 4;
  head_ += text.substr(0, kept - std::min(kept, head_.size()));
  tail_ += text.substr(text.size() - std::min(text.size(), kept));
  if (tail_.size() > 2 * kept) tail_.erase(0, tail_.size() - kept);
}

void Spool::start_file() {
  context_.workspace.open_temporary(context_.temp.path(), workspace::Access::read);
  // Commands can write in this directory, so the name must be one that they can't have laid a link at.
  path_ = context_.temp.path() / concat(name_, "-", os::random_hex(8), ".txt");
  file_ = os::Fd(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file_) throw SystemError(concat("cannot create ", path_));
  context_.spool_files.push_back({path_});
  os::write_all(file_.get(), head_, path_.native());
  tail_ = utf8::tail(head_, end_size_ + 4);
  head_ = std::string(head_, 0, end_size_ + 4);
}

Excerpt Spool::finish() {
  keep(escaper_.feed(masking_.finish()));
  keep(escaper_.finish());
  if (!file_) return {std::move(head_)};
  const size_t lines = newlines_ + (tail_.ends_with('\n') ? 0 : 1);
  return {
      concat(whole_lines_at_start(head_, end_size_), "\n[truncated: this is only the start and the end of ",
             size_, " bytes in ", count_of(lines, "line"), ". Use grep and read_file on ", path_,
             " for the rest]\n", whole_lines_at_end(tail_, end_size_)),
      true, path_};
}

ToolOutput output_within_bounds(Context& context, std::string_view text) {
  Spool spool(context, "result", context.max_output, mask::Origin::elsewhere);
  spool.add(text);
  Excerpt excerpt = spool.finish();
  return {.text = std::move(excerpt.text), .truncated = excerpt.truncated};
}

}  // namespace zero::tools
