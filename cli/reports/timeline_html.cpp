#include <fmt/core.h>

#include "cli/reports/text.hpp"
#include "cli/reports/timeline.hpp"
#include "cli/screens/format.hpp"

namespace cli {
namespace {

constexpr std::uint64_t lines_on_the_page = 50;
constexpr int axis_steps = 4;

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --faint: #8882; --dim: #777; --bad: #d33; --good: #2a8f4f }
body { font: 14px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 1.5rem auto; padding: 0 1rem }
h1 { font-size: 1.25rem; margin: 0; overflow-wrap: anywhere }
h2 { font-size: 1em; margin: .6rem 0 .2rem; color: var(--dim) }
p { color: var(--dim); margin: .3rem 0 }
.bad { color: var(--bad) } .good { color: var(--good) }
.row { display: grid; grid-template-columns: minmax(5rem, 15%) 1fr minmax(7rem, 18%); gap: 1rem;
       align-items: center; padding: .3rem }
summary { cursor: pointer; overflow-wrap: anywhere } summary:hover { background: var(--faint) }
details { border-top: 1px solid var(--faint) }
details > div { margin: 0 .3rem .8rem 1.3rem }
.axis { display: flex; justify-content: space-between; color: var(--dim) }
.bar { position: relative; height: 1.2rem }
.bar i { position: absolute; height: 100%; min-width: 2px }
p i { display: inline-block; width: .8em; height: .8em; margin: 0 .3em 0 1em }
p i:first-child { margin-left: 0 }
.waiting { background: #8884 } .starting { background: #e6b422 } .ready { background: #2fa86b }
.running { background: #3b82d6 } .stopping { background: #b565c9 }
td { padding: 0 1rem 0 0; vertical-align: top } td:first-child { text-align: right; color: var(--dim) }
pre { background: var(--faint); margin: 0; padding: .5rem; white-space: pre-wrap; overflow-wrap: anywhere }
</style>
)";

std::string html_legend() {
  std::string html;
  for (const std::string_view name : activity_names)
    html += fmt::format("<i class=\"{0}\"></i>{0}", name);
  return html;
}

std::string html_axis(const Extent& whole) {
  std::string marks;
  for (int step = 0; step <= axis_steps; ++step) {
    marks += fmt::format("<span>{}</span>", format_elapsed(whole.length() * step / axis_steps));
  }
  return fmt::format("<div class=\"row\"><span></span><span class=\"axis\">{}</span></div>\n",
                     marks);
}

std::string html_bar(const TaskRecord& task, const Extent& whole) {
  std::string html;
  for (const Stretch& stretch : stretches_of(task, whole)) {
    const double left = whole.share_at(stretch.from);
    html += fmt::format(
        R"(<i class="{0}" title="{0} for {1}" style="left:{2:.2f}%;width:{3:.2f}%"></i>)",
        activity_names[static_cast<std::size_t>(stretch.activity)],
        format_elapsed(stretch.length()), 100 * left, 100 * (whole.share_at(stretch.to) - left));
  }
  return html;
}

std::string html_details(const TaskRecord& task, const Extent& whole) {
  std::string html = "<table>\n";
  for (const model::Event& event : task.events) {
    html += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        format_elapsed(event.time - whole.from), model::name_of(event.type),
                        as_markup(event.message));
  }
  html += "</table>\n";
  for (const store::Stream stream : {store::Stream::out, store::Stream::err}) {
    const std::string output = task.last_output(stream, lines_on_the_page);
    if (output.empty()) continue;
    html += fmt::format("<h2>End of {}</h2><pre>{}</pre>\n", name_of(stream), as_markup(output));
  }
  return html;
}

std::string html_task(const TaskRecord& task, const Extent& whole) {
  const Result result = task.result();
  const std::optional<model::Duration> elapsed = task.elapsed();
  return fmt::format(
      "<details{}><summary class=\"row\"><b>{}</b><span class=\"bar\">{}</span>"
      "<span class=\"{}\">{}{}</span></summary>\n<div>{}</div></details>\n",
      task.is_cause ? " open" : "", as_markup(task.member.label), html_bar(task, whole),
      result == Result::failed   ? "bad"
      : result == Result::passed ? "good"
                                 : "",
      task.result_text(), elapsed ? ", " + format_elapsed(*elapsed) : "",
      html_details(task, whole));
}

}  // namespace

std::string timeline_html(const JobRecord& job) {
  const Extent whole = extent_of(job.tasks);
  std::string html = fmt::format(
      "{}<title>{}</title>\n<h1 class=\"{}\">{}</h1>\n"
      "<p>Began {}. Click a task for its events and output.</p>\n<p>{}</p>\n{}",
      page_head, as_markup(job.id), job.has_passed() ? "good" : "bad", as_markup(job.headline()),
      format_time(whole.from), html_legend(), html_axis(whole));
  for (const TaskRecord& task : job.tasks) html += html_task(task, whole);
  return html + "</html>\n";
}

}  // namespace cli
