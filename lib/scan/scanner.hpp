#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "scan/sidecar.hpp"
#include "scan/verdict.hpp"

namespace zero::scan {

/// Cuts a stream into pieces that overlap, so that each passage as long as the overlap is whole in one.
class Pieces {
 public:
  using Take = std::function<void(std::string_view)>;
  /// `overlap` is well under `size`. No character is cut.
  Pieces(size_t size, size_t overlap, Take take) : size_(size), overlap_(overlap), take_(std::move(take)) {}

  void add(std::string_view text);
  void finish();

 private:
  size_t size_;
  size_t overlap_;
  Take take_;
  std::string held_;
};

/// Judges one text of any length, in bounded memory. The text must be masked, since the sidecar gets it and
/// the findings quote it.
class Scanner {
 public:
  /// `sidecar` is null if none is configured.
  explicit Scanner(Sidecar* sidecar);
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  void add(std::string_view text);
  Judgement finish(TextOrigin origin);

 private:
  void run_detector(std::string_view piece);
  void ask_sidecar(std::string_view piece);
  bool wants_sidecar() const { return sidecar_ && signals_.sidecar_fault.empty(); }

  Sidecar* sidecar_;
  Pieces for_detector_;
  Pieces for_sidecar_;
  std::chrono::nanoseconds spent_in_sidecar_{};
  Signals signals_;
};

}  // namespace zero::scan
