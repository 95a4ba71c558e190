#include <algorithm>
#include <random>
#include <tuple>

#include "jobspec/print.hpp"
#include "jobspec/resolve/resolve.hpp"
#include "jobspec/schema/blocks.hpp"
#include "sample.hpp"

// Properties that every row of the schema must have.
using namespace jobspec;

namespace {

using Kind = Node::Kind;

class RandomJobs {
 public:
  explicit RandomJobs(unsigned seed) : random_(seed) {}

  Job next() {
    Block job = block(job_block);
    job.set("id", "j" + text());
    job.erase("name");
    if (below(2) == 0) job.set("name", "n" + text());
    return resolve(std::move(job));
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  // Of pieces that mean something in one of the syntaxes.
  std::string text() {
    constexpr auto pieces = std::to_array<std::string_view>({"a",        "b-c",
                                                             "for",      "name",
                                                             "dynamic",  "null",
                                                             "7",        " ",
                                                             "\t",       "\n",
                                                             "\n",       "\r",
                                                             "\"",       "'",
                                                             "'''",      "\\",
                                                             "$",        "%",
                                                             "{",        "}",
                                                             "${",       "%{",
                                                             "$${",      "${a}",
                                                             "${var.a}", "${NOMAD_PORT_a}",
                                                             "EOT\n",    "#",
                                                             ".",        "é",
                                                             "\x1b",     "\u0085"});
    std::string joined;
    for (std::size_t count = 1 + below(4); count > 0; --count)
      joined += pieces[below(pieces.size())];
    return joined;
  }

  template <class Make>
  Node list(const Make& item) {
    Node all = make_node(Kind::list);
    for (std::size_t count = 1 + below(3); count > 0; --count) all.items.push_back(item());
    return all;
  }

  template <class Make>
  Node object(const Make& value) {
    Node all = make_node(Kind::object);
    for (std::size_t count = 1 + below(3); count > 0; --count) {
      const std::string key = below(3) == 0 ? text() : fmt::format("k{}", below(5));
      if (find_member(all, key) == nullptr) add_member(all, key, value());
    }
    return all;
  }

  Node anything(int depth) {
    constexpr std::array numbers{"0", "-3", "1.5", "0.001", "9223372036854775807"};
    const auto inner = [&] { return below(12) == 0 ? Node{} : anything(depth + 1); };
    switch (below(depth < 3 ? 7 : 3)) {
      case 0: return value(Type::text);
      case 1: return value(Type::boolean);
      case 2: return make_node(Kind::number, numbers[below(numbers.size())]);
      case 3: return make_node(below(2) == 0 ? Kind::list : Kind::object);
      case 4: return list(inner);
      case 5: return list([&] { return object(inner); });
      default: return object(inner);
    }
  }

  Node value(Type type) {
    const auto element = [&] { return value(Field{.type = type}.element_type()); };
    switch (type) {
      case Type::text: return text_node(text());
      case Type::integer: return make_node(Kind::number, std::to_string(below(3) * below(1000)));
      case Type::boolean: return make_node(Kind::boolean, below(2) == 0 ? "true" : "false");
      case Type::duration:
        return make_node(Kind::number,
                         std::to_string(below(99) * (below(2) == 0 ? 7 : 600'000'000'000)));
      case Type::texts:
      case Type::integers: return list(element);
      case Type::free_form: return object([&] { return anything(0); });
      default: return object(element);
    }
  }

  Block block(const BlockType& type) {
    Block made{.type = &type};
    for (const Field& field : type.fields) {
      const bool is_usual = field.is_label || field.name == "group" || field.name == "task" ||
                            field.type == Type::free_form;
      if (field.json.empty() || field.role == Role::server || (!is_usual && below(4) != 0))
        continue;
      if (field.block == nullptr) {
        Node drawn = value(field.type);
        // No file can say this: it reads as unset.
        const bool is_unset = is_zero(drawn) && field.unset == Unset::zero;
        if (!is_unset) made.entry(field.name).value = std::move(drawn);
        continue;
      }
      for (std::size_t count = field.type == Type::blocks ? 1 + below(2) : 1; count > 0; --count) {
        made.add_child(field.name) = block(*field.block);
      }
    }
    return made;
  }

  std::mt19937 random_;
};

Job reread(const Job& job, Syntax syntax) {
  constexpr std::array names{"j.hcl", "j.toml", "j.json"};
  const std::string text = convert(job, syntax);
  const Loaded loaded = parse_text(names.at(static_cast<std::size_t>(syntax)), text);
  REQUIRE_MESSAGE(loaded.job.has_value(), render(loaded.diagnostics));
  return loaded.job.value_or(job);
}

// Says where, since the texts are long.
std::string first_difference(const std::string& one, const std::string& other) {
  if (one == other) return {};
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
  const std::size_t from = at - std::min<std::size_t>(at, 60);
  return fmt::format("{}\n  became\n{}", one.substr(from, 120), other.substr(from, 120));
}

auto what_runs(const Job& job) {
  const Periodic periodic = job.periodic.value_or(Periodic{});
  const Parameterized parameterized = job.parameterized.value_or(Parameterized{});
  return std::tuple(job.id, job.name, job.type, job.priority, job.region, job.name_space,
                    job.node_pool, job.datacenters, job.meta, job.groups, periodic.crons,
                    periodic.time_zone, periodic.prohibit_overlap, periodic.enabled,
                    parameterized.payload, parameterized.meta_required,
                    parameterized.meta_optional);
}

// A value other than the field's default.
Node unusual_value(const Field& field) {
  const std::string_view usual = field.default_for("service");
  if (!field.allowed.empty()) {
    const Strings words = field.allowed_values();
    return text_node(words.back() == usual ? words.front() : words.back());
  }
  if (field.type == Type::boolean)
    return value_from_text(field.type, usual == "true" ? "false" : "true");
  if (field.name.ends_with("signal")) return text_node("SIGUSR1");
  if (!field.is_map())
    return value_from_text(field.type, field.type == Type::duration ? "7s" : "7");
  Node map;
  add_member(map, "a", value_from_text(field.element_type(), "7"));
  return map;
}

void check_fields_reach_the_job(Block& job, Block& block, const std::string& path) {
  // These are what a restart, a check_restart and a change_signal act through.
  if (block.type == &group_block) block.add_child("task");
  if (block.type == &service_block) block.add_child("check");
  if (block.type->name == "template") block.set("change_mode", "signal");
  const auto before = what_runs(resolve(job));
  for (const Field& field : block.type->fields) {
    if (field.json.empty() || (field.role != Role::acts && field.role != Role::addition)) continue;
    const std::vector<Entry> entries = block.entries;
    const std::string name = fmt::format("{}.{}", path, field.name);
    if (field.block != nullptr) {
      check_fields_reach_the_job(job, block.add_child(field.name), name);
    } else {
      block.entry(field.name).value = unusual_value(field);
      const bool has_changed = what_runs(resolve(job)) != before;
      CHECK_MESSAGE(has_changed, name);
    }
    block.entries = entries;
  }
}

}  // namespace

TEST_CASE("a random job is the same after TOML, HCL, JSON and the store") {
  for (unsigned seed = 1; seed <= 150; ++seed) {
    CAPTURE(seed);
    Job job = RandomJobs(seed).next();
    const std::string printed = output_json(job);
    for (const Syntax syntax : {Syntax::toml, Syntax::hcl, Syntax::json}) {
      CAPTURE(static_cast<int>(syntax));
      job = reread(job, syntax);
      REQUIRE(first_difference(printed, output_json(job)) == "");
    }
    const Job stored = from_stored(to_stored(job));
    REQUIRE(first_difference(printed, output_json(stored)) == "");
    REQUIRE((what_runs(stored) == what_runs(job)));
  }
}

TEST_CASE("every field that is said to act changes the job that runs") {
  Block job{.type = &job_block};
  job.set("id", "j");
  job.add_child("group");
  check_fields_reach_the_job(job, job, "job");
}
