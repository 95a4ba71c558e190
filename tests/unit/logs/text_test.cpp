#include "cli/reports/text.hpp"

#include <doctest/doctest.h>

TEST_CASE("output keeps its colours only where they are wanted, and can steer nothing") {
  CHECK(cli::as_text("\033[1;31mred\033[2J\n") == "red\n");
  CHECK(cli::as_text("\033[31mred\033[2J\n", cli::Colours::keep) == "\033[31mred\033[0m\n");
  CHECK(cli::as_text("\033]0;title\a \033[") == "\\x1b]0;title\\x07 \\x1b[");
}

TEST_CASE("of a line that overwrites itself the last state is shown") {
  CHECK(cli::as_text("10%\r100%\r\nnext\r\n") == "100%\nnext\n");
}

TEST_CASE("markup holds nothing that XML forbids or acts on") {
  CHECK(cli::as_markup("<a b=\"&\">\n\x01\xff\uFFFF") ==
        "&lt;a b=&quot;&amp;&quot;&gt;\n\\x01\\xff\uFFFD");
}
