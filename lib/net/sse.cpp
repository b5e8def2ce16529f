#include "net/sse.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace zero::net {
namespace {

constexpr size_t max_stray_size = 64 * KiB;

}  // namespace

void SseParser::feed(std::string_view bytes) {
  // Kept across lines, so that a stream with only CRs isn't searched for an LF again and again.
  const char* next_lf = nullptr;
  while (!bytes.empty()) {
    if (std::exchange(after_cr_, false) && bytes.front() == '\n') {
      bytes.remove_prefix(1);
      continue;
    }
    if (!next_lf || next_lf < bytes.data()) next_lf = bytes.data() + std::min(bytes.find('\n'), bytes.size());
    const std::string_view line = cut({bytes.data(), next_lf}, '\r').first;
    if (partial_line_.size() + data_.size() + line.size() > max_event_size) {
      throw Error(Exit::setup, concat("the server sent an event of over ", max_event_size / MiB, " MiB"));
    }
    if (line.size() == bytes.size()) {
      partial_line_ += line;
      return;
    }
    take(partial_line_.empty() ? line : partial_line_ += line);
    partial_line_.clear();
    after_cr_ = bytes[line.size()] == '\r';
    bytes.remove_prefix(line.size() + 1);
  }
}

void SseParser::finish() {
  take(std::exchange(partial_line_, {}));
  dispatch();
}

void SseParser::take(std::string_view line) {
  if (std::exchange(at_start_, false)) line = utf8::without_bom(line);
  if (line.empty()) return dispatch();
  auto [field, value] = cut(line, ':');
  if (value.starts_with(' ')) value.remove_prefix(1);
  if (field == "event") {
    name_ = value;
  } else if (field == "data" || field == "error") {  // llama.cpp reports errors in a field of their own
    if (field == "error") name_ = field;
    data_.append(value) += '\n';
  } else if (field == "id") {
    id_ = value;
  } else if (field == "retry") {
    if (const std::optional<int64_t> wait = parse_count(value)) retry_ = wait;
  } else if (!field.empty() && stray_.size() < max_stray_size) {
    stray_.append(line.substr(0, max_stray_size)) += '\n';
  }
}

void SseParser::dispatch() {
  if (id_) last_id_ = *std::exchange(id_, std::nullopt);
  if (data_.size() > 1) on_event_(name_, std::string_view(data_).substr(0, data_.size() - 1));
  name_.clear();
  data_.clear();
}

}  // namespace zero::net
