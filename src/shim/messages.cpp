#include "shim/shim.hpp"

namespace shim {

namespace command {
void describe(codec::Archive& field, Stop& stop) { field("signal", stop.signal); }
void describe(codec::Archive& field, Signal& signal) { field("signal", signal.signal); }
}  // namespace command

void describe(codec::Archive& field, Order& order) {
  field("data_dir", order.data_dir);
  field("launch", order.launch);
  field("max_files", order.logs.max_files);
  field("max_file_size_mb", order.logs.max_file_size_mb);
  field("logs_disabled", order.logs.disabled);
  field("is_first_run", order.is_first_run);
  field("ready_log", order.ready_log);
}

std::string encode(const command::Any& command) { return codec::encode(command); }

command::Any decode_command(std::string_view line) { return codec::decode<command::Any>(line); }

}  // namespace shim
