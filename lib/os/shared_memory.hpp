#pragma once

#include <sys/mman.h>

#include <memory>

#include "base/error.hpp"

namespace zero::os {

/// A zeroed object that forks share with this process, and that no program which they start inherits. The
/// kernel hands out its pages as they are touched, so it costs what it holds. With a `file` of its size,
/// others can share it too.
template <typename Object>
std::shared_ptr<Object> make_shared_with_forks(int file = -1) {
  void* memory = mmap(nullptr, sizeof(Object), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_NORESERVE | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
  if (memory == MAP_FAILED) throw SystemError("cannot make shared memory");
  return {static_cast<Object*>(memory), [](Object* object) { munmap(object, sizeof(Object)); }};
}

}  // namespace zero::os
