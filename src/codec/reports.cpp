#include "codec/reports.hpp"

namespace codec {

namespace report = model::report;

void describe(Archive& field, report::Notice& notice) {
  field("type", notice.type);
  field("message", notice.message);
}

void describe(Archive& field, report::Waiting& waiting) { field("what", waiting.what); }

void describe(Archive& field, report::StartFailed& failure) {
  field("step", failure.step);
  field("reason", failure.reason);
  field("is_permanent", failure.is_permanent);
}

void describe(Archive& field, report::Started& started) {
  field("handle", started.handle);
  field("time", started.time);
}

void describe(Archive& field, report::Exited& exited) {
  field("exit", exited.exit);
  field("logs", exited.logs);
  field("time", exited.time);
  field("was_prompted", exited.was_prompted);
}

void describe(Archive& field, report::TemplatesChanged& change) {
  field("restarts", change.restarts);
  field("signals", change.signals);
}

void describe(Archive& field, report::TemplateFailed& failure) { field("reason", failure.reason); }

void describe(Archive& field, model::CheckResult& result) {
  field("status", result.status);
  field("status_code", result.status_code);
  field("output", result.output);
}

std::string encode_report(const report::Any& report) { return encode(report); }

report::Any decode_report(std::string_view line) { return decode<report::Any>(line); }

}  // namespace codec
