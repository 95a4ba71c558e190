#include "drivers/docker/image_name.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "drivers/driver.hpp"
#include "jobspec/support/text.hpp"

namespace drivers::docker {
namespace {

bool names_registry(std::string_view first_part) {
  return first_part.find_first_of(".:") != std::string_view::npos || first_part == "localhost";
}

// The engine checks the finer points. This keeps what is plainly wrong out of URLs and registries.
bool is_well_formed(const ImageName& image) {
  const jobspec::Strings parts = jobspec::split(image.repository, "/");
  const bool has_registry = parts.size() > 1 && names_registry(parts.front());
  const auto is_path_part = [](const std::string& part) {
    return !part.empty() && part.front() != '.' &&
           part.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string::npos;
  };
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("._-/:@[]").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return std::all_of(parts.begin() + (has_registry ? 1 : 0), parts.end(), is_path_part) &&
         std::ranges::all_of(image.text(), is_allowed) && !image.text().starts_with('.') &&
         image.version.size() != 1 && image.version.find('/') == std::string::npos;
}

}  // namespace

std::string ImageName::registry() const {
  const std::size_t slash = repository.find('/');
  const std::string first_part = repository.substr(0, slash);
  return slash != std::string::npos && names_registry(first_part) ? first_part : "docker.io";
}

std::string ImageName::tag_to_pull() const {
  if (version.empty()) return "latest";
  const std::size_t digest = version.find('@');
  return version.substr(digest == std::string::npos ? 1 : digest + 1);
}

ImageName image_of(const Json& config) {
  std::string name = text_at(config, "/image");
  if (name.empty()) throw Unrecoverable("config.image is not set");
  if (constexpr std::string_view scheme = "https://"; name.starts_with(scheme)) {
    name.erase(0, scheme.size());
  }
  const std::size_t cut = std::min(name.find_first_of(":@", name.rfind('/') + 1), name.size());
  ImageName image{.repository = name.substr(0, cut), .version = name.substr(cut)};
  if (!is_well_formed(image)) {
    throw std::runtime_error(fmt::format(
        "\"{}\" is not an image's name, which is [registry/]repository[:tag] in lower case",
        jobspec::printable(name)));
  }
  return image;
}

}  // namespace drivers::docker
