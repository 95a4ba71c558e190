#include <set>

#include "world.hpp"

namespace {

World with_services() {
  World world;
  world.instances = {
      {.id = "2", .name = "db", .address = "10.0.0.2", .port = 2, .tags = {"replica", "a.b"}},
      {.id = "1",
       .name = "db",
       .address = "10.0.0.1",
       .port = 1,
       .tags = {"primary"},
       .meta = {{"v", "7"}}},
      {.id = "3", .name = "db", .address = "10.0.0.3", .port = 3, .is_passing = false},
      {.id = "4", .name = "web", .job_id = "site", .alloc_id = "abc", .port = 4},
  };
  return world;
}

}  // namespace

TEST_CASE("nomadVar gives a variable's items") {
  World().check(R"~(
{{ with nomadVar "nomad/jobs" }}{{ .user }} {{ .user.Key }} {{ .user.Value | toUpper }} {{ index . "user" }}{{ end }} => ann user ANN ann
{{ range $k, $v := nomadVar "nomad/jobs@default" }}{{ $k }}={{ $v }};{{ end }} => blank=;password=hunter2;user=ann;
{{ with nomadVar "nomad/jobs" }}{{ .Keys }} {{ .Values }} {{ range .Tuples }}{{ .K }}{{ .V }}{{ end }}{{ end }} => [blank password user] [ hunter2 ann] blankpasswordhunter2userann
{{ with nomadVar "nomad/jobs" }}{{ .Metadata.Path }} {{ .Parent.Items.user }} {{ len . }} {{ printf "%s %q" .user .user }}{{ end }} => nomad/jobs ann 3 ann "ann"
{{ with nomadVar "nomad/jobs" }}{{ toJSON . }} {{ toJSON .user }}{{ end }} => {"blank":"","password":"hunter2","user":"ann"} "ann"
{{ with nomadVar "nomad/jobs" }}[{{ .nope }}] {{ if .nope }}a{{ end }}{{ if .blank }}b{{ end }}{{ end }} => [] ab
{{ with nomadVar "nomad/jobs" }}[{{ index . "nope" }}]{{ end }} => []
{{ with nomadVar "nomad/jobs" }}{{ .user | base64Encode }} {{ eq .user "ann" }}{{ end }} => YW5u true
{{ nomadVarExists "nomad/jobs" }} {{ nomadVarExists "nomad/jobs/x" }} => true false
{{ range nomadVarList "nomad" }}{{ . }} {{ .Path }}{{ end }} {{ nomadVarList "x" }} => nomad/jobs nomad/jobs []
)~");
}

TEST_CASE("secret and key read the same store") {
  World world;
  world.store = {{"kv/db", {{"password", "p"}}},  {"odd", {{"data", "d"}, {"other", "o"}}},
                 {"app/a", {{"value", "1"}}},     {"app/blank", {{"value", ""}}},
                 {"app/sub/b", {{"value", "2"}}}, {"apple", {{"value", "3"}}}};
  world.check(R"~(
{{ with secret "kv/db?version=2" }}{{ .Data.password }}{{ .Data.data.password }}{{ index .Data "data" "password" }}{{ end }} => ppp
{{ with secret "/kv/db" }}{{ .Data | toJSON }} {{ .Data.data | toJSON }}{{ end }} => {"password":"p"} {"password":"p"}
{{ with secret "odd" }}{{ .Data.data }}{{ .Data.data.data }}{{ .Data.data.other }}{{ end }} => ddo
{{ secrets "app/" }} => [a blank sub/]
{{ key "app/a@dc1" }} {{ keyExists "app/a" }} {{ keyExists "app" }} => 1 true false
{{ keyOrDefault "app/a" "x" }}{{ keyOrDefault "app/z" "y" }}{{ keyOrDefault "app/blank" "z" }} => 1yz
{{ range ls "app" }}{{ .Key }}={{ .Value }};{{ end }} => a=1;blank=;
{{ tree "app" | explode | toJSON }} => {"a":"1","blank":"","sub":{"b":"2"}}
{{ range $folder, $pairs := tree "app" | byKey }}{{ $folder }} {{ $pairs.b.Value }}{{ end }} => sub 2
{{ key "kv/db" }} => error t:1:4: key: variable "kv/db" has no item called "value"
)~");
}

TEST_CASE("every missing variable is named, and what fails for want of it is no error") {
  World().check(R"~(
{{ with nomadVar "a" }}{{ .x }}{{ end }}{{ key "b" }}{{ (secret "c").Data.x }}{{ key "b" }} => missing a b c
{{ (nomadVar "a").x | toUpper }} => missing a
{{ nomadVarListSafe "a" }}{{ safeTree "b" }} => missing a b
{{ if nomadVarExists "a" }}{{ nomadVar "a" }}{{ end }}ok => ok
)~");
}

TEST_CASE("no error shows a variable's value") {
  for (const std::string use :
       {"parseInt $s", "parseFloat $s", "parseBool $s", "parseJSON $s", "base64Decode $s",
        "file $s", "mustEnv $s", "sockaddr $s", "loop $s", "executeTemplate $s", "add $s 1",
        "$s.field", "index $s $s", R"(regexMatch (print "(" $s) "")", R"(parseYAML (print "*" $s))",
        R"(service "db" $s)"}) {
    const std::string outcome =
        World().outcome(R"({{ $s := (nomadVar "nomad/jobs").password.Value }}{{ )" + use + " }}");
    INFO(outcome);
    CHECK(outcome.starts_with("error t:1:"));
    CHECK(outcome.find("hunter2") == std::string::npos);
  }
}

TEST_CASE("services are filtered by name, tag and health") {
  with_services().check(R"~(
{{ range service "db" }}{{ .Address }}:{{ .Port }};{{ end }} => 10.0.0.1:1;10.0.0.2:2;
{{ range service "a.b.db@dc1" }}{{ .ID }} {{ .Tags }} {{ .Node }}{{ end }} => 2 [a.b replica] here
{{ service "db|any" | len }} {{ range service "db" "critical" }}{{ .ID }} {{ .Status }}{{ end }} => 3 3 critical
{{ service "none" }} {{ nomadService "none" }} => [] []
{{ nomadService "db" | len }} {{ (index (nomadService "primary.db") 0).Port }} => 3 1
{{ range nomadService "web" }}{{ .JobID }} {{ .AllocID }}{{ end }} => site abc
{{ range services }}{{ .Name }}{{ .Tags }}{{ end }} {{ len nomadServices }} => db[a.b primary replica]web[] 2
{{ range $tag, $all := service "db" | byTag }}{{ $tag }}{{ len $all }}{{ end }} => a.b1primary1replica1
{{ range $key, $all := service "db" | byMeta "v" }}{{ $key }};{{ end }} => 7;_no_v_;
{{ range service "db" }}[{{ .ServiceMeta.v }}]{{ end }} => [7][]
{{ range nodes }}{{ .Node }}{{ end }} {{ node.Node.Address }} {{ len node.Services }} => here 127.0.0.1 4
{{ range service "db" }}{{ .Adress }}{{ end }} => error t:1:28: there is no field "Adress" in HealthService
)~");
}

TEST_CASE("the hashed form of nomadService spreads keys and keeps each one's choice") {
  std::set<std::string> chosen;
  for (int key = 0; key < 30; ++key) {
    World world = with_services();
    const std::string source =
        R"({{ range nomadService 1 ")" + std::to_string(key) + R"(" "db" }}{{ .ID }}{{ end }})";
    const std::string choice = world.outcome(source);
    chosen.insert(choice);
    std::erase_if(world.instances,
                  [&](const auto& each) { return each.id == (choice == "1" ? "2" : "1"); });
    CHECK(world.outcome(source) == choice);
  }
  CHECK(chosen == std::set<std::string>{"1", "2", "3"});
}

TEST_CASE("the environment and files") {
  World world;
  world.names["BLANK"] = "";
  world.files["local/a"] = "text";
  world.check(R"~(
{{ env "NOMAD_GROUP_NAME" }}[{{ env "NOPE" }}]{{ envOrDefault "NOPE" "d" }} => g[]d
[{{ envOrDefault "BLANK" "d" }}] {{ file "local/a" }} => [] text
{{ mustEnv "NOPE" }} => error t:1:4: mustEnv: "NOPE" is not set
{{ file "local/b" }} => error t:1:4: file: cannot read "local/b"
)~");
}
