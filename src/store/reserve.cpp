#include "store/reserve.hpp"

#include "os/files.hpp"

namespace store {
namespace {

constexpr std::uint64_t reserve_bytes = std::uint64_t{1} << 20;

}  // namespace

void set_reserve_aside(const DataDir& data_dir) {
  if (os::exists(data_dir.reserve()) || os::free_bytes(data_dir.root()) < 3 * reserve_bytes) return;
  os::occupy_disk(data_dir.reserve(), reserve_bytes);
}

bool is_short_of_room(const DataDir& data_dir) {
  return os::free_bytes(data_dir.root()) < reserve_bytes / 2;
}

bool spend_reserve(const DataDir& data_dir) {
  return os::exists(data_dir.reserve()) && os::remove_file(data_dir.reserve());
}

}  // namespace store
