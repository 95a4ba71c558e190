#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "os/fd.hpp"

// Settings of this process.
namespace os {

// Lets `ps` show a title in place of the arguments. Call the first with main's arguments, once
// they have been copied; a title is cut to the room that they had.
void keep_room_for_title(int argc, char** argv);
void set_title(std::string_view title);

// Whether the orphans among its descendants become its children.
void adopt_orphans(bool adopt);

// Takes all the descriptors that the hard limit allows. Spawned children get the old limit.
void raise_descriptor_limit();
void restore_descriptor_limit();

void ignore_signals(std::initializer_list<int> signals);
[[nodiscard]] bool is_ignored(int signal);
// Ends this process as an uncaught signal would, so that a calling shell sees why.
[[noreturn]] void die_of(int signal);

// Turns signals into input that can be waited for. They stay blocked afterwards.
class SignalQueue {
 public:
  explicit SignalQueue(std::initializer_list<int> signals);
  [[nodiscard]] int fd() const { return fd_.get(); }
  std::optional<int> next();

 private:
  Fd fd_;
};

}  // namespace os
