#include "codec/reports.hpp"
#include "supervisor/errand.hpp"

namespace supervisor {

using codec::Archive;

void describe(Archive& field, Subject& subject) {
  field("data_dir", subject.data_dir);
  field("options", subject.options);
  field("alloc_id", subject.alloc_id);
  field("task", subject.task);
}

namespace errand {

void describe(Archive& field, FetchArtifacts& fetch) { field("subject", fetch.subject); }
void describe(Archive& field, AwaitReadiness& probe) { field("subject", probe.subject); }
void describe(Archive& field, OpenNetwork& open) { field("sandbox", open.sandbox); }
void describe(Archive& field, CloseNetwork& close) { field("sandbox", close.sandbox); }

void describe(Archive& field, RenderTemplates& render) {
  field("subject", render.subject);
  field("is_running", render.is_running);
}

void describe(Archive& field, WatchCheck& watch) {
  field("subject", watch.subject);
  field("watch_id", watch.watch_id);
}

void describe(Archive& field, Sweep& sweep) {
  field("launch", sweep.launch);
  field("handle", sweep.handle);
}

}  // namespace errand

namespace news {

void describe(Archive& field, Report& report) { field("report", report.report); }
void describe(Archive& field, Checked& checked) { field("result", checked.result); }

void describe(Archive& field, Done& done) {
  field("gateway", done.gateway);
  field("missing_variables", done.missing_variables);
  field("follows_catalog", done.follows_catalog);
}

}  // namespace news

std::string encode_errand(const errand::Any& errand) { return codec::encode(errand); }
errand::Any decode_errand(std::string_view line) { return codec::decode<errand::Any>(line); }
std::string encode_news(const news::Any& news) { return codec::encode(news); }
news::Any decode_news(std::string_view line) { return codec::decode<news::Any>(line); }

}  // namespace supervisor
