#pragma once

#include <string>
#include <vector>

#include "codec/model.hpp"
#include "jobspec/job.hpp"
#include "model/alloc.hpp"

namespace drivers {

// Every process of a run has this in its environment, so that it can be found if its shim dies.
inline constexpr const char* run_id_variable = "RUNNER_RUN_ID";

struct Mount {
  std::string host_path;
  std::string task_path;  // As the jobspec has it, so it may be relative to the task's folder.
  bool read_only = false;
  std::string propagation_mode;
  std::string selinux_label;
};

// What the tasks of one allocation share.
struct Sandbox {
  std::string node_id;  // Tells this data dir's containers from another's.
  std::string job_id;
  std::string alloc_id;
  std::string folder;  // Holds alloc/ and each task's folder.
  std::string network_mode;
  std::string hostname;
  jobspec::Dns dns;
  model::Network network;
  // The labels of the ports that other containers may dial, at the container gateway.
  jobspec::Strings shared_ports;
  jobspec::StringMap caller_environment;  // Of the command that submitted the job. Never shown.
};

// All that a driver needs for one run of one task. Run-time names are already filled in.
struct Launch {
  Sandbox sandbox;
  std::string driver;
  std::string task;
  std::string run_id;
  std::string config_json;
  std::string user;
  jobspec::StringMap environment;  // NOMAD_*, RUNNER_* and the task's own.
  std::string job_dir;
  std::vector<Mount> mounts;  // Volumes and the output dir; not the three usual folders.
  jobspec::Resources resources;

  [[nodiscard]] std::string task_folder() const { return sandbox.folder + "/" + task; }
};

void describe(codec::Archive& field, Mount& mount);
void describe(codec::Archive& field, Sandbox& sandbox);
void describe(codec::Archive& field, Launch& launch);

}  // namespace drivers
