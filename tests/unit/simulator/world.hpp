#pragma once

#include <functional>
#include <map>
#include <set>

#include "model/request.hpp"
#include "random_job.hpp"
#include "witness.hpp"

namespace simulator {

// One job's whole life, with the processes, the supervisor, the host and the user all simulated.
class World {
 public:
  explicit World(std::uint64_t seed, bool narrates = false);

  // Throws a Violation.
  void live();

 private:
  struct Process {
    model::RunRef run;
    bool is_running = false;
    bool is_prompted = false;
    bool ignores_signals = false;
  };

  // world.cpp: the supervisor and the host.
  void after(model::Duration delay, std::function<void()> happening);
  bool advance(model::Steady limit);
  void take_turn();
  void carry_out(const model::effect::Any& effect);
  void reboot();

  // processes.cpp
  void start(const model::RunRef& run);
  void come_to_life(const model::RunRef& run);
  void stop(const model::RunRef& run, int signal);
  void end(const model::RunRef& run, const model::report::Any& report);
  void exit(const model::RunRef& run, int code);
  void tell(const model::RunRef& run, const model::report::Any& report);

  // user.cpp
  void submit(const std::shared_ptr<const jobspec::Job>& spec);
  void meddle();
  void meddle_with(const model::Alloc& alloc);

  Dice dice_;
  bool narrates_;
  model::JobState job_;
  model::Turn turn_;
  Witness witness_;
  std::multimap<model::Steady, std::function<void()>> agenda_;
  std::vector<model::input::Any> inbox_;
  std::map<std::string, Process> processes_;
  std::set<std::string> journals_;
  model::RunOptions options_;
  bool is_owned_ = false;
  std::uint64_t failure_odds_ = 0;
};

}  // namespace simulator
