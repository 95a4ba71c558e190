#pragma once

#include <clocale>
#include <ctime>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>

#include "artifacts/source.hpp"

struct archive;

namespace artifacts {

struct ArchiveEntry {
  enum class Kind { file, folder, symlink, hard_link, device };

  Kind kind = Kind::file;
  std::string path;
  std::string target;  // Of a link.
  unsigned mode = 0;
  std::time_t modified = 0;
};

// Reads through libarchive, which is loaded on first use. A damaged archive throws.
class ArchiveReader {
 public:
  ArchiveReader(const std::string& path, Packing packing);

  [[nodiscard]] std::optional<ArchiveEntry> next();
  // More of the current entry's data; none at its end.
  [[nodiscard]] std::string_view read(std::span<char> buffer);

 private:
  [[noreturn]] void fail() const;

  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> utf8_;
};

}  // namespace artifacts
