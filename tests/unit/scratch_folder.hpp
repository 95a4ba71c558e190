#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

#include "os/files.hpp"

// A new folder that lasts as long as this does.
struct ScratchFolder {
  ScratchFolder() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { os::remove_tree(path); }

  std::string path = "/tmp/runner-test-XXXXXX";
};
