#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobspec/resolve/resolve.hpp"
#include "jobspec/runtime_names.hpp"
#include "jobspec/schema/blocks.hpp"
#include "jobspec/validate/rules.hpp"

// Finds each ${NOMAD_…} and its kin that would have no value when its task starts.
namespace jobspec {
namespace {

bool is_name_character(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '-';
}

// Any other name belongs to the task's environment or to its shell.
bool is_reserved_name(std::string_view name) {
  constexpr std::array prefixes{"NOMAD_", "RUNNER_", "node.", "attr.", "meta."};
  return std::ranges::any_of(prefixes,
                             [&](const char* prefix) { return name.starts_with(prefix); });
}

void add_spellings(NameSet& names, std::string name) {
  names.insert(name);
  std::ranges::replace(name, '-', '_');
  names.insert(std::move(name));
}

void add_meta_name(NameSet& names, std::string key) {
  add_spellings(names, std::string(meta_name_prefix) + key);
  for (char& c : key) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  add_spellings(names, std::string(meta_name_prefix) + key);
}

NameSet meta_names(const Settings& block) {
  NameSet names;
  for (const auto& [key, value] : block.map("meta")) add_meta_name(names, key);
  return names;
}

NameSet job_names(const Settings& job) {
  NameSet names = meta_names(job);
  for (const std::string_view name : fixed_runtime_names) names.emplace(name);
  for (const std::string_view list : {"meta_required", "meta_optional"}) {
    for (const std::string& key : job.child("parameterized").texts(list)) add_meta_name(names, key);
  }
  return names;
}

NameSet group_names(const Settings& group) {
  NameSet names = meta_names(group);
  for (const Settings& network : networks_of(group)) {
    for (const Block& port : network.block().children("port")) {
      for (const std::string_view prefix : port_name_prefixes) {
        add_spellings(names, fmt::format("{}{}", prefix, port.name()));
      }
    }
  }
  return names;
}

// A template with `env = true` sets the names that stand before its "=" signs.
void add_template_names(NameSet& names, std::string_view data) {
  for (std::size_t equals = 0; (equals = data.find('=')) != std::string_view::npos;) {
    std::string_view before = data.substr(0, equals);
    while (before.ends_with(' ')) before.remove_suffix(1);
    const auto start = std::find_if_not(before.rbegin(), before.rend(), is_name_character).base();
    if (const std::string_view name(start, before.end()); is_reserved_name(name))
      names.emplace(name);
    data.remove_prefix(equals + 1);
  }
}

NameSet task_names(const Settings& task) {
  NameSet names = meta_names(task);
  for (const auto& [name, value] : task.map("env")) names.insert(name);
  for (const Settings& file : task.children("template")) {
    if (file.boolean("env")) add_template_names(names, file.block().text("data"));
  }
  return names;
}

// The name itself, if the source has it as it is, or else the whole string.
Span span_of_name(const Span& whole, std::string_view name) {
  constexpr std::size_t reach = 16 << 10;
  if (!whole.source) return whole;
  const std::string_view written =
      std::string_view(whole.source->text)
          .substr(whole.offset, std::min<std::size_t>(whole.length, reach));
  const std::size_t at = written.find(fmt::format("${{{}}}", name));
  if (at == std::string_view::npos) return whole;
  return {whole.source, static_cast<std::uint32_t>(whole.offset + at + 2),
          static_cast<std::uint32_t>(name.size())};
}

class NameSearch {
 public:
  explicit NameSearch(Findings& findings) : findings_(findings) {}

  void search(const Settings& block) {
    const BlockType* type = &block.type();
    const std::size_t outer_scopes = scopes_.size();
    if (type == &job_block) scopes_.push_back(job_names(block));
    if (type == &group_block) scopes_.push_back(group_names(block));
    if (type == &task_block) scopes_.push_back(task_names(block));
    for (const Entry& entry : block.block().entries) {
      const Field& field = *entry.field;
      if (field.role != Role::acts && field.role != Role::addition) continue;
      search(entry.value, field.type == Type::free_form ? Severity::error : Severity::warning);
      for (const Settings& child : block.children(field.name)) search(child);
    }
    scopes_.resize(outer_scopes);
  }

 private:
  void search(const Node& value, Severity severity) {
    for (const Node& item : value.items) search(item, severity);
    for (const Member& member : value.members) search(member.value, severity);
    NameSet reported;
    std::string_view text = value.text;
    for (std::size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
      text.remove_prefix(open + 2);
      const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_name_character));
      if (!text.substr(name.size()).starts_with('}') || !is_reserved_name(name)) continue;
      const auto has_name = [&](const NameSet& scope) { return scope.contains(name); };
      if (std::ranges::none_of(scopes_, has_name) && reported.emplace(name).second) {
        report(name, value.span, severity);
      }
    }
  }

  void report(std::string_view name, const Span& span, Severity severity) {
    constexpr std::size_t most_reports = 1000;  // Far more than are printed.
    if (++reports_[severity] > most_reports) return;
    const std::string slip = suggest(name);
    const bool needs_cluster = name.starts_with("meta.") || name.starts_with("NOMAD_UPSTREAM_") ||
                               (name.starts_with("attr.") && slip.empty());
    findings_.diagnostics().push_back(
        {span_of_name(span, name),
         needs_cluster ? fmt::format("${{{}}} is not available on one host", name)
                       : fmt::format("unknown run-time name ${{{}}}", name),
         needs_cluster ? "a cluster's node or service mesh sets it; use a variable instead" : slip,
         severity});
  }

  std::string suggest(std::string_view name) {
    // The innermost scope first: a port's name is closer to another port's than to a fixed name.
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      std::string hint = findings_.suggest(name, *scope);
      if (hint.starts_with("did you mean")) return hint;
    }
    return {};
  }

  Findings& findings_;
  std::vector<NameSet> scopes_;
  std::map<Severity, std::size_t> reports_;
};

}  // namespace

void check_runtime_names(const Settings& job, Findings& findings) {
  NameSearch(findings).search(job);
}

}  // namespace jobspec
