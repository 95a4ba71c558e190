#include "artifacts/unpack.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "artifacts/archive_reader.hpp"
#include "artifacts/folder.hpp"
#include "artifacts/progress.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace artifacts {
namespace {

std::uint64_t allowance_for(const std::string& archive, const Limits& limits) {
  const std::uint64_t size = os::file_info(archive).value_or(os::FileInfo{}).size;
  return std::min(limits.bytes, std::max(limits.free_bytes, size * limits.growth));
}

class Unpacker {
 public:
  Unpacker(ArchiveReader& reader, const std::string& folder, std::uint64_t allowance,
           const Context& context)
      : reader_(reader), root_(folder), allowance_(allowance), context_(context) {}

  void write(const ArchiveEntry& entry) {
    if (++entries_ > context_.limits.entries) {
      throw Permanent(fmt::format("the archive has over {} entries", context_.limits.entries));
    }
    switch (entry.kind) {
      case ArchiveEntry::Kind::file: write_file(entry); break;
      // Its owner must be able to fill it, move it and delete it.
      case ArchiveEntry::Kind::folder:
        root_.descend(steps_within(entry.path)).set_mode(entry.mode | 0700);
        break;
      case ArchiveEntry::Kind::symlink:
      case ArchiveEntry::Kind::hard_link: write_link(entry); break;
      case ArchiveEntry::Kind::device:
        throw Permanent(
            fmt::format("\"{}\" is a device or a pipe", jobspec::printable(entry.path)));
    }
  }

 private:
  [[nodiscard]] std::pair<Folder, std::string> place_of(const std::string& path) const {
    const jobspec::Strings steps = steps_within(path);
    if (steps.empty()) throw Permanent("an entry of the archive has no name");
    return {root_.descend(std::span(steps).first(steps.size() - 1)), steps.back()};
  }

  void write_link(const ArchiveEntry& entry) const {
    const auto [folder, name] = place_of(entry.path);
    if (entry.kind == ArchiveEntry::Kind::symlink) return folder.make_symlink(name, entry.target);
    // tar stores a file that it is given twice as a link to itself.
    if (steps_within(entry.target) == steps_within(entry.path)) return;
    const auto [other, original] = place_of(entry.target);
    folder.make_hard_link(name, other, original);
  }

  void write_file(const ArchiveEntry& entry) {
    const auto [folder, name] = place_of(entry.path);
    const os::Fd file = folder.make_file(name, entry.mode == 0 ? 0644 : entry.mode);
    const std::string failure = "cannot write " + jobspec::printable(name);
    std::uint64_t size = 0;
    const auto skip_to = [&](std::uint64_t offset) {
      if (offset <= size) return;
      count(offset - size);
      size = offset;
      const auto end = static_cast<off_t>(offset);
      if (ftruncate(file.get(), end) != 0 || lseek(file.get(), end, SEEK_SET) < 0) {
        os::throw_errno(failure);
      }
    };
    while (const std::optional<ArchivePiece> piece = reader_.read()) {
      skip_to(piece->offset);
      count(piece->bytes.size());
      size += piece->bytes.size();
      if (!os::write_all(file.get(), piece->bytes)) os::throw_errno(failure);
    }
    skip_to(entry.size);
    // Build tools compare these.
    const std::array<timespec, 2> times{{{.tv_nsec = UTIME_NOW}, {.tv_sec = entry.modified}}};
    if (entry.modified > 0) futimens(file.get(), times.data());
  }

  void count(std::uint64_t bytes) {
    if (bytes > allowance_ - written_) {
      throw Permanent(fmt::format(
          "the archive unpacks to over {}; to keep it packed, set the option archive = false",
          mebibytes(allowance_)));
    }
    written_ += bytes;
    progress_.tell([this] { return "Unpacked " + mebibytes(written_); });
  }

  ArchiveReader& reader_;
  Folder root_;
  std::uint64_t allowance_;
  const Context& context_;
  Progress progress_{context_};
  std::uint64_t written_ = 0;
  std::uint64_t entries_ = 0;
};

}  // namespace

void unpack(const Source& source, const std::string& archive, const std::string& folder,
            const Context& context) {
  ArchiveReader reader(archive, source.packing);
  Unpacker unpacker(reader, folder, allowance_for(archive, context.limits), context);
  while (auto entry = reader.next()) {
    // Not the name in gzip's header, which may be any path.
    if (source.packing == Packing::compressed_file) entry->path = source.file_name;
    unpacker.write(*entry);
  }
}

}  // namespace artifacts
