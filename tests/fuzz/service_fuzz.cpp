#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "service/crontab.hpp"
#include "service/systemd.hpp"
#include "service/withholding.hpp"

namespace {

using namespace zero;

void require(bool invariant) {
  if (!invariant) std::abort();
}

/// Whatever surrounds it, an assignment to a credential's name shows nowhere.
void check_diff(std::string_view text) {
  constexpr std::string_view value = "zq7xv0kw93jh";
  if (contains(text, value.substr(0, 4))) return;
  const mask::Masker masker;
  const size_t middle = text.size() / 2;
  const std::string unit =
      concat("NOTE=", value, "\n", text.substr(0, middle), " TOKEN=", value, " ", text.substr(middle));
  require(!contains(service::masked_diff(unit, text, {{}, masker}), value));
}

void check_crontab(std::string_view text) {
  const service::Crontab crontab = service::Crontab::parse(text);
  require(concat(crontab.before, crontab.block, crontab.after) == text);
  const std::string block = service::Crontab::marked("@daily x\n");
  require(service::Crontab::parse(crontab.with(block)).block == block);
}

void check_unit_state(std::string_view text) {
  const service::UnitState state = service::read_unit_state(text);
  require(state.pid >= 0 && state.pid <= 4'194'304 && contains(text, "ActiveState=" + state.active));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const auto check : {check_diff, check_crontab, check_unit_state}) {
    try {
      check({reinterpret_cast<const char*>(data), size});
    } catch (const Error&) {
      // A refusal is an answer.
    }
  }
  return 0;
}
