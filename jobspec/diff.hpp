#pragma once

#include <string>
#include <vector>

#include "jobspec/job.hpp"

// What differs between two jobs once their defaults are filled in, under Nomad's JSON names.
namespace jobspec {

enum class Change { none, added, deleted, edited };

struct FieldDiff {
  Change change = Change::none;
  std::string name;  // "MemoryMB", "Env[GREETING]" or "args[0]".
  std::string before;
  std::string after;
};

// Every list is in order of name.
struct Diff {
  Change change = Change::none;
  std::string name;  // A job's id, a group's or a task's name, or else such as "Resources".
  // Of a job, a group or a task, those that differ. Of any other block, all of them, for context.
  std::vector<FieldDiff> fields;
  std::vector<Diff> objects;  // The blocks in it that differ.
  std::vector<Diff> parts;    // All of a job's groups, or all of a group's tasks.
};

// `before` is null for a new job.
[[nodiscard]] Diff diff(const Job* before, const Job& after);

}  // namespace jobspec
