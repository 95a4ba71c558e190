#pragma once

#include <array>
#include <string_view>

// The names that a jobspec may use as ${…} and that get their values when a task starts.
namespace jobspec {

constexpr auto fixed_runtime_names = std::to_array<std::string_view>({
    "NOMAD_ALLOC_DIR",
    "NOMAD_ALLOC_ID",
    "NOMAD_ALLOC_INDEX",
    "NOMAD_ALLOC_NAME",
    "NOMAD_CPU_CORES",
    "NOMAD_CPU_LIMIT",
    "NOMAD_DC",
    "NOMAD_GROUP_NAME",
    "NOMAD_JOB_ID",
    "NOMAD_JOB_NAME",
    "NOMAD_JOB_PARENT_ID",
    "NOMAD_MEMORY_LIMIT",
    "NOMAD_MEMORY_MAX_LIMIT",
    "NOMAD_NAMESPACE",
    "NOMAD_REGION",
    "NOMAD_SECRETS_DIR",
    "NOMAD_SHORT_ALLOC_ID",
    "NOMAD_TASK_DIR",
    "NOMAD_TASK_NAME",
    "RUNNER_EXIT_CODE",
    "RUNNER_FAILED_TASK",
    "RUNNER_JOB_DIR",
    "RUNNER_OUTCOME",
    "RUNNER_OUTPUT_DIR",
    "RUNNER_RUN_ID",
    "RUNNER_TASK_STATES",
    "attr.cpu.arch",
    "attr.cpu.numcores",
    "attr.kernel.arch",
    "attr.kernel.name",
    "attr.kernel.version",
    "attr.memory.totalbytes",
    "attr.os.name",
    "attr.os.version",
    "attr.unique.hostname",
    "attr.unique.network.ip-address",
    "node.class",
    "node.datacenter",
    "node.pool",
    "node.region",
    "node.unique.id",
    "node.unique.name",
});

// Each is followed by a port's label.
constexpr auto port_name_prefixes = std::to_array<std::string_view>({
    "NOMAD_PORT_",
    "NOMAD_IP_",
    "NOMAD_ADDR_",
    "NOMAD_HOST_PORT_",
    "NOMAD_HOST_IP_",
    "NOMAD_HOST_ADDR_",
    "NOMAD_ALLOC_PORT_",
});

// It is followed by a meta key, as written or in upper case.
constexpr std::string_view meta_name_prefix = "NOMAD_META_";

}  // namespace jobspec
