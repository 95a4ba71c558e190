#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "os/fd.hpp"

struct uv_loop_s;

// The libuv event loop. A callback may destroy its own handle, and must not throw.
namespace os {

using Callback = std::function<void()>;

class Loop {
 public:
  Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  // Sleeps until something happens, and runs the callbacks of all that has.
  void turn();
  [[nodiscard]] uv_loop_s* get() const { return loop_.get(); }

 private:
  std::unique_ptr<uv_loop_s> loop_;
};

struct HandleState;
// libuv uses a handle until its close callback, so only that may free it.
struct CloseHandle {
  void operator()(HandleState* state) const noexcept;
};
using Handle = std::unique_ptr<HandleState, CloseHandle>;

class Timer {
 public:
  Timer(Loop& loop, Callback on_fire);
  void start(std::chrono::nanoseconds delay);
  void stop();
  [[nodiscard]] bool is_started() const;

 private:
  Handle handle_;
};

// Owns a descriptor, and calls back when it can be read or has hung up.
class FdWatch {
 public:
  FdWatch(Loop& loop, Fd fd, Callback on_ready);
  [[nodiscard]] int fd() const { return fd_.get(); }
  // Whether to call back also when it can be written.
  void watch_writes(bool wanted);
  void pause();

 private:
  Fd fd_;
  Handle handle_;  // Closed before the descriptor.
};

// Calls back when the wall clock reaches a time or is set, also after the machine has slept.
class Alarm {
 public:
  Alarm(Loop& loop, Callback on_fire);
  void set(std::chrono::system_clock::time_point time);

 private:
  FdWatch watch_;
};

}  // namespace os
