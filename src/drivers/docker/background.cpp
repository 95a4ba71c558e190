#include "drivers/docker/background.hpp"

#include <csignal>

namespace drivers::docker {

Background::Background(std::function<void(int cancel_fd)> work)
    : thread_([this, work = std::move(work)] {
        // Signals are for the owner's thread, and a closed pipe must be only an error.
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        try {
          work(cancel_.reader.get());
        } catch (...) {
          thrown_ = std::current_exception();
        }
        done_.writer.close();
      }) {}

Background::~Background() {
  cancel();
  if (thread_.joinable()) thread_.join();
}

bool Background::is_over() const {
  return os::wait_readable({fd()}, std::chrono::nanoseconds::zero()).has_value();
}

void Background::finish() {
  if (thread_.joinable()) thread_.join();
  if (thrown_) std::rethrow_exception(thrown_);
}

}  // namespace drivers::docker
