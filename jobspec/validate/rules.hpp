#pragma once

#include "jobspec/resolve/settings.hpp"
#include "jobspec/validate/findings.hpp"

// Each file in this folder holds the rules of one topic.
namespace jobspec {

// The names that the parts of a group may refer to. After a mistake that may hide one, any passes.
struct Declared {
  NameSet names;
  bool is_complete = true;

  [[nodiscard]] bool lacks(std::string_view name) const {
    return is_complete && !names.contains(name);
  }
};

struct GroupScope {
  const Settings& job;
  const Settings& group;
  Declared tasks;
  Declared ports;
  Declared volumes;
  NameSet read_only_volumes;
};

// What the schema's rows say: required fields, allowed values, ranges, and what acts here.
void check_rows(const Block& block, Findings& findings);

void check_job(const Settings& job, Findings& findings);
void check_placement(const Settings& owner, Findings& findings);
void check_policies(const GroupScope& scope, Findings& findings);
void check_network(const GroupScope& scope, Findings& findings);
void check_order(const GroupScope& scope, Findings& findings);
void check_volumes(const GroupScope& scope, Findings& findings);
void check_services(const GroupScope& scope, Findings& findings);
void check_task(const Settings& task, const GroupScope& scope, Findings& findings);
void check_task_files(const Settings& task, const GroupScope& scope, Findings& findings);
void check_driver(const Settings& task, const GroupScope& scope, Findings& findings);
void check_runtime_names(const Settings& job, Findings& findings);

// If not, the type has been reported, and rules that depend on it keep quiet.
[[nodiscard]] bool has_known_type(const Settings& job);
// Reports the second of two blocks in `field` with one label, and gives all the labels.
Declared check_unique_labels(const Block& parent, std::string_view field, Findings& findings);
// For a field that holds a port's label or its number.
void check_port_reference(const Block& block, const GroupScope& scope, Findings& findings);
void check_regular_expression(const Block& block, std::string_view field, Findings& findings);
void check_signal_name(const Block& block, std::string_view field, Findings& findings);

}  // namespace jobspec
