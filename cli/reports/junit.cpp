#include "cli/reports/junit.hpp"

#include <fmt/core.h>

#include <map>

#include "cli/reports/text.hpp"
#include "cli/reports/timeline.hpp"

namespace cli {
namespace {

constexpr std::uint64_t lines_in_a_case = 200;

// A test case's child element. With no tag, the case has passed.
struct Mark {
  std::string_view tag;
  std::string message;
};

Mark mark_of(const JobRecord& job, const TaskRecord& task, bool blames_all) {
  const Result result = task.result();
  if (result == Result::failed) {
    const auto& cause = job.verdict.cause;
    return {"failure", task.is_cause && cause ? cause->message : task.why_failed()};
  }
  if (result == Result::passed || (result == Result::stopped && job.has_passed())) return {};
  return {blames_all ? "error" : "skipped", task.result_text() + ". " + job.headline()};
}

double seconds_of(const TaskRecord& task) {
  return std::chrono::duration<double>(task.elapsed().value_or(model::Duration())).count();
}

std::string test_case(std::string_view job_name, std::string_view name, double seconds,
                      const Mark& mark, std::string_view output) {
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                                as_markup(job_name), as_markup(name), seconds);
  if (!mark.tag.empty()) {
    xml += fmt::format("      <{0} message=\"{1}\">{1}</{0}>\n", mark.tag, as_markup(mark.message));
  }
  return fmt::format("{}{}    </testcase>\n", xml, output);
}

std::string output_elements(const TaskRecord& task) {
  std::string xml;
  for (const store::Stream stream : {store::Stream::out, store::Stream::err}) {
    const std::string output = task.last_output(stream, lines_in_a_case);
    if (output.empty()) continue;
    xml += fmt::format("      <system-{0}>{1}</system-{0}>\n",
                       stream == store::Stream::out ? "out" : "err", as_markup(output));
  }
  return xml;
}

}  // namespace

std::string junit_xml(const JobRecord& job) {
  // The same in every run, so that a CI service can follow a case from one to the next.
  const std::string job_name = job.id.substr(0, job.id.rfind("/ci-"));
  const bool blames_all = !job.has_passed() && job.culprit() == nullptr;
  std::map<std::string_view, int> counts;
  int total = 0;
  std::string cases;
  const auto add = [&](std::string_view name, double seconds, const Mark& mark,
                       std::string_view output) {
    ++total;
    ++counts[mark.tag];
    cases += test_case(job_name, name, seconds, mark, output);
  };
  for (const TaskRecord& task : job.tasks) {
    if (task.is_replaced && !task.is_cause) continue;
    add(task.member.label, seconds_of(task), mark_of(job, task, blames_all), output_elements(task));
  }
  if (!job.has_passed() && counts["failure"] + counts["error"] == 0) {
    add(job_name, 0, {"error", job.headline()}, "");
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" "
      "time=\"{:.3f}\">\n{}  </testsuite>\n</testsuites>\n",
      as_markup(job_name), total, counts["failure"], counts["error"], counts["skipped"],
      std::chrono::duration<double>(extent_of(job.tasks).length()).count(), cases);
}

}  // namespace cli
