#include "artifacts/artifacts.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "artifacts/download.hpp"
#include "artifacts/git.hpp"
#include "artifacts/install.hpp"
#include "artifacts/unpack.hpp"
#include "http/http.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace artifacts {
namespace {

// A private folder in which an artifact is put together, so that a failure leaves no part of it.
// It lies in the allocation's folder: moving from there is cheap, and if this process is killed
// it goes when the allocation does.
class Staging {
 public:
  explicit Staging(const std::string& alloc_folder)
      : path_(os::join_path(os::absolute_path(alloc_folder), ".artifact-XXXXXX")) {
    if (mkdtemp(path_.data()) == nullptr) os::throw_errno("cannot write in " + alloc_folder);
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() { os::remove_tree(path_); }

  [[nodiscard]] std::string path(std::string_view name) const { return os::join_path(path_, name); }

 private:
  std::string path_;
};

// Gives the folder that holds it.
std::string gather(const Source& source, const Staging& staging, const Context& context) {
  std::string tree = staging.path("tree");
  os::make_folder(tree);
  if (source.is_git) {
    clone(source, tree, context);
  } else if (source.packing == Packing::none) {
    download(source, os::join_path(tree, source.file_name), context);
  } else {
    download(source, staging.path("archive"), context);
    unpack(source, staging.path("archive"), tree, context);
  }
  return tree;
}

std::string with_source(const jobspec::Artifact& artifact, const std::exception& error) {
  return fmt::format("artifact \"{}\": {}",
                     jobspec::printable(http::without_secrets(artifact.source)), error.what());
}

bool awaits_interpolation(std::string_view text) { return text.find("${") != std::string::npos; }

}  // namespace

void fetch(const jobspec::Artifact& interpolated, const std::string& destination_on_host,
           const Context& context) try {
  const Source source = read_source(interpolated);
  std::ignore = route_to(destination_on_host, context);  // Before a long download is wasted.
  const Staging staging(context.alloc_folder);
  install(source, gather(source, staging, context), destination_on_host, context);
} catch (const Permanent& error) {
  throw Permanent(with_source(interpolated, error));
} catch (const std::runtime_error& error) {
  throw std::runtime_error(with_source(interpolated, error));
}

std::optional<std::string> why_unsupported(const jobspec::Artifact& artifact) try {
  bool is_settled = !awaits_interpolation(artifact.source);
  for (const auto& option : artifact.options) is_settled &= !awaits_interpolation(option.second);
  if (is_settled) {
    std::ignore = read_source(artifact);
  } else {
    check_kind(artifact.source.substr(0, artifact.source.find("${")));
  }
  return std::nullopt;
} catch (const Permanent& error) {
  return with_source(artifact, error);
}

}  // namespace artifacts
