#include <fmt/core.h>

#include <stdexcept>

#include "cli/attach/save_watch.hpp"
#include "cli/attach/session.hpp"
#include "cli/attach/submission.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/job_file.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "cli/remote/commands.hpp"
#include "cli/reports/event_line.hpp"
#include "cli/reports/text.hpp"
#include "cli/screens/format.hpp"
#include "jobspec/parse.hpp"
#include "jobspec/print.hpp"

namespace cli {
namespace {

using model::request::Submit;

constexpr Flag json_events_flag{"json", "", "Print events as JSON lines, in place of the timeline"};
constexpr Flag verbose_events_flag{"verbose", "", "Show every event, and whole ids"};

Session::Settings session_settings(const Arguments& arguments, Session::Until until) {
  return {.until = until,
          .is_json = arguments.has("json"),
          .is_verbose = arguments.has("verbose"),
          .hints_at_retries = !arguments.has("watch")};
}

int print_job_as_written(const Arguments& arguments) {
  jobspec::Loaded parsed = jobspec::parse(arguments.operands.at(0), read_options(arguments));
  print_error(jobspec::render(parsed.diagnostics));
  if (!parsed.job) return 1;
  print(jobspec::output_json(job_to_run(arguments, std::move(*parsed.job))));
  return 0;
}

std::string next_launch_line(const Arguments& arguments, const std::string& job_id) {
  const std::optional<model::JobState> job = open_store(arguments).job(job_id);
  if (!job || !job->next_launch) return "";
  return fmt::format("Approximate next launch time: {} ({})\n", format_time(*job->next_launch),
                     format_relative(*job->next_launch, std::chrono::system_clock::now()));
}

int register_job(const Arguments& arguments, const jobspec::Job& job, Submit submission) {
  const control::Accepted accepted =
      control::Client(arguments.data_dir(), job.id).ask(std::move(submission));
  for (const std::string& note : accepted.notes) print_error("==> " + as_text(note) + '\n');
  if (arguments.has("json")) {
    print(registration_line(job.id, accepted));
    return 0;
  }
  std::string text = "Job registration successful\n";
  if (job.periodic) text += next_launch_line(arguments, job.id);
  if (!job.is_parent()) text += fmt::format("Evaluation ID: {}\n", accepted.eval_id);
  print(text);
  return 0;
}

// Whatever is wrong with the edit, the job goes on as it was.
void apply_edit(const Arguments& arguments, const std::string& job_id, SaveWatch& saves,
                Session& session) {
  try {
    jobspec::Loaded loaded = load_for_this_host(arguments.operands.at(0), read_options(arguments));
    session.say_verbatim(jobspec::render(loaded.diagnostics));
    saves.add(loaded.files_read);
    if (!loaded.job) throw std::runtime_error("the file has errors");
    const jobspec::Job job = job_to_run(arguments, std::move(*loaded.job));
    if (job.id != job_id) {
      throw std::runtime_error(fmt::format("the file now names another job, \"{}\"", job.id));
    }
    Submit submission = make_submission(arguments, job);
    submission.expected_index.reset();
    session.submit(std::move(submission), job);
  } catch (const std::runtime_error& error) {
    session.say(fmt::format("The edit is not applied: {}", error.what()));
  }
}

int run_and_watch(const Arguments& arguments, const jobspec::Job& job, Submit submission,
                  const jobspec::Strings& files) {
  SaveWatch saves;
  saves.add(files);
  Session session(arguments.data_dir(), job.id, session_settings(arguments, Session::Until::ended));
  const Session::Errand errand{saves.fd(), [&] {
                                 if (saves.take_save())
                                   apply_edit(arguments, job.id, saves, session);
                               }};
  session.submit(std::move(submission), job);
  while (true) {
    const int code = session.follow(errand);
    if (session.is_over_for_good()) return code;
    session.say("Waiting for the next save. Ctrl-C quits.");
    if (!session.await_submission(errand)) return session.parting_code().value_or(code);
  }
}

bool stays_attached(const Arguments& arguments, const jobspec::Job& job) {
  if (arguments.has("attach") || arguments.has("ci") || arguments.has("watch")) return true;
  return job.is_batch() && !job.is_parent() && !arguments.has("detach");
}

int run_job(const Arguments& arguments) {
  if (remote::is_chosen(arguments)) return remote::job_run(arguments);
  check_run_flags(arguments);
  if (arguments.has("output")) return print_job_as_written(arguments);
  // In Nomad a broken template fails only its own task, and only when that starts.
  const bool keeps_to_nomad = arguments.has("detach");
  jobspec::Loaded loaded =
      load_for_this_host(arguments.operands.at(0), read_options(arguments),
                         keeps_to_nomad ? jobspec::Severity::warning : jobspec::Severity::error);
  print_error(jobspec::render(loaded.diagnostics));
  if (!loaded.job) return 1;
  const jobspec::Job job = job_to_run(arguments, std::move(*loaded.job));
  Submit submission = make_submission(arguments, job);

  const bool is_attached = stays_attached(arguments, job);
  if (!is_attached && submission.owner.empty()) {
    if (const auto warning = idle_disconnect_warning(job)) report_warning(*warning);
  }
  if (job.is_parent() && arguments.has("output-dir")) {
    report_warning(
        "-output-dir gets nothing from a periodic or parameterized job's children. "
        "`runner job logs CHILD` has their output.");
  }
  if (arguments.has("watch")) {
    return run_and_watch(arguments, job, std::move(submission), loaded.files_read);
  }
  if (!is_attached && (arguments.has("detach") || job.is_parent())) {
    return register_job(arguments, job, std::move(submission));
  }
  Session session(
      arguments.data_dir(), job.id,
      session_settings(arguments, is_attached ? Session::Until::ended : Session::Until::up));
  session.submit(std::move(submission), job);
  return session.follow({});
}

int attach_to_job(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::JobState job = find_job(store, arguments.operands.at(0));
  if (job.verdict) {
    throw std::runtime_error(
        fmt::format("job \"{0}\" has ended; see `runner job logs {0}`", job.id));
  }
  Session session(arguments.data_dir(), job.id, session_settings(arguments, Session::Until::ended));
  session.attach(job.spec());
  return session.follow({});
}

int validate_job(const Arguments& arguments) {
  const jobspec::Loaded loaded =
      load_for_this_host(arguments.operands.at(0), read_options(arguments));
  print_error(jobspec::render(loaded.diagnostics));
  if (!loaded.job) return 1;
  print("Job validation successful\n");
  return 0;
}

std::vector<Flag> job_run_flags() {
  return {
      {"attach", "", "Stay with a service or a periodic job too, until it is stopped"},
      {"detach", "", "Return as soon as the job is placed"},
      {"ci", "",
       "Attach, under an id of its own, with no default retries; stop a service that passes"},
      {"timeout", "DURATION", "Stop the job after this long, as a failure"},
      {"stop-timeout", "DURATION", "Kill tasks that outlast a stop by this long (with -ci: 5s)"},
      {"output-dir", "DIR", "Write junit.xml, events.jsonl, timeline.html and logs/ here"},
      {"owner", "PID", "With -detach: the job belongs to this process, and stops without it"},
      {"name", "ID", "Run the file under another job id"},
      {"in-place", "", "Apply an edit by restarting only the tasks that changed"},
      {"watch", "", "Attach, and apply every save of the file in place"},
      {"volume", "SOURCE=PATH", "Use this folder for the volumes with that source", true},
      {"publish-ip", "IP", "Publish ports on this address (default: 127.0.0.1)"},
      var_flag,
      var_file_flag,
      {"check-index", "N", "Run only if the job's index is still N, as `job plan` printed it"},
      {"output", "", "Print the job as JSON, and run nothing"},
      json_events_flag,
      verbose_events_flag,
  };
}

}  // namespace

void add_job_run_commands(Commands& commands) {
  commands.push_back(
      {.name = "job run",
       .summary = "Run a job, or update one",
       .description =
           "FILE is TOML, HCL or JSON; - is standard input. A batch job is shown until it ends, "
           "and "
           "Ctrl-C stops it. A service is shown until it is up, and then runs on.\n\n"
           "The exit code is 0 for success, the task's own if it made the job fail, 1 if nothing "
           "was started, 2 for any other failure or a stop from elsewhere, 124 for a timeout, and "
           "128+N after signal N.",
       .operands = {job_file_operand},
       .flags = remote::with_cluster_flags(job_run_flags()),
       .run = run_job});
  commands.push_back(
      {.name = "job attach",
       .summary = "Show a live job's events and output, and become its owner",
       .description = "Ctrl-C stops the job. The exit code is as for `job run`. To look without "
                      "owning, use `job logs -f`.",
       .operands = {job_operand},
       .flags = {json_events_flag, verbose_events_flag},
       .run = attach_to_job});
  commands.push_back(
      {.name = "job validate",
       .summary = "Check a jobspec, and that this host can run it",
       .description = "FILE is TOML, HCL or JSON; - is standard input. Nothing is started.",
       .operands = {job_file_operand},
       .flags = {var_flag, var_file_flag},
       .run = validate_job});
}

}  // namespace cli
