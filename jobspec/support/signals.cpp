#include "jobspec/support/signals.hpp"

#include <strings.h>

#include <csignal>

namespace jobspec {
namespace {

struct NamedSignal {
  const char* name;
  int number;
};

constexpr NamedSignal named_signals[] = {
    {"SIGABRT", SIGABRT}, {"SIGALRM", SIGALRM},   {"SIGBUS", SIGBUS},   {"SIGCHLD", SIGCHLD},
    {"SIGCONT", SIGCONT}, {"SIGFPE", SIGFPE},     {"SIGHUP", SIGHUP},   {"SIGILL", SIGILL},
    {"SIGINT", SIGINT},   {"SIGIO", SIGIO},       {"SIGIOT", SIGIOT},   {"SIGKILL", SIGKILL},
    {"SIGPIPE", SIGPIPE}, {"SIGPROF", SIGPROF},   {"SIGPWR", SIGPWR},   {"SIGQUIT", SIGQUIT},
    {"SIGSEGV", SIGSEGV}, {"SIGSTOP", SIGSTOP},   {"SIGSYS", SIGSYS},   {"SIGTERM", SIGTERM},
    {"SIGTRAP", SIGTRAP}, {"SIGTSTP", SIGTSTP},   {"SIGTTIN", SIGTTIN}, {"SIGTTOU", SIGTTOU},
    {"SIGURG", SIGURG},   {"SIGUSR1", SIGUSR1},   {"SIGUSR2", SIGUSR2}, {"SIGXCPU", SIGXCPU},
    {"SIGXFSZ", SIGXFSZ}, {"SIGWINCH", SIGWINCH},
};

}  // namespace

std::optional<int> signal_number(std::string_view name) {
  const std::string wanted(name);
  for (const NamedSignal& signal : named_signals) {
    const char* without_prefix = signal.name + 3;
    if (strcasecmp(wanted.c_str(), signal.name) == 0 ||
        strcasecmp(wanted.c_str(), without_prefix) == 0) {
      return signal.number;
    }
  }
  return std::nullopt;
}

std::string signal_name(int number) {
  for (const NamedSignal& signal : named_signals) {
    if (signal.number == number) return signal.name;
  }
  return std::to_string(number);
}

std::vector<std::string> signal_names() {
  std::vector<std::string> names;
  for (const NamedSignal& signal : named_signals) names.emplace_back(signal.name);
  return names;
}

}  // namespace jobspec
