#pragma once

#include <string>

#include "drivers/docker/json.hpp"

namespace drivers::docker {

struct ImageName {
  std::string repository;  // With its registry, if the name has one.
  std::string version;     // ":tag", "@digest", both or neither.

  [[nodiscard]] std::string text() const { return repository + version; }
  // As "host[:port]". Docker Hub is "docker.io".
  [[nodiscard]] std::string registry() const;
  // The digest, else the tag, else "latest".
  [[nodiscard]] std::string tag_to_pull() const;
};

// Throws if `image` is missing, or is no name of an image.
[[nodiscard]] ImageName image_of(const Json& config);

}  // namespace drivers::docker
