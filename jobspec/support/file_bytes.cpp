#include "jobspec/support/file_bytes.hpp"

#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace jobspec {
namespace {

[[noreturn]] void throw_last_error() { throw std::system_error(errno, std::generic_category()); }

std::string read_stream(std::FILE* stream, std::size_t limit) {
  std::string bytes;
  std::array<char, 4096> chunk{};
  while (bytes.size() <= limit && std::feof(stream) == 0) {
    const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), stream);
    if (std::ferror(stream) != 0) throw_last_error();
    bytes.append(chunk.data(), size);
  }
  return bytes;
}

std::string read_path(const std::string& path, std::size_t limit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) throw_last_error();
  return read_stream(file.get(), limit);
}

}  // namespace

std::string read_input(const std::string& path, std::size_t limit) {
  return path == "-" ? read_stream(stdin, limit) : read_path(path, limit);
}

std::string read_regular_file(const std::string& path, std::size_t limit) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw_last_error();
  if (!S_ISREG(status.st_mode)) throw std::runtime_error("Not a regular file");
  return read_path(path, limit);
}

}  // namespace jobspec
