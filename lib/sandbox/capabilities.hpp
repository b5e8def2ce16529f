#pragma once

namespace zero::sandbox {

/// `capability` is one of the CAP_ numbers.
bool has_capability(int capability);

/// Gives up every capability for good: no program, setuid or root's own, brings one back. With
/// `keep_reading`, root keeps the one to read other users' files.
void drop_capabilities(bool keep_reading);

}  // namespace zero::sandbox
