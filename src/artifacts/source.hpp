#pragma once

#include <optional>
#include <string>

#include "artifacts/checksum.hpp"
#include "jobspec/job.hpp"

namespace artifacts {

enum class Mode { any, file, dir };
enum class Packing { none, tar, zip, compressed_file };

// An artifact's source and options, as go-getter reads them.
struct Source {
  bool is_git = false;
  Mode mode = Mode::any;
  std::string url;        // Without the options that are meant for us.
  std::string subfolder;  // What followed "//": the only part to keep.
  jobspec::StringMap headers;
  bool insecure = false;

  std::string file_name;  // For a download that goes into a folder.
  Packing packing = Packing::none;
  std::optional<Checksum> checksum;
  std::string checksum_list_url;

  std::string ref;
  long long depth = 0;  // 0: all history.
  std::string ssh_key;
};

// Throws Permanent.
[[nodiscard]] Source read_source(const jobspec::Artifact& artifact);

// Throws Permanent if the start of a source is enough to tell that its kind is not supported.
void check_kind(std::string start);

}  // namespace artifacts
