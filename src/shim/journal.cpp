#include "shim/journal.hpp"

#include <fcntl.h>

#include <algorithm>
#include <stdexcept>

#include "codec/reports.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/lock.hpp"

namespace shim {

namespace report = model::report;

void describe(codec::Archive& field, Claim& claim) {
  field("format", claim.format);
  field("alloc_id", claim.alloc_id);
  field("task", claim.task);
  field("driver", claim.driver);
}

bool is_final(const report::Any& report) {
  return std::holds_alternative<report::Exited>(report) ||
         std::holds_alternative<report::StartFailed>(report) ||
         std::holds_alternative<report::Abandoned>(report);
}

bool JournalContents::has_ended() const { return std::ranges::any_of(reports, is_final); }

model::RunHandle JournalContents::handle() const {
  for (const report::Any& report : reports) {
    if (const auto* started = std::get_if<report::Started>(&report)) return started->handle;
  }
  return {};
}

os::Fd create_journal(const std::string& path) {
  os::Fd journal = os::open_file(path, O_RDWR | O_CREAT | O_APPEND | O_TRUNC);
  if (!os::try_lock(journal.get())) os::throw_errno("cannot lock " + path);
  return journal;
}

void claim_journal(int journal, const Claim& claim) {
  if (!os::write_all(journal, codec::encode(claim) + '\n'))
    os::throw_errno("cannot record the start");
}

void add_to_journal(int journal, const std::string& report_line) {
  (void)os::write_all(journal, report_line + '\n');
}

JournalContents read_journal(const std::string& path) {
  const os::Fd file = os::open_if_exists(path, O_RDONLY);
  if (!file) return {};
  // The lock first: once it is free, the text is complete.
  JournalContents contents{.is_locked = os::is_locked(file.get())};
  std::vector<std::string> lines = jobspec::split(os::read_to_end(file.get()), "\n");
  lines.pop_back();  // It is empty, or was cut short.
  for (const std::string& line : lines) {
    try {
      if (contents.claim) {
        contents.reports.push_back(codec::decode_report(line));
      } else {
        contents.claim = codec::decode<Claim>(line);
      }
    } catch (const std::exception&) {
      if (!contents.claim) contents.claim.emplace();  // Damaged, so it may have started.
    }
  }
  if (contents.claim && contents.claim->format > Claim().format) {
    throw std::runtime_error(path + " is from a newer runner: use that one for this job");
  }
  return contents;
}

std::string socket_beside(const std::string& journal_path) { return journal_path + ".socket"; }

}  // namespace shim
