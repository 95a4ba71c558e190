#include "drivers/docker/run.hpp"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <csignal>
#include <nlohmann/json.hpp>
#include <utility>

#include "drivers/docker/background.hpp"
#include "drivers/docker/container.hpp"
#include "drivers/docker/output.hpp"
#include "os/pipes.hpp"

namespace drivers::docker {
namespace {

constexpr std::size_t most_early_output = std::size_t{16} << 20;

std::string unix_time_now() {
  const auto now = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch());
  return fmt::format("{}.{:09}", now.count() / std::nano::den, now.count() % std::nano::den);
}

// The engine answers no call about a dying container until all of its output has been taken. So
// no call may be made by a thread that the output depends on, and the shim's is one.
class ContainerRun final : public Workload {
 public:
  ContainerRun(Engine engine, const Launch& launch, bool has_terminal)
      : engine_(std::move(engine)),
        container_(engine_, name_for_run(launch)),
        marker_(fmt::format("{}={}", run_id_variable, launch.run_id)),
        output_(container_.attach()),
        removal_(container_.await_removal()) {
    os::join_by_pipe(out, out_writer_);
    if (!has_terminal) os::join_by_pipe(err, err_writer_);
    container = container_.name();
    container_.start();
    process = leader_ = first_process();
    follower_ = std::make_unique<Background>(
        [this, has_terminal](int cancel_fd) { follow(has_terminal, cancel_fd); });
  }
  ContainerRun(const ContainerRun&) = delete;
  ContainerRun& operator=(const ContainerRun&) = delete;
  ~ContainerRun() override {
    out.close();  // The follower may be waiting to write to these.
    err.close();
  }

  [[nodiscard]] int fd() const override { return follower_->fd(); }

  std::optional<model::Exit> check() override {
    if (!exit_ && follower_->is_over()) exit_ = conclude();
    return exit_;
  }

  [[nodiscard]] bool is_ending() override {
    if (has_output_ended_) return true;
    if (leader_.empty()) return false;
    const std::optional<int> pid = os::pid_of(leader_);
    return !pid || os::is_dying(*pid);
  }

  void stop(int signal) override { queue(signal); }
  void signal(int signal) override { queue(signal); }

 private:
  // The output is taken meanwhile, since a short run may be ending already.
  os::ProcessId first_process() {
    Json facts;
    Background inspection([&](int /*cancel_fd*/) { facts = container_.inspect(); });
    while (early_output_.size() < most_early_output &&
           os::wait_readable({inspection.fd(), output_.get()}) == output_.get()) {
      std::array<char, 16384> buffer;
      const std::size_t count = os::read_some(output_.get(), buffer).value_or(0);
      if (count == 0) break;
      early_output_.append(buffer.data(), count);
    }
    try {
      inspection.finish();
    } catch (const Refusal&) {
      return "";  // The engine can fail to describe a container that it has half removed.
    }
    return visible_process(number_at(facts, "/State/Pid").value_or(0), text_at(facts, "/Id"));
  }

  void queue(int signal) {
    if (!sender_) {
      signals_ = os::make_pipe();
      sender_ = std::make_unique<Background>([this](int cancel_fd) { send_signals(cancel_fd); });
    }
    const auto number = static_cast<char>(signal);
    if (!os::write_all(signals_.writer.get(), {&number, 1})) os::throw_errno("cannot signal");
  }

  void send_signals(int cancel_fd) {
    char number = 0;
    while (os::wait_readable({cancel_fd, signals_.reader.get()}) != cancel_fd &&
           os::read_some(signals_.reader.get(), {&number, 1}) == 1U) {
      try {
        container_.signal(number, cancel_fd);
      } catch (const std::exception&) {
        // After any other signal that goes astray, SIGKILL is still to come.
        if (number == SIGKILL) follower_->cancel();
      }
    }
  }

  void follow(bool has_terminal, int cancel_fd) {
    const auto has_news = [&](const os::Fd& connection) {
      return os::wait_readable({cancel_fd, connection.get()}) != cancel_fd;
    };
    OutputSorter sorter(out_writer_.get(), err_writer_.get(), has_terminal);
    bool has_more = sorter.feed(std::exchange(early_output_, {}));
    while (has_more && has_news(output_)) has_more = sorter.relay_from(output_.get());
    has_output_ended_ = true;
    if (has_news(removal_)) code_ = exit_code_in(os::read_to_end(removal_.get()));
  }

  model::Exit conclude() {
    try {
      follower_->finish();
    } catch (const std::exception&) {
      code_.reset();
    }
    output_.close();  // What is left unread must not hold up the calls below.
    out_writer_.close();
    err_writer_.close();
    if (!code_) return abandon();
    if (*code_ == 0) return {};
    if (ran_out_of_memory()) return {.code = *code_, .message = "OOM Killed", .oom_killed = true};
    return {.code = *code_,
            .message = fmt::format("Docker container exited with non-zero exit code: {}", *code_)};
  }

  // The container is gone by now, but the engine remembers its latest events.
  [[nodiscard]] bool ran_out_of_memory() const {
    const Json filters = {{"container", Json::array({container})}, {"event", Json::array({"oom"})}};
    http::Request request =
        engine_.request("GET", fmt::format("/events?since={}&until={}&filters={}", began_,
                                           unix_time_now(), http::escape(filters.dump())));
    request.timeout = std::chrono::seconds(5);
    try {
      return engine_.send(request).body.find('{') != std::string::npos;
    } catch (const std::exception&) {
      return false;  // The exit code is known, and must not be lost over this detail.
    }
  }

  model::Exit abandon() {
    std::string message = fmt::format(
        "lost contact with Docker at {} before the container's exit was known", engine_.address());
    try {
      container_.remove();
    } catch (const std::exception&) {
      // A container outlives a crash of its engine, which clears it away when it is back.
      if (!leader_.empty()) os::kill_strays(leader_, marker_);
      if (leader_.empty() || os::pid_of(leader_)) message += "; it may still be running";
    }
    return {.code = -1, .message = std::move(message)};
  }

  Engine engine_;
  Container container_;
  std::string marker_;
  os::ProcessId leader_;  // Its first process, if this host can see it.
  std::string began_ = unix_time_now();
  os::Fd output_;
  std::string early_output_;
  os::Fd removal_;
  os::Fd out_writer_;
  os::Fd err_writer_;
  std::atomic<bool> has_output_ended_ = false;
  std::optional<int> code_;  // The follower's, until it is over.
  std::optional<model::Exit> exit_;
  os::Pipe signals_;  // A byte for each that is still to be sent.
  // Last, so that each ends before what it uses.
  std::unique_ptr<Background> follower_;
  std::unique_ptr<Background> sender_;
};

void create_once(const Container& container, const Json& spec, const StartContext& context) {
  try {
    for (const std::string& warning : container.create(spec)) {
      // The others are about the host, and would come with every container.
      if (warning.find("discarded") != std::string::npos) context.notify("Docker: " + warning);
    }
  } catch (const Refusal& refusal) {
    // Starting a container that has exited would run it a second time.
    if (!refusal.is_conflict() || text_at(container.inspect(), "/State/Status") != "created") throw;
  }
}

}  // namespace

std::unique_ptr<Workload> run_container(const Engine& engine, const Launch& launch,
                                        const Json& spec, const StartContext& context) {
  const Container container(engine, name_for_run(launch));
  create_once(container, spec, context);
  try {
    const bool has_news =
        os::wait_readable({context.cancel_fd()}, model::Duration::zero()).has_value();
    if (has_news && context.is_cancelled()) throw http::Cancelled();
    return std::make_unique<ContainerRun>(engine, launch, flag_at(spec, "/Tty"));
  } catch (...) {
    container.remove();
    throw;
  }
}

}  // namespace drivers::docker
