#include "store/job_files.hpp"

#include "codec/archive.hpp"
#include "os/files.hpp"

namespace store {

void write_caller_environment(const DataDir& data_dir, std::string_view job_id,
                              const jobspec::StringMap& environment) {
  os::write_file(data_dir.caller_environment(job_id), codec::encode(environment), 0600);
}

jobspec::StringMap read_caller_environment(const DataDir& data_dir, std::string_view job_id) {
  const std::string text =
      os::read_file_if_exists(data_dir.caller_environment(job_id)).value_or("");
  // A power cut can leave a new file empty.
  return text.empty() ? jobspec::StringMap() : codec::decode<jobspec::StringMap>(text);
}

}  // namespace store
