#pragma once

#include <string>

#include "jobspec/job.hpp"
#include "model/time.hpp"

// What the jobs of one data dir share.
namespace model {

struct ServiceInstance {
  std::string id;
  std::string name;
  std::string job_id;
  std::string alloc_id;
  std::string name_space;
  std::string scope;  // Only jobs of the same scope see it: "" or the id of a -ci job.
  std::string address;
  int port = 0;
  bool is_on_this_host = true;  // So a container needs another address for it.
  jobspec::Strings tags;
  jobspec::StringMap meta;
  bool is_passing = true;
  bool operator==(const ServiceInstance&) const = default;
};

struct Variable {
  std::string path;
  jobspec::StringMap items;
  Wall created_at;
  Wall modified_at;
};

}  // namespace model
