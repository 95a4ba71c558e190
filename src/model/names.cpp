// These names are stored and printed. They may be added to, but never changed.
#include "model/input.hpp"
#include "model/job_state.hpp"

namespace model {

using Names = std::span<const std::string_view>;

Names names_of(EventType /*unused*/) {
  static constexpr std::string_view names[] = {
      "Received",
      "Task Setup",
      "Downloading Artifacts",
      "Failed Artifact Download",
      "Template",
      "Driver",
      "Started",
      "Ready",
      "Not Ready",
      "Timed Out",
      "Terminated",
      "Restarting",
      "Not Restarting",
      "Restart Signaled",
      "Signaling",
      "Killing",
      "Waiting for shutdown delay",
      "Skipping shutdown delay",
      "Killed",
      "Sibling Task Failed",
      "Leader Task Dead",
      "Main Tasks Dead",
      "Setup Failure",
      "Driver Failure",
      "Task hook failed",
      "Alloc Unhealthy",
      "Logs Dropped",
      "Disconnected",
      "Reconnected",
  };
  static_assert(std::size(names) == static_cast<std::size_t>(EventType::reconnected) + 1);
  return names;
}

Names names_of(Stage /*unused*/) {
  static constexpr std::string_view names[] = {"waiting", "starting", "running", "delayed", "dead"};
  return names;
}

Names names_of(Outcome /*unused*/) {
  static constexpr std::string_view names[] = {"complete", "failed", "stopped", "timeout", "lost"};
  return names;
}

Names names_of(Ending::Purpose /*unused*/) {
  static constexpr std::string_view names[] = {"stop", "restart", "retry", "fail"};
  return names;
}

Names names_of(Ending::Step /*unused*/) {
  static constexpr std::string_view names[] = {"shutdown_delay", "signalled", "killed"};
  return names;
}

Names names_of(CheckStatus /*unused*/) {
  static constexpr std::string_view names[] = {"pending", "success", "failure"};
  return names;
}

Names names_of(Setup /*unused*/) {
  static constexpr std::string_view names[] = {"preparing", "done", "failed"};
  return names;
}

Names names_of(Progress /*unused*/) {
  static constexpr std::string_view names[] = {"live", "releasing", "over", "suspended"};
  return names;
}

Names names_of(DesiredStatus /*unused*/) {
  static constexpr std::string_view names[] = {"run", "stop"};
  return names;
}

Names names_of(ClientStatus /*unused*/) {
  static constexpr std::string_view names[] = {"pending", "running", "complete",
                                               "failed",  "unknown", "lost"};
  return names;
}

Names names_of(Contact /*unused*/) {
  static constexpr std::string_view names[] = {"present", "unknown", "lost"};
  return names;
}

Names names_of(AllocStateField /*unused*/) {
  static constexpr std::string_view names[] = {"ClientStatus"};
  return names;
}

Names names_of(DeploymentStatus /*unused*/) {
  static constexpr std::string_view names[] = {"running", "successful", "failed", "cancelled"};
  return names;
}

Names names_of(JobStatus /*unused*/) {
  static constexpr std::string_view names[] = {"pending", "running", "dead"};
  return names;
}

Names report::names_of(report::StartFailed::Step /*unused*/) {
  static constexpr std::string_view names[] = {"artifacts", "driver"};
  return names;
}

}  // namespace model
