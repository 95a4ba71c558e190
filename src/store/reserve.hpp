#pragma once

#include "store/data_dir.hpp"

// Room on the disk that is set aside, so that a job that fills it can still be stored to its end
// and can run its poststop. None of these fails: a data dir also works without a reserve.
namespace store {

// Does nothing while the disk is nearly full. The caller must ignore SIGXFSZ.
void set_reserve_aside(const DataDir& data_dir);

[[nodiscard]] bool is_short_of_room(const DataDir& data_dir);
// False if there was none.
bool spend_reserve(const DataDir& data_dir);

}  // namespace store
