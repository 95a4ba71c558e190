#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "drivers/docker/engine.hpp"

namespace drivers::docker {

// Follows the lines of JSON with which the engine answers a pull, a load or an import. One thread
// may feed it while another asks for summaries.
class Progress {
 public:
  // Sends the request, and feeds itself the whole answer.
  void follow(const Engine& engine, http::Request request);

  // The bytes may be cut anywhere. Throws at a line that reports an error: the status is 200 by
  // then, whatever goes wrong.
  void feed(std::string_view bytes);

  // Such as "Pulled 1/3 layers (12.0 MiB/40.5 MiB)". "" until a layer has been named.
  [[nodiscard]] std::string summary() const;

 private:
  struct Layer {
    std::int64_t received = 0;
    std::int64_t size = 0;
    bool is_pulled = false;
  };

  void read_line(std::string_view line);

  mutable std::mutex mutex_;
  std::string unread_;
  std::map<std::string, Layer> layers_;
};

}  // namespace drivers::docker
