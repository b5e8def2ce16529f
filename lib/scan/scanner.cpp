#include "scan/scanner.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "os/signals.hpp"

namespace zero::scan {
namespace {

constexpr size_t detector_piece = 256 * KiB;
constexpr size_t detector_overlap = 8 * KiB;
/// The usual classifiers read 512 tokens and silently drop the rest.
constexpr size_t sidecar_piece = 2000;
constexpr size_t sidecar_overlap = 300;
constexpr Duration sidecar_time_per_text = 60s;

}  // namespace

void Pieces::add(std::string_view text) {
  while (!text.empty()) {
    // One byte more than a piece shows whether its end is inside a character.
    const std::string_view more = text.substr(0, size_ + 1 - held_.size());
    held_ += more;
    text.remove_prefix(more.size());
    if (held_.size() <= size_) return;
    const std::string_view piece = utf8::head(held_, size_);
    take_(piece);
    held_.erase(0, utf8::head(piece, piece.size() - overlap_).size());
  }
}

void Pieces::finish() {
  if (!held_.empty()) take_(std::exchange(held_, {}));
}

Scanner::Scanner(Sidecar* sidecar)
    : sidecar_(sidecar),
      for_detector_(detector_piece, detector_overlap, std::bind_front(&Scanner::run_detector, this)),
      for_sidecar_(sidecar_piece, sidecar_overlap, std::bind_front(&Scanner::ask_sidecar, this)) {}

void Scanner::add(std::string_view text) {
  for_detector_.add(text);
  if (wants_sidecar()) for_sidecar_.add(text);
}

Judgement Scanner::finish(TextOrigin origin) {
  for_detector_.finish();
  for_sidecar_.finish();
  return judge(std::move(signals_), origin);
}

void Scanner::run_detector(std::string_view piece) {
  os::throw_if_stopped();
  Detection detection = detect(piece);
  if (detection.score > signals_.built_in.score) signals_.built_in = std::move(detection);
}

void Scanner::ask_sidecar(std::string_view piece) {
  if (!wants_sidecar()) return;
  const auto start = std::chrono::steady_clock::now();
  try {
    if (spent_in_sidecar_ > sidecar_time_per_text)
      throw Error("it did not get through the text in " + format_duration(sidecar_time_per_text));
    signals_.sidecar = std::max(sidecar_->classify(piece), signals_.sidecar.value_or(0));
  } catch (const Error& error) {
    signals_.sidecar_fault = error.what();
  }
  spent_in_sidecar_ += std::chrono::steady_clock::now() - start;
}

}  // namespace zero::scan
