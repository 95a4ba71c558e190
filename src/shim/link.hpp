#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "model/input.hpp"
#include "shim/shim.hpp"

namespace shim {

// A shim's line to its supervisor. When that is lost, it listens for the next, and starts one.
class Link {
 public:
  Link(const Order& order, codec::Channel supervisor, os::Fd journal);

  [[nodiscard]] int journal() const { return journal_.get(); }
  // For news that one supervisor should get. It is held while there is none.
  void tell(const model::report::Any& report);
  // For news that every later supervisor must get too.
  void record(const model::report::Any& report);

  // Wait on fd() for at most patience(), and then call receive() until it gives nothing.
  [[nodiscard]] int fd() const;
  [[nodiscard]] std::optional<std::chrono::nanoseconds> patience() const;
  std::optional<command::Any> receive();

  // The journal is gone, or no supervisor can be had. Nobody would ever stop the run.
  [[nodiscard]] bool is_forsaken() const { return is_forsaken_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Search {
    os::Fd listener;
    Clock::time_point began;
    Clock::time_point next_try;
  };

  void begin_search();
  void continue_search(Search& search);

  std::string data_dir_;
  std::string job_id_;
  std::string run_id_;
  codec::Channel channel_;
  os::Fd journal_;
  std::string recorded_;  // Whole lines, as is the next.
  std::string untold_;
  std::optional<Search> search_;
  bool is_forsaken_ = false;
};

}  // namespace shim
