#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "cli/logs/feed.hpp"
#include "cli/remote/alloc.hpp"
#include "cli/remote/task_log.hpp"
#include "cli/reports/record.hpp"

namespace cli::remote {

// Turns one look after another at a job's allocations into its events and its tasks' output.
class Feed {
 public:
  using Warn = std::function<void(const std::string&)>;

  Feed(const Cluster& cluster, const jobspec::Job& job, Audience& audience, Warn warn);

  // For one that was there before: only what comes next, after its tasks' last few lines.
  void join(const Alloc& alloc);
  // Whether there was anything new to tell.
  bool catch_up(std::span<const Alloc> allocs);
  // Tells the rest of the output, unfinished lines included.
  void finish();

  [[nodiscard]] JobRecord record(model::Verdict verdict, std::span<const Alloc> allocs);

 private:
  struct Output {
    TaskLog log;
    std::string held;  // An unfinished line.
    std::string recent;
    bool has_failed = false;
  };
  struct Followed {
    Member member;
    std::vector<model::Event> events;
    std::vector<Output> outputs;  // None if its logs are disabled.
    bool has_started = false;
    bool is_joined_late = false;
  };
  enum class Rest { hold, tell };

  Followed& follow(const model::Alloc& alloc, const std::string& name);
  std::vector<model::Event> unseen_events(Followed& task, const std::vector<model::Event>& recent);
  void tell_events(std::vector<model::Event> events);
  bool tell_output(Followed& task, Rest rest);
  bool read(const Followed& task, Output& output);
  void tell_held(const Followed& task, Output& output, std::size_t count);
  std::string end_of(const Followed& task, Output& output);

  const Cluster& cluster_;
  std::shared_ptr<const jobspec::Job> job_;
  std::size_t label_width_;
  Audience& audience_;
  Warn warn_;
  std::map<std::pair<std::string, std::string>, Followed> tasks_;  // By allocation and name.
};

}  // namespace cli::remote
