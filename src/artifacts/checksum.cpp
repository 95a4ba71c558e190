#include "artifacts/checksum.hpp"

#include <fmt/core.h>

#include "artifacts/artifacts.hpp"
#include "jobspec/support/encoding.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace artifacts {
namespace {

struct ListedChecksum {
  std::string_view digits;
  std::string_view name;
};

ListedChecksum read_checksum_line(std::string_view line) {
  const std::size_t open = line.find(" (");
  const std::size_t close = line.rfind(") = ");
  if (close != std::string::npos && open < close) {
    return {line.substr(close + 4), line.substr(open + 2, close - open - 2)};
  }
  const std::string_view digits = line.substr(0, line.find_first_of(" \t"));
  const std::string_view name = jobspec::trim(line.substr(digits.size()));
  return {digits, name.substr(name.starts_with('*') ? 1 : 0)};
}

}  // namespace

Checksum read_checksum(std::string_view text) {
  constexpr std::pair<std::string_view, std::size_t> sizes[] = {
      {"md5", 16}, {"sha1", 20}, {"sha256", 32}, {"sha512", 64}};
  const std::size_t colon = text.find(':');
  const std::string bytes = jobspec::hex_decode(text.substr(colon + 1)).value_or("");
  for (const auto& [name, size] : sizes) {
    const bool names_another = colon != std::string::npos && text.substr(0, colon) != name;
    if (bytes.size() != size || names_another) continue;
    if (const auto algorithm = jobspec::hash_algorithm(name)) return {*algorithm, bytes};
  }
  throw Permanent(
      "a checksum must be md5:, sha1:, sha256: or sha512: and that many hexadecimal digits, "
      "or file:URL");
}

Checksum find_checksum(std::string_view list, std::string_view file_name) {
  for (const std::string& line : jobspec::split(list, "\n")) {
    const auto [digits, name] = read_checksum_line(jobspec::trim(line));
    if (!digits.empty() && (name.empty() || os::file_name(name) == file_name)) {
      return read_checksum(digits);
    }
  }
  throw std::runtime_error(
      fmt::format("the list of checksums has no \"{}\"", jobspec::printable(file_name)));
}

}  // namespace artifacts
