#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "codec/channel.hpp"
#include "control/launch.hpp"
#include "control/protocol.hpp"
#include "store/store.hpp"

namespace control {

// The supervisor would not do it. Nothing has changed.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A command's line to one job. It starts a supervisor where there is none, and another if that
// one is lost. Hang up soon after the verdict: the supervisor stays for as long as it has callers.
class Client {
 public:
  Client(store::DataDir data_dir, std::string job_id, Occasion occasion = Occasion::start);

  // After a verdict it waits until the supervisor has left or is seen to stay for another caller,
  // so that a command that has returned leaves no process behind.
  ~Client();
  Client(Client&&) = default;
  Client& operator=(Client&&) = default;

  // ask() does this itself. Doing it sooner lets a new supervisor load while the caller works.
  void connect();
  // Lets the supervisor leave while the caller works. Nothing more can be asked.
  void hang_up() noexcept;

  // Returns once the request is stored. It acts once, however often it has to be sent.
  Accepted ask(model::request::Any request);
  // After ask(): sends a request that may act twice, and waits for nothing. news() sends the
  // latest again if the supervisor is lost, and throws if one is refused.
  void tell(model::request::Any request);

  // After ask(), readable when news() has some. Call news() before each wait: some may have come
  // with the answer. Either call may change the descriptor.
  [[nodiscard]] int fd() const { return channel_.fd(); }
  // The latest progress, if there is any since the last call. Does not wait for it.
  std::optional<Progress> news();
  Progress await_news();

 private:
  store::DataDir data_dir_;
  std::string job_id_;
  codec::Channel channel_;
  Occasion occasion_;
  model::request::Any last_told_ = model::request::Attach{};
  std::optional<Progress> unread_;
  bool has_verdict_ = false;
};

// Tells every running supervisor, but `except_job`'s, that a variable or a service has changed.
// Waits for none of them.
void announce_catalog_change(store::Store& store, std::string_view except_job = "");

// Submits one launch of a periodic or parameterized job, under its parent's options,
// environment and first owner. If a job of that id exists it is left alone.
Accepted launch_child(const store::DataDir& data_dir, const model::JobState& parent,
                      const std::string& child_id, const jobspec::StringMap& meta,
                      const std::string& payload);

[[nodiscard]] std::string periodic_child_id(const std::string& parent_id, model::Wall time);

}  // namespace control
