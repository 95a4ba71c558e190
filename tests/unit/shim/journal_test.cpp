#include "shim/journal.hpp"

#include <doctest/doctest.h>

#include "codec/reports.hpp"
#include "tests/unit/scratch_folder.hpp"

namespace shim {
namespace {

namespace report = model::report;

struct NewJournal {
  void claim() const { claim_journal(journal.get(), {.task = "web", .driver = "raw_exec"}); }
  void add(const report::Any& news) const {
    add_to_journal(journal.get(), codec::encode_report(news));
  }

  ScratchFolder folder;
  std::string path = folder.path + "/a.run";
  os::Fd journal = create_journal(path);
};

TEST_CASE_FIXTURE(NewJournal, "a journal is locked while anyone holds it, and is not made twice") {
  os::Fd shims_copy = os::duplicate(journal.get());
  journal.close();
  CHECK(read_journal(path).is_locked);
  CHECK_THROWS((void)create_journal(path));

  shims_copy.close();
  CHECK_FALSE(read_journal(path).is_locked);
}

TEST_CASE_FIXTURE(NewJournal, "a journal tells how far its run came") {
  CHECK_FALSE(read_journal(folder.path + "/absent.run").claim.has_value());
  CHECK_FALSE(read_journal(path).claim.has_value());

  claim();
  CHECK(read_journal(path).claim.value_or(Claim{}).task == "web");
  CHECK(read_journal(path).handle().process.empty());

  add(report::Started{.handle = {.process = "12:34:boot"}});
  CHECK(read_journal(path).handle().process == "12:34:boot");
  CHECK_FALSE(read_journal(path).has_ended());

  add(report::Exited{.exit = {.code = 7}});
  CHECK(read_journal(path).has_ended());
  CHECK(std::get<report::Exited>(read_journal(path).reports.back()).exit.code == 7);
}

TEST_CASE_FIXTURE(NewJournal, "an exit that was cut short is no exit") {
  claim();
  const std::string line = codec::encode_report(report::Exited{});
  for (const char byte : line) {
    REQUIRE(os::write_all(journal.get(), {&byte, 1}));
    CHECK_FALSE(read_journal(path).has_ended());
  }
}

TEST_CASE_FIXTURE(NewJournal, "a damaged claim counts as a start") {
  add_to_journal(journal.get(), "not a claim");
  CHECK(read_journal(path).claim.has_value());
}

TEST_CASE_FIXTURE(NewJournal, "a newer journal is refused") {
  claim_journal(journal.get(), {.format = Claim().format + 1});
  CHECK_THROWS_WITH((void)read_journal(path), doctest::Contains("a newer runner"));
}

}  // namespace
}  // namespace shim
