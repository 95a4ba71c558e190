#include "artifacts/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <stdexcept>

#include "jobspec/support/lazy_library.hpp"
#include "jobspec/support/text.hpp"

namespace artifacts {
namespace {

struct Libarchive {
  jobspec::LazyLibrary library{"libarchive.so.13", "libarchive13"};

  template <class Function>
  Function* find(const char* name) const {
    return library.find<Function>(name);
  }
  using Step = int(archive*);
  using Text = const char*(archive_entry*);

  decltype(archive_read_new)* make = find<decltype(archive_read_new)>("archive_read_new");
  Step* free = find<Step>("archive_read_free");
  decltype(archive_read_open_filename)* open =
      find<decltype(archive_read_open_filename)>("archive_read_open_filename");
  decltype(archive_read_next_header)* next =
      find<decltype(archive_read_next_header)>("archive_read_next_header");
  decltype(archive_read_data_block)* block =
      find<decltype(archive_read_data_block)>("archive_read_data_block");
  Step* filter_count = find<Step>("archive_filter_count");
  decltype(archive_error_string)* error =
      find<decltype(archive_error_string)>("archive_error_string");
  Text* path = find<Text>("archive_entry_pathname");
  Text* symlink = find<Text>("archive_entry_symlink");
  Text* hard_link = find<Text>("archive_entry_hardlink");
  decltype(archive_entry_mode)* mode = find<decltype(archive_entry_mode)>("archive_entry_mode");
  decltype(archive_entry_size)* size = find<decltype(archive_entry_size)>("archive_entry_size");
  decltype(archive_entry_mtime)* modified =
      find<decltype(archive_entry_mtime)>("archive_entry_mtime");

  void support(archive* reader, const std::string& what) const {
    find<Step>(("archive_read_support_" + what).c_str())(reader);
  }
};

const Libarchive& libarchive() {
  static const Libarchive loaded;
  return loaded;
}

std::string text_or_blank(const char* text) { return text != nullptr ? text : ""; }

ArchiveEntry describe_entry(archive_entry* header) {
  using Kind = ArchiveEntry::Kind;
  const unsigned mode = libarchive().mode(header);
  ArchiveEntry entry{.path = text_or_blank(libarchive().path(header)),
                     .target = text_or_blank(libarchive().hard_link(header)),
                     .mode = mode & 0777,
                     .size = static_cast<std::uint64_t>(libarchive().size(header)),
                     .modified = libarchive().modified(header)};
  if (!entry.target.empty()) {
    entry.kind = Kind::hard_link;
  } else if (S_ISLNK(mode)) {
    entry.kind = Kind::symlink;
    entry.target = text_or_blank(libarchive().symlink(header));
  } else if (!S_ISREG(mode)) {
    entry.kind = S_ISDIR(mode) ? Kind::folder : Kind::device;
  }
  return entry;
}

}  // namespace

ArchiveReader::ArchiveReader(const std::string& path, Packing packing)
    : archive_(libarchive().make(), libarchive().free),
      utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), freelocale) {
  if (!archive_) throw std::bad_alloc();
  // Not "all": libarchive runs other programs for some filters.
  for (const char* filter : {"filter_gzip", "filter_bzip2", "filter_xz", "filter_zstd"}) {
    libarchive().support(archive_.get(), filter);
  }
  libarchive().support(archive_.get(), packing == Packing::tar   ? "format_tar"
                                       : packing == Packing::zip ? "format_zip"
                                                                 : "format_raw");
  constexpr std::size_t block_size = 1 << 16;
  if (libarchive().open(archive_.get(), path.c_str(), block_size) != ARCHIVE_OK) fail();
  if (packing == Packing::compressed_file && libarchive().filter_count(archive_.get()) < 2) {
    throw std::runtime_error("cannot unpack it: it is not compressed");
  }
}

std::optional<ArchiveEntry> ArchiveReader::next() {
  // In the C locale, libarchive gives no name for an entry whose name is not ASCII.
  const std::unique_ptr<std::remove_pointer_t<locale_t>, locale_t (*)(locale_t)> former(
      uselocale(utf8_.get()), uselocale);
  archive_entry* header = nullptr;
  const int result = libarchive().next(archive_.get(), &header);
  if (result == ARCHIVE_EOF) return std::nullopt;
  if (result != ARCHIVE_OK && result != ARCHIVE_WARN) fail();
  return describe_entry(header);
}

std::optional<ArchivePiece> ArchiveReader::read() {
  const void* bytes = nullptr;
  std::size_t size = 0;
  la_int64_t offset = 0;
  const int result = libarchive().block(archive_.get(), &bytes, &size, &offset);
  if (result == ARCHIVE_EOF) return std::nullopt;
  if (result != ARCHIVE_OK) fail();  // A zip file's wrong checksum is only a warning.
  return ArchivePiece{static_cast<std::uint64_t>(offset), {static_cast<const char*>(bytes), size}};
}

void ArchiveReader::fail() const {
  const char* cause = libarchive().error(archive_.get());
  throw std::runtime_error("cannot unpack it: " +
                           jobspec::printable(cause != nullptr ? cause : "it is damaged"));
}

}  // namespace artifacts
