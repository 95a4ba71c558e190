#include "supervisor/callers.hpp"

#include <algorithm>
#include <utility>

#include "control/launch.hpp"
#include "os/socket.hpp"
#include "supervisor/context.hpp"

namespace supervisor {

Callers::Callers(os::Loop& loop)
    : loop_(loop),
      listener_(loop, os::duplicate(control::supervisor_listener_fd), [this] { accept(); }),
      pause_(loop, [this] { listener_.watch_writes(false); }) {}

void Callers::accept() {
  try {
    while (os::Fd socket = os::accept_from(listener_.fd())) {
      Caller& caller = callers_.emplace_back();
      caller.has_hung_up = true;  // Until its line stands.
      const auto on_line = [&caller](const std::string& line) {
        try {
          caller.requests.push_back(control::decode_request(line));
        } catch (const std::exception& error) {
          caller.replies.emplace_back(control::Refused{error.what()});
        }
      };
      caller.line.emplace(loop_, std::move(socket), on_line,
                          [&caller] { caller.has_hung_up = true; });
      caller.has_hung_up = false;
    }
  } catch (const std::exception& error) {
    // Out of descriptors. The caller stays in the queue, which must not keep the loop spinning.
    log_line(error.what());
    listener_.pause();
    pause_.start(std::chrono::milliseconds(200));
  }
}

bool Callers::is_anyone_there() const {
  return !std::ranges::all_of(callers_, &Caller::has_hung_up);
}

void Callers::answer(const control::Progress& progress, bool has_news) {
  if (callers_.empty()) return;
  const std::string line = control::encode(progress);
  for (Caller& caller : callers_) {
    if (caller.has_hung_up || !caller.line) continue;
    for (const control::Reply& reply : std::exchange(caller.replies, {})) {
      caller.line->send(control::encode(reply));
      caller.follows_progress |= std::holds_alternative<control::Accepted>(reply);
      caller.last_progress.clear();
    }
    // One that has not read the last will see the news when it does.
    const bool is_due = line != caller.last_progress || (has_news && !caller.line->is_backed_up());
    if (!caller.follows_progress || !is_due) continue;
    caller.line->send(line);
    caller.last_progress = line;
  }
}

void Callers::forget_those_who_left() {
  callers_.remove_if([](const Caller& caller) { return caller.has_hung_up; });
}

}  // namespace supervisor
