#include "broker/shared_record.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "os/shared_memory.hpp"

namespace zero::broker {
namespace {

constexpr uint64_t most_resources = 1U << 20;
constexpr uint64_t most_denials = 32;
constexpr unsigned id_bits = 56;

uint64_t tag_of(SharedRecord::Resource resource, uint64_t id) {
  return uint64_t{static_cast<uint8_t>(resource)} << id_bits | (id & ((uint64_t{1} << id_bits) - 1));
}

template <typename Number>
std::atomic_ref<Number> shared(Number& number) {
  return std::atomic_ref<Number>(number);
}

}  // namespace

/// Both lists are rings.
struct SharedRecord::Memory {
  struct StoredDenial {
    Denial::Kind kind;
    std::array<char, 127> subject;
  };

  uint64_t resource_count;
  uint64_t denial_count;
  std::array<StoredDenial, most_denials> denials;
  std::array<uint64_t, most_resources> resources;
};

SharedRecord::SharedRecord() : memory_(os::make_shared_with_forks<Memory>()) {}

void SharedRecord::add_own(Resource resource, uint64_t id) {
  shared(memory_->resources[shared(memory_->resource_count)++ % most_resources]) = tag_of(resource, id);
}

bool SharedRecord::is_own(Resource resource, uint64_t id) {
  constexpr uint64_t oldest_left_in_place = 1024;
  const uint64_t count = shared(memory_->resource_count);
  for (uint64_t age = 1; age <= std::min(count, most_resources); ++age) {
    if (shared(memory_->resources[(count - age) % most_resources]) != tag_of(resource, id)) continue;
    // An entry that is looked up often moves to the front, so a busy server is found quickly and outlasts its
    // clients.
    if (age > oldest_left_in_place) add_own(resource, id);
    return true;
  }
  return false;
}

std::vector<uint64_t> SharedRecord::all_own(Resource resource) const {
  std::vector<uint64_t> ids;
  for (uint64_t index = 0; index < std::min(memory_->resource_count, most_resources); ++index) {
    const uint64_t id = memory_->resources[index] ^ tag_of(resource, 0);
    if (id >> id_bits == 0) ids.push_back(id);
  }
  return ids;
}

void SharedRecord::report(Denial::Kind kind, std::string_view subject) {
  Memory::StoredDenial denial{kind, {}};
  subject.copy(denial.subject.data(), denial.subject.size() - 1);
  memory_->denials[shared(memory_->denial_count)++ % most_denials] = denial;
}

std::vector<Denial> SharedRecord::take_denials() {
  const uint64_t count = shared(memory_->denial_count);
  std::vector<Denial> taken;
  for (uint64_t index = std::max(denials_taken_, count - std::min(count, most_denials)); index < count;
       ++index) {
    const auto& [kind, subject] = memory_->denials[index % most_denials];
    taken.push_back({kind, subject.data()});
  }
  denials_taken_ = count;
  return taken;
}

}  // namespace zero::broker
