#pragma once

#include <clocale>
#include <cstdint>
#include <ctime>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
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
  std::uint64_t size = 0;  // 0 if the archive does not say.
  std::time_t modified = 0;
};

// A sparse file has holes between its pieces, and perhaps after the last.
struct ArchivePiece {
  std::uint64_t offset = 0;
  std::string_view bytes;  // Valid until the next read.
};

// Reads through libarchive, which is loaded on first use. A damaged archive throws.
class ArchiveReader {
 public:
  ArchiveReader(const std::string& path, Packing packing);

  [[nodiscard]] std::optional<ArchiveEntry> next();
  // More of the current entry's data; none at its end.
  [[nodiscard]] std::optional<ArchivePiece> read();

 private:
  [[noreturn]] void fail() const;

  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> utf8_;
};

}  // namespace artifacts
