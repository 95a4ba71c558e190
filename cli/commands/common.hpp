#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "cli/screens/style.hpp"
#include "store/store.hpp"

// What several commands have alike.
namespace cli {

inline constexpr Operand job_operand{"JOB", Operand::Kind::job};
inline constexpr Operand alloc_operand{"ALLOC", Operand::Kind::alloc};

inline constexpr Flag json_flag{"json", "", "Print JSON"};
inline constexpr Flag job_flag{"job", "", "ALLOC is a job's id: take its newest allocation"};
inline constexpr Flag no_shutdown_delay_flag{"no-shutdown-delay", "",
                                             "Do not wait for any shutdown_delay"};

// By -verbose and the clock.
[[nodiscard]] ScreenStyle style_for(const Arguments& arguments);

// The allocation that the first operand names, as an id or under -job.
[[nodiscard]] model::Alloc chosen_alloc(store::Store& store, const Arguments& arguments,
                                        const std::optional<std::string>& task = {});

// One line to standard error, made safe for a terminal.
void say(std::string_view message);

// The bytes of a file, or for "-" of standard input.
[[nodiscard]] std::string read_input(const std::string& path);

}  // namespace cli
