#include "cli/logs/request.hpp"

#include <stdexcept>

#include "cli/lookup.hpp"

namespace cli {
namespace {

constexpr std::uint64_t default_tail_lines = 10;

// Following shows both streams, each on its own, unless one is asked for.
std::vector<store::Stream> chosen_streams(const Arguments& arguments) {
  const bool follows_both =
      arguments.has("f") && !arguments.has("stdout") && !arguments.has("stderr");
  std::vector<store::Stream> streams;
  if (arguments.is_on("stdout", !arguments.has("stderr"))) streams.push_back(store::Stream::out);
  if (arguments.is_on("stderr", follows_both)) streams.push_back(store::Stream::err);
  if (streams.empty()) throw std::runtime_error("-stdout=false needs -stderr");
  return streams;
}

}  // namespace

LogRequest log_request(const Arguments& arguments) {
  arguments.forbid_with("n", {"c"});
  LogRequest request{.task = task_named(arguments),
                     .streams = chosen_streams(arguments),
                     .last_bytes = arguments.number("c"),
                     .last_lines = arguments.number("n")};
  if (arguments.has("tail") && !request.last_bytes && !request.last_lines) {
    request.last_lines = default_tail_lines;
  }
  return request;
}

}  // namespace cli
