#include "drivers/docker/image.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/docker/background.hpp"
#include "drivers/docker/credentials.hpp"
#include "drivers/docker/image_name.hpp"
#include "drivers/docker/progress.hpp"
#include "jobspec/support/duration.hpp"
#include "os/files.hpp"

namespace drivers::docker {
namespace {

using namespace std::chrono_literals;

model::Duration pull_timeout(const Json& config) {
  const std::string text = text_at(config, "/image_pull_timeout");
  const auto timeout = text.empty() ? 5min : jobspec::parse_duration(text);
  if (!timeout || *timeout <= 0s) {
    throw Unrecoverable(fmt::format("image_pull_timeout \"{}\" is not a duration like 5m", text));
  }
  return *timeout;
}

// Waits for the work to end, for so long at most. Throws if the start is cancelled first.
void await_work(const Background& work, const StartContext& context,
                std::optional<model::Duration> most = {}) {
  if (!os::wait_readable({work.fd(), context.cancel_fd()}, most)) return;
  if (!work.is_over() && context.is_cancelled()) throw http::Cancelled();
}

// A credential helper may wait for its user to unlock a keyring.
std::string look_up_login(const Launch& launch, const Json& config, const std::string& registry,
                          const StartContext& context) {
  std::string login;
  Background lookup([&](int cancel_fd) {
    login = registry_login(config, registry, launch.sandbox.caller_environment, cancel_fd);
  });
  while (!lookup.is_over()) await_work(lookup, context);
  lookup.finish();
  return login;
}

// Sends a request that answers with a stream of progress, and stays ready to be cancelled.
void transfer_image(const Engine& engine, http::Request request, model::Duration timeout,
                    const StartContext& context) {
  Progress progress;
  Background transfer([&](int cancel_fd) {
    request.cancel_fd = cancel_fd;
    request.timeout = 0s;
    progress.follow(engine, std::move(request));
  });

  const auto began = std::chrono::steady_clock::now();
  const auto elapsed = [&] { return std::chrono::steady_clock::now() - began; };
  model::Duration next_report = 2s;
  while (!transfer.is_over()) {
    await_work(transfer, context, std::min(next_report, timeout) - elapsed());
    if (transfer.is_over()) break;
    if (elapsed() >= timeout) {
      throw std::runtime_error("it took longer than image_pull_timeout, which is " +
                               jobspec::format_duration(timeout));
    }
    if (elapsed() >= next_report) {
      const std::string summary = progress.summary();
      if (!summary.empty()) context.notify("Docker image pull progress: " + summary);
      next_report += std::min<model::Duration>(2 * next_report, 30s);
    }
  }
  transfer.finish();
}

void pull_image(const Engine& engine, const Launch& launch, const Json& config,
                const StartContext& context) {
  const ImageName image = image_of(config);
  http::Request request = engine.request(
      "POST", fmt::format("/images/create?fromImage={}&tag={}", http::escape(image.repository),
                          http::escape(image.tag_to_pull())));
  std::string login = look_up_login(launch, config, image.registry(), context);
  if (!login.empty()) request.headers.push_back({"X-Registry-Auth", std::move(login)});
  const model::Duration timeout = pull_timeout(config);

  context.notify("Downloading image");
  const auto explained = [&](const std::exception& error) {
    return fmt::format("Failed to pull `{}`: {}", image.text(), error.what());
  };
  try {
    transfer_image(engine, std::move(request), timeout, context);
  } catch (const Refusal& refusal) {
    if (refusal.is_final()) throw Unrecoverable(explained(refusal));
    throw std::runtime_error(explained(refusal));
  } catch (const std::exception& error) {
    throw std::runtime_error(explained(error));
  }
}

bool has_image(const Engine& engine, const ImageName& image) {
  return !engine.find(fmt::format("/images/{}/json", image.text())).is_null();
}

void load_image(const Engine& engine, const Launch& launch, const Json& config,
                const StartContext& context) {
  const std::string file = os::join_path(launch.task_folder() + "/local", text_at(config, "/load"));
  const auto info = os::file_info(file);
  if (!info || !info->is_regular()) {
    throw Unrecoverable(fmt::format("there is no image archive {}", file));
  }
  http::Request request = engine.request("POST", "/images/load?quiet=1");
  request.headers.push_back({"Content-Type", "application/x-tar"});
  request.upload_file = file;
  try {
    transfer_image(engine, std::move(request), pull_timeout(config), context);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot load {}: {}", file, error.what()));
  }
  if (const ImageName image = image_of(config); !has_image(engine, image)) {
    throw Unrecoverable(fmt::format("{} holds no image \"{}\"", file, image.text()));
  }
}

}  // namespace

void ensure_image(const Engine& engine, const Launch& launch, const Json& config,
                  const StartContext& context) {
  if (!text_at(config, "/load").empty()) {
    load_image(engine, launch, config, context);
  } else if (flag_at(config, "/force_pull") || !has_image(engine, image_of(config))) {
    pull_image(engine, launch, config, context);
  }
}

}  // namespace drivers::docker
