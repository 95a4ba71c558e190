#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace shim {

// Looks for a line that matches `ready.log`, in output that arrives in pieces.
class LineMatcher {
 public:
  explicit LineMatcher(const std::string& expression);
  ~LineMatcher();

  // A line that has not ended yet counts too: a prompt may never end.
  [[nodiscard]] bool feed(std::string_view bytes);

 private:
  std::unique_ptr<re2::RE2> expression_;
  std::string unfinished_;
};

}  // namespace shim
