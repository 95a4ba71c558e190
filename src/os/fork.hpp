#pragma once

#include <functional>

// Copies of this process. Only for one that is small, has one thread, and has no event loop.
namespace os {

// The copy runs `body` and ends, with 1 if that throws. Gives its pid, or throws.
int fork_running(const std::function<void()>& body);

// Ends this process, whatever it is doing, once the socket can be read or its other side is gone.
void die_with_socket(int socket);

// Ends this process without running destructors, so that its descriptors close last of all.
[[noreturn]] void exit_at_once(int code);

// Gives the system back the pages of the heap and of the stack that are no longer in use.
void shed_memory();

// Children that end are not kept as zombies, nor can they be waited for.
void forget_children();

}  // namespace os
