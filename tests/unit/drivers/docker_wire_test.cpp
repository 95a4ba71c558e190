#include <doctest/doctest.h>

#include "drivers/docker/container.hpp"
#include "drivers/docker/output.hpp"
#include "drivers/docker/progress.hpp"

namespace drivers::docker {
namespace {

std::string frame(char stream, const std::string& text) {
  const std::string header = {
      stream, 0, 0, 0, 0, 0, static_cast<char>(text.size() >> 8), static_cast<char>(text.size())};
  return header + text;
}

TEST_CASE("output is sorted into its streams wherever it is cut") {
  const std::string long_line(450, 'x');
  const std::string bytes = frame(1, "a") + frame(2, long_line) + frame(2, "") + frame(1, "b\n");
  for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
    os::Pipe out = os::make_pipe();
    os::Pipe err = os::make_pipe();
    OutputSorter sorter(out.writer.get(), err.writer.get(), false);
    REQUIRE((sorter.feed(bytes.substr(0, cut)) && sorter.feed(bytes.substr(cut))));
    out.writer.close();
    err.writer.close();
    CHECK(os::read_to_end(out.reader.get()) == "ab\n");
    CHECK(os::read_to_end(err.reader.get()) == long_line);
  }
}

TEST_CASE("an exit code is never guessed from an answer that is cut short or in doubt") {
  CHECK(exit_code_in("1e\r\n{\"Error\":null,\"StatusCode\":7}\n\r\n0\r\n\r\n") == 7);
  CHECK(exit_code_in(R"({"StatusCode":0})") == 0);
  CHECK_FALSE(exit_code_in(""));
  CHECK_FALSE(exit_code_in("0\r\n\r\n"));
  CHECK_FALSE(exit_code_in(R"({"Error":{"Message":"x"},"StatusCo)"));
  CHECK_FALSE(exit_code_in(R"({"Error":{"Message":"context canceled"},"StatusCode":0})"));
}

TEST_CASE("a pull's progress is summed over its layers") {
  Progress progress;
  progress.feed("{\"status\":\"Pulling from app\",\"id\":\"1\"}\r\n");
  CHECK(progress.summary().empty());
  progress.feed("{\"status\":\"Already exists\",\"id\":\"a\"}\r\n{\"status\":\"Downloa");
  progress.feed(R"(ding","id":"b","progressDetail":{"current":1048576,"total":3145728}})"
                "\n");
  CHECK(progress.summary() == "Pulled 1/2 layers (1.0 MiB/3.0 MiB)");
  CHECK_THROWS_WITH(progress.feed("{\"errorDetail\":{\"message\":\"no space\"}}\n"), "no space");
}

}  // namespace
}  // namespace drivers::docker
