#pragma once

namespace zero::sandbox {

/// `capability` is one of the CAP_ numbers.
bool has_capability(int capability);

/// Gives up capabilities for good: no program, setuid or root's own, brings one back. Root keeps the one to
/// read other users' files. A supervisor asks to `keep_tracing`, with which it reads the arguments of calls.
void drop_capabilities(bool keep_tracing);

}  // namespace zero::sandbox
