#pragma once

#include <string_view>

namespace jobspec {

// A C library that is loaded on first use, so that a job which does not need it starts faster.
// Keep one in a function's static: it is never unloaded.
class LazyLibrary {
 public:
  // Throws, naming the Debian package, when the library is not installed.
  LazyLibrary(const char* soname, std::string_view package);

  // Use as: library.find<decltype(curl_easy_init)>("curl_easy_init").
  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  const char* soname_;
  void* handle_;
};

}  // namespace jobspec
