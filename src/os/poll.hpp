#pragma once

#include <chrono>
#include <optional>
#include <span>

// Waiting on several descriptors, each for a reason of its own.
namespace os {

struct Awaited {
  enum class For { input, room, hang_up };

  int fd = -1;  // A negative one is passed over.
  For event = For::input;
  bool has_come = false;  // An error or a hang-up counts as any event.
};

// Returns when one has come, or the time has passed, or the process was continued.
void await_any(std::span<Awaited> all, std::optional<std::chrono::nanoseconds> timeout);

// Whether both lead to one terminal, pipe or file.
[[nodiscard]] bool is_same_file(int fd, int other);

}  // namespace os
