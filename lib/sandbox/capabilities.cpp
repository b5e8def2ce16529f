#include "sandbox/capabilities.hpp"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "base/error.hpp"

namespace zero::sandbox {
namespace {

struct Capabilities {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
};

}  // namespace

bool has_capability(int capability) {
  Capabilities current;
  syscall(SYS_capget, &current.header, current.sets.data());
  return (current.sets.at(CAP_TO_INDEX(capability)).effective & CAP_TO_MASK(capability)) != 0;
}

void drop_capabilities(bool keep_tracing) {
  uint32_t kept = 0;
  if (geteuid() == 0 && has_capability(CAP_DAC_READ_SEARCH)) kept |= CAP_TO_MASK(CAP_DAC_READ_SEARCH);
  if (keep_tracing && has_capability(CAP_SYS_PTRACE)) kept |= CAP_TO_MASK(CAP_SYS_PTRACE);
  // Only a privileged process can empty its bounding set. For the others, no_new_privs does the same job.
  for (int capability = 0; capability < 64; ++capability) {
    if ((uint64_t{kept} >> capability & 1) != 0) continue;
    if (prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) != 0) break;
  }
  Capabilities wanted;
  wanted.sets[0].effective = wanted.sets[0].permitted = kept;
  if (syscall(SYS_capset, &wanted.header, wanted.sets.data()) != 0 ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
    throw SystemError("cannot give up privileges");
  }
}

}  // namespace zero::sandbox
