#pragma once

#include <cstddef>

namespace zero::egress {

/// Makes a TCP socket count as readable only when that many bytes are waiting, or at its end.
void set_low_water_mark(int socket, size_t size);

/// Copies the bytes of one connection between two non-blocking sockets, in either direction or in both.
class ByteRelay {
 public:
  /// Returns when `from` has ended or was reset, which `to` is then told, or when `to` takes no more.
  void copy(int from, int to);
  /// For bytes that one side has sent the other by another way.
  void note_other_traffic() { streak_ = 0; }

 private:
  int speaker_ = -1;
  size_t streak_ = 0;  ///< how much `speaker_` has sent since the other side last did
};

}  // namespace zero::egress
