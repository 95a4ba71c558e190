#include "jobspec/support/lazy_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

namespace jobspec {

LazyLibrary::LazyLibrary(const char* soname, std::string_view package)
    : soname_(soname), handle_(dlopen(soname, RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) {
    throw std::runtime_error(
        fmt::format("cannot load {} (on Debian, install {}): {}", soname, package, dlerror()));
  }
}

void* LazyLibrary::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw std::runtime_error(fmt::format("{} has no {}", soname_, name));
  return address;
}

}  // namespace jobspec
