#pragma once

#include <exception>
#include <functional>
#include <thread>

#include "os/fd.hpp"

namespace drivers::docker {

// Blocking work on a thread of its own, so that its owner can go on listening. Destroying it
// cancels the work, which must give up once the descriptor that it is handed is readable.
class Background {
 public:
  explicit Background(std::function<void(int cancel_fd)> work);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  // Readable once the work is over.
  [[nodiscard]] int fd() const { return done_.reader.get(); }
  [[nodiscard]] bool is_over() const;
  void cancel() { cancel_.writer.close(); }
  // Waits for the work, and throws what it threw.
  void finish();

 private:
  os::Pipe done_ = os::make_pipe();
  os::Pipe cancel_ = os::make_pipe();
  std::exception_ptr thrown_;
  std::thread thread_;
};

}  // namespace drivers::docker
