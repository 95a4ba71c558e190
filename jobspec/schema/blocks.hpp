#pragma once

#include "jobspec/schema/field.hpp"

// The schema: Nomad 1.11's, and runner's additions. Rows are in the order of Nomad's JSON.
namespace jobspec {

extern const BlockType job_block;
extern const BlockType group_block;
extern const BlockType task_block;

extern const BlockType update_block;
extern const BlockType reschedule_block;
extern const BlockType restart_block;
extern const BlockType ephemeral_disk_block;
extern const BlockType network_block;
extern const BlockType port_block;
extern const BlockType resources_block;
extern const BlockType logs_block;
extern const BlockType volume_mount_block;
extern const BlockType service_block;
extern const BlockType check_restart_block;

// These need a cluster.
extern const BlockType constraint_block;
extern const BlockType affinity_block;
extern const BlockType spread_block;
extern const BlockType migrate_block;
extern const BlockType multiregion_block;
extern const BlockType ui_block;
extern const BlockType group_scaling_block;
extern const BlockType task_scaling_block;
extern const BlockType consul_block;
extern const BlockType vault_block;
extern const BlockType secret_block;
extern const BlockType identity_block;
extern const BlockType csi_plugin_block;
extern const BlockType device_block;
extern const BlockType numa_block;
extern const BlockType schedule_block;
extern const BlockType connect_block;

struct DriverSchema {
  std::string_view name;
  const BlockType* config;
};

// The drivers that run here.
[[nodiscard]] std::span<const DriverSchema> driver_schemas();

// The keys of a driver's `config`, or null for a driver that does not run here.
[[nodiscard]] const BlockType* config_block_of(std::string_view driver);

// These stay far above real use, and bound the memory that a file can ask for.
constexpr std::size_t max_name_size = 255;
constexpr int max_group_count = 50'000;
constexpr int max_task_instances = 100'000;  // Each task counts as often as its group's count.

}  // namespace jobspec
