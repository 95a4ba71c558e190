#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/screens/json.hpp"
#include "cli/views/json.hpp"
#include "cli/views/json_parts.hpp"

namespace cli {
namespace {

using nlohmann::json;

json file_object(const FileView& file) {
  json fields;
  fields["Name"] = file.name;
  fields["IsDir"] = file.is_folder;
  fields["FileMode"] = file.mode;
  fields["Size"] = file.size;
  fields["ModTime"] = format_exact_time(file.modified_at);
  fields["ContentType"] = file.content_type;
  return fields;
}

json variable_stub(const model::Variable& variable) {
  json fields;
  fields["Path"] = variable.path;
  fields["CreateTime"] = nanoseconds_of(variable.created_at);
  fields["ModifyTime"] = nanoseconds_of(variable.modified_at);
  return fields;
}

// The library's own message would quote the text, which may be a secret.
json parse_quietly(const std::string& text, const std::string& source) {
  try {
    return json::parse(text);
  } catch (const json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    throw std::runtime_error(
        fmt::format("{}:{}: this is not valid JSON", source, std::ranges::count(before, '\n') + 1));
  } catch (const json::out_of_range&) {
    throw std::runtime_error(source + ": a number is too large");
  }
}

}  // namespace

std::string checks_json(const std::vector<CheckView>& checks) {
  json all = json::object();
  for (const CheckView& check : checks) {
    json& fields = all[check.id];
    fields["ID"] = check.id;
    fields["Check"] = check.name;
    fields["Group"] = check.group;
    fields["Task"] = check.task;
    fields["Service"] = check.service;
    fields["Mode"] = check.mode;
    fields["Status"] = check.status;
    fields["StatusCode"] = check.status_code;
    fields["Output"] = check.output;
    fields["Timestamp"] = check.time.time_since_epoch() / std::chrono::seconds(1);
  }
  return format_json(all);
}

std::string folder_json(const std::vector<FileView>& files) {
  return format_json(list_of(files, file_object));
}

std::string file_json(const FileView& file) { return format_json(file_object(file)); }

std::string service_list_json(const std::vector<ServiceLine>& services) {
  std::map<std::string, json> by_namespace;
  for (const ServiceLine& service : services) {
    json& list = by_namespace[service.name_space];
    list["Namespace"] = service.name_space;
    list["Services"].push_back({{"ServiceName", service.name}, {"Tags", service.tags}});
  }
  json all = json::array();
  for (const auto& [name, list] : by_namespace) all.push_back(list);
  return format_json(all);
}

std::string service_json(const std::vector<model::ServiceInstance>& instances,
                         const std::string& node_id) {
  json all = json::array();
  for (const model::ServiceInstance& instance : instances) {
    json& fields = all.emplace_back();
    fields["ID"] = instance.id;
    fields["ServiceName"] = instance.name;
    fields["Namespace"] = instance.name_space;
    fields["JobID"] = instance.job_id;
    fields["AllocID"] = instance.alloc_id;
    fields["NodeID"] = node_id;
    fields["Address"] = instance.address;
    fields["Port"] = instance.port;
    fields["Tags"] = instance.tags;
    fields["Meta"] = instance.meta;
    fields["Passing"] = instance.is_passing;
  }
  return format_json(all);
}

std::string variable_list_json(const std::vector<model::Variable>& variables) {
  return format_json(list_of(variables, variable_stub));
}

std::string variable_json(const model::Variable& variable) {
  json fields = variable_stub(variable);
  fields["Items"] = variable.items;
  return format_json(fields);
}

jobspec::StringMap items_from_json(const std::string& text, const std::string& source) {
  const json whole = parse_quietly(text, source);
  if (!whole.is_object()) throw std::runtime_error(source + ": expected a JSON object");
  const bool is_variable = whole.contains("Items") && whole["Items"].is_object();
  jobspec::StringMap items;
  for (const auto& [key, value] : (is_variable ? whole["Items"] : whole).items()) {
    if (value.is_structured() || value.is_null()) {
      throw std::runtime_error(
          fmt::format("{}: \"{}\" must be a string, a number or a boolean", source, key));
    }
    items[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return items;
}

}  // namespace cli
