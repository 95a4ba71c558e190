#include "os/poll.hpp"

#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "os/fd.hpp"

namespace os {
namespace {

short poll_mask(Awaited::For event) {
  switch (event) {
    case Awaited::For::input: return POLLIN;
    case Awaited::For::room: return POLLOUT;
    case Awaited::For::hang_up: return 0;
  }
  return 0;
}

}  // namespace

void await_any(std::span<Awaited> all, std::optional<std::chrono::nanoseconds> timeout) {
  std::vector<pollfd> watched;
  watched.reserve(all.size());
  for (const Awaited& one : all) watched.push_back({.fd = one.fd, .events = poll_mask(one.event)});
  const long long count = timeout ? std::max<long long>(timeout->count(), 0) : 0;
  const timespec left{.tv_sec = count / std::nano::den, .tv_nsec = count % std::nano::den};
  if (ppoll(watched.data(), watched.size(), timeout ? &left : nullptr, nullptr) < 0 &&
      errno != EINTR) {
    throw_errno("cannot wait for input");
  }
  for (std::size_t i = 0; i < all.size(); ++i) all[i].has_come = watched[i].revents != 0;
}

bool is_same_file(int fd, int other) {
  struct stat a{};
  struct stat b{};
  return fstat(fd, &a) == 0 && fstat(other, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

}  // namespace os
