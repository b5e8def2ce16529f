// A static program registers its unwind tables at the start, and libgcc then sorts them all for the first
// exception, which takes 5 ms. The linker sends those calls here, so that libgcc uses the table that the
// linker has sorted. NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker
// chooses these names.
extern "C" void __wrap___register_frame_info(const void* /*begin*/, void* /*object*/) {}

extern "C" void* __wrap___deregister_frame_info(const void* /*begin*/) {
  return nullptr;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
