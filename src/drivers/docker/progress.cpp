#include "drivers/docker/progress.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "drivers/docker/json.hpp"
#include "jobspec/support/text.hpp"

namespace drivers::docker {

void Progress::follow(const Engine& engine, http::Request request) {
  engine.stream(std::move(request), [this](std::string_view bytes) { feed(bytes); });
  feed("\n");
}

void Progress::feed(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  unread_ += bytes;
  for (std::size_t end = unread_.find('\n'); end != std::string::npos; end = unread_.find('\n')) {
    read_line(std::string_view(unread_).substr(0, end));
    unread_.erase(0, end + 1);
  }
}

void Progress::read_line(std::string_view line) {
  const Json message = parse_json(line);
  for (const char* path : {"/errorDetail/message", "/error"}) {
    const std::string error = text_at(message, path);
    if (!error.empty()) throw std::runtime_error(jobspec::printable(error));
  }
  const std::string id = text_at(message, "/id");
  const std::string status = text_at(message, "/status");
  if (id.empty() || status.starts_with("Pulling from")) return;  // That id is the tag.

  Layer& layer = layers_[id];
  if (status == "Downloading") {
    layer.received = number_at(message, "/progressDetail/current").value_or(0);
    layer.size = std::max(layer.received, number_at(message, "/progressDetail/total").value_or(0));
  } else if (status == "Download complete") {
    layer.received = layer.size;
  } else if (status == "Pull complete" || status == "Already exists") {
    layer = {.received = layer.size, .size = layer.size, .is_pulled = true};
  }
}

std::string Progress::summary() const {
  const std::scoped_lock lock(mutex_);
  if (layers_.empty()) return "";
  constexpr double mebibyte = 1 << 20;
  int pulled = 0;
  double received = 0;
  double size = 0;
  for (const auto& [id, layer] : layers_) {
    pulled += layer.is_pulled ? 1 : 0;
    received += static_cast<double>(layer.received) / mebibyte;
    size += static_cast<double>(layer.size) / mebibyte;
  }
  return fmt::format("Pulled {}/{} layers ({:.1f} MiB/{:.1f} MiB)", pulled, layers_.size(),
                     received, size);
}

}  // namespace drivers::docker
