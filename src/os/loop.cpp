#include "os/loop.hpp"

#include <sys/timerfd.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace os {

struct HandleState {
  union {
    uv_handle_t any;
    uv_timer_t timer;
    uv_poll_t poll;
  };
  Callback callback;
};

namespace {

void check_uv(int result, const std::string& what) {
  if (result < 0) throw std::runtime_error(what + ": " + uv_strerror(result));
}

void call_back(void* state) noexcept { static_cast<HandleState*>(state)->callback(); }

}  // namespace

Loop::Loop() : loop_(std::make_unique<uv_loop_t>()) {
  // libuv aborts if it cannot have its first few descriptors. This throws instead.
  (void)std::pair(make_pipe(), make_pipe());
  check_uv(uv_loop_init(loop_.get()), "cannot make an event loop");
}

Loop::~Loop() {
  uv_run(loop_.get(), UV_RUN_NOWAIT);  // Frees the handles that were closed last.
  uv_loop_close(loop_.get());
}

void Loop::turn() { uv_run(loop_.get(), UV_RUN_ONCE); }

void CloseHandle::operator()(HandleState* state) const noexcept {
  uv_close(&state->any,
           [](uv_handle_t* handle) { delete static_cast<HandleState*>(handle->data); });
}

Timer::Timer(Loop& loop, Callback on_fire) : handle_(new HandleState{{}, std::move(on_fire)}) {
  uv_timer_init(loop.get(), &handle_->timer);  // Cannot fail.
  handle_->any.data = handle_.get();
}

void Timer::start(std::chrono::nanoseconds delay) {
  const auto fire = [](uv_timer_t* timer) {
    uv_stop(timer->loop);  // Or this turn, with the timer already run, would go on to sleep.
    call_back(timer->data);
  };
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(delay).count();
  uv_update_time(handle_->any.loop);
  uv_timer_start(&handle_->timer, fire, std::max<std::int64_t>(milliseconds, 0), 0);
}

void Timer::stop() { uv_timer_stop(&handle_->timer); }
bool Timer::is_started() const { return uv_is_active(&handle_->any) != 0; }

FdWatch::FdWatch(Loop& loop, Fd fd, Callback on_ready) : fd_(std::move(fd)) {
  std::unique_ptr<HandleState> state(new HandleState{{}, std::move(on_ready)});
  check_uv(uv_poll_init(loop.get(), &state->poll, fd_.get()), "cannot watch a descriptor");
  state->any.data = state.get();
  handle_.reset(state.release());
  watch_writes(false);
}

void FdWatch::watch_writes(bool wanted) {
  uv_poll_start(&handle_->poll, UV_READABLE | (wanted ? UV_WRITABLE : 0),
                [](uv_poll_t* poll, int /*status*/, int /*events*/) { call_back(poll->data); });
}

void FdWatch::pause() { uv_poll_stop(&handle_->poll); }

Alarm::Alarm(Loop& loop, Callback on_fire)
    : watch_(loop,
             own(timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK), "cannot set an alarm"),
             [this, on_fire = std::move(on_fire)] {
               std::uint64_t expiries = 0;
               [[maybe_unused]] const auto cleared = read(watch_.fd(), &expiries, sizeof expiries);
               on_fire();
             }) {}

void Alarm::set(std::chrono::system_clock::time_point time) {
  const auto count = std::chrono::nanoseconds(time.time_since_epoch()).count();
  const itimerspec when{.it_value = {count / std::nano::den, count % std::nano::den}};
  timerfd_settime(watch_.fd(), TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &when, nullptr);
}

}  // namespace os
