#pragma once

#include "codec/model.hpp"
#include "model/input.hpp"

// A shim outlives an upgrade, so as with the stored model a key may be added, but never renamed.
namespace codec {

void describe(Archive& field, model::report::Notice& notice);
void describe(Archive& field, model::report::Waiting& waiting);
void describe(Archive& field, model::report::StartFailed& failure);
void describe(Archive& field, model::report::Started& started);
void describe(Archive& field, model::report::Exited& exited);
void describe(Archive& field, model::report::TemplatesChanged& change);
void describe(Archive& field, model::report::TemplateFailed& failure);
void describe(Archive& field, model::CheckResult& result);

[[nodiscard]] std::string encode_report(const model::report::Any& report);
[[nodiscard]] model::report::Any decode_report(std::string_view line);

}  // namespace codec
