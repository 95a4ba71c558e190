#include "world.hpp"

TEST_CASE("text, comments and trim markers") {
  World().check(R"~(
a {{ 1 }} b => a 1 b
a ¶ {{- 1 -}} ¶ b => a1b
a {{-3}} b => a -3 b
a {{/* }} ¶ */}} b => a  b
a {{- /* c */ -}} b => ab
}} { {{ "}}" }} => }} { }}
{{ print¶ 1¶ 2 }} => 1 2
)~");
}

TEST_CASE("constants print as in Go") {
  World().check(R"~(
{{ 0x1F }} {{ 017 }} {{ 0o17 }} {{ 0b11 }} {{ 1_000 }} {{ +4 }} {{ 'a' }} {{ '\n' }} => 31 15 15 3 1000 4 97 10
{{ 1.0 }} {{ .5 }} {{ 1e3 }} {{ 1e6 }} {{ 1234567.5 }} {{ 1e21 }} {{ 0.00001 }} => 1 0.5 1000 1e+06 1.2345675e+06 1e+21 1e-05
{{ "a\x41\101\u00e9\"" }} {{ `\n"` }} {{ true }} => aAAé" \n" true
{{ . }} {{ .Nothing }} {{ $ }} {{ print nil }} => <no value> <no value> <no value> <nil>
{{ sprig_list 1 "a" nil (sprig_dict "b" 2 "a" true) }} => [1 a <nil> map[a:true b:2]]
)~");
}

TEST_CASE("variables have Go's scopes") {
  World().check(R"~(
{{ $x := 1 }}{{ if true }}{{ $x := 2 }}{{ $x }}{{ end }}{{ $x }} => 21
{{ if 1 }}{{ $x := 1 }}{{ if 1 }}{{ $x := 2 }}{{ end }}{{ $x }}{{ end }}{{ $x }} => error t:1:76: undefined variable "$x"
{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ end }}{{ $x }} => 2
{{ if $x := 0 }}a{{ else }}{{ $x }}{{ end }} => 0
{{ $n := 0 }}{{ range loop 5 }}{{ $n = add $n . }}{{ end }}{{ $n }} => 10
{{$x:=3}}{{$x|printf "%d!"}} => 3!
{{ $i := 9 }}{{ range $i = loop 3 }}{{ end }}{{ $i }} => 2
)~");
}

TEST_CASE("if, with and range") {
  World().check(R"~(
{{ if 0 }}a{{ else if "" }}b{{ else if 1 }}c{{ else }}d{{ end }} => c
{{ if sprig_list }}a{{ else if sprig_dict }}b{{ else }}c{{ end }} => c
{{ with "" }}a{{ else with "b" }}{{ . }}{{ end }} => b
{{ range $i, $v := sprig_list "a" "b" }}{{ $i }}{{ $v }}{{ . }}{{ end }} => 0aa1bb
{{ range $k, $v := sprig_dict "z" 1 "a" 2 }}{{ $k }}{{ $v }}{{ end }} => a2z1
{{ range sprig_list }}a{{ else }}none{{ end }} => none
{{ range 3 }}{{ . }}{{ end }} => 012
{{ range loop 9 }}{{ if eq . 1 }}{{ continue }}{{ end }}{{ if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }} => 02
{{ range 2 }}{{ range 5 }}{{ . }}{{ break }}{{ end }}!{{ end }} => 0!0!
)~");
}

TEST_CASE("templates define and call each other") {
  World().check(R"~(
{{ template "a" 5 }}{{ define "a" }}<{{ . }}{{ $ }}>{{ end }} => <55>
{{ block "a" "x" }}{{ . }}{{ end }}{{ template "a" }} => x<no value>
{{ define "n" }}{{ if . }}{{ . }}{{ template "n" (subtract 1 .) }}{{ end }}{{ end }}{{ template "n" 3 }} => 321
a{{ define "a" }}{{ . }}b{{ end }}{{ executeTemplate "a" "x" | toUpper }} => aXB
)~");
}

TEST_CASE("the built-in functions") {
  World().check(R"~(
{{ and 1 0 2 }} {{ or 0 "" "x" }} {{ not 0 }} {{ 0 | or "" }} => 0 x true 0
{{ or 1 (parseInt "x") }} {{ and 0 (parseInt "x") }} => 1 0
{{ eq 2 1 2 }} {{ ne "a" "b" }} {{ lt 1 2 }} {{ le 2.5 2.5 }} {{ gt "b" "a" }} {{ ge 1 2 }} => true true true true true false
{{ eq .Nothing "a" }} {{ eq .Nothing nil }} => false true
{{ len "é" }} {{ index "a" 0 }} {{ slice "hello" 1 3 }} {{ slice (sprig_list 1 2 3) 1 }} => 2 97 el [2 3]
{{ index (parseJSON `{"a":[1,{"b":2}]}`) "a" 1 "b" }} {{ index sprig_dict "x" }} => 2 <no value>
{{ (parseJSON `{"a":{"b":2}}`).a.b }} {{ (parseJSON `{}`).a }} => 2 <no value>
{{ print 1 2 "a" 3 "b" "c" }} {{ println 1 "a" }}. => 1 2a3bc 1 a¶.
{{ html "<a b='\"'>&" }} {{ urlquery "a b&/" }} {{ js "<'\"=\n" }} => &lt;a b=&#39;&#34;&#39;&gt;&amp; a+b%26%2F \u003C\'\"\u003D\u000A
)~");
}

TEST_CASE("printf") {
  World().check(R"~(
{{ printf "%5d|%-5d|%05d|%+d|%.3d|%x|%#X|%o|%b" 42 42 -42 1 7 255 255 8 5 }} =>    42|42   |-0042|+1|007|ff|0XFF|10|101
{{ printf "%c|%q|%U|%t|%%|%T %T %T" 233 65 233 true 1 "" 1.5 }} => é|'A'|U+00E9|true|%|int string float64
{{ printf "%f|%.2f|%8.3f|%e|%g|%.3g|%v|%08.2f" 1.5 2.675 3.14159 1234.5 1e7 1234.5 2.0 -1.5 }} => 1.500000|2.67|   3.142|1.234500e+03|1e+07|1.23e+03|2|-0001.50
{{ printf "%3s|%-3s|%.2s|%q|%x|%#v" "é" "a" "héllo" "a\"\n\xff" "hi" "s" }} =>   é|a  |hé|"a\"\n\xff"|6869|"s"
{{ printf "%q %v" (split "," "a,b") (sprig_list 1 2) }} => ["a" "b"] [1 2]
{{ printf "%[2]s %[1]s %s|%[3]*[1]s" "a" "b" 3 }} => b a b|  a
{{ printf "%d %s %s" "a" 1 }} {{ printf "" 1 "b" }} {{ printf "%s %" nil }} => %!d(string=a) %!s(int=1) %!s(MISSING) %!(EXTRA int=1, string=b) %!s(<nil>) %!(NOVERB)
)~");
}

TEST_CASE("a syntax error has a place and a cause") {
  World().check(R"~(
a¶é {{ 1 => error t:2:3: unclosed action
{{ if 1 }}¶x => error t:1:1: this block has no "end"
{{ end }} => error t:1:4: unexpected "end": no block is open
{{ }} => error t:1:4: a value is missing
{{ "a }} => error t:1:4: unterminated quoted string
{{ "\q" }} => error t:1:4: invalid escape sequence
{{ (1 }} => error t:1:4: unclosed parenthesis
{{ 1) }} => error t:1:5: unexpected ")"
{{ 1x }} => error t:1:4: bad number "1x"
{{ .a-b }} => error t:1:6: unexpected "-b"
{{ 1 | 2 }} => error t:1:8: only a function can follow "|"
{{ $y }} => error t:1:4: undefined variable "$y"
{{ if 1 }}{{ $y := 1 }}{{ end }}{{ $y }} => error t:1:36: undefined variable "$y"
{{ break }} => error t:1:4: "break" and "continue" belong inside a "range"
{{ define "a" }}1{{ end }}{{ define "a" }}2{{ end }} => error t:1:27: template "a" is defined twice
{{ if 0 }}{{ toUper "a" }}{{ end }} => error t:1:14: function "toUper" not defined: did you mean "toUpper"?
{{ caRoots }} => error t:1:4: function "caRoots" not defined: it needs Consul Connect
)~");
}

TEST_CASE("a failure in rendering has a place and a cause") {
  World().check(R"~(
{{ "x" | parseInt }} => error t:1:10: parseInt: the text is not an integer
{{ add 1 }} => error t:1:4: add takes 2 arguments, not 1
{{ toUpper 1 }} => error t:1:4: toUpper: expected a string, but got int
{{ eq 1 "1" }} => error t:1:4: eq: cannot compare int with string
{{ index (sprig_list) 0 }} => error t:1:4: index: index out of range
{{ (parseJSON `{}`).a.b }} => error t:1:4: there is no field "b" in nil
{{ range "a" }}{{ end }} => error t:1:1: cannot range over string
{{ 1 2 }} => error t:1:4: only a function takes arguments
{{ template "a" }} => error t:1:1: template "a" is not defined
{{ divide 0 1 }} => error t:1:4: divide: division by zero
)~");
}

TEST_CASE("other delimiters leave braces alone") {
  const templates::Options options{.left_delimiter = "[[", .right_delimiter = "]]"};
  CHECK(World().outcome("{{ a }} [[- 1 -]] .", options) == "{{ a }}1.");
}

TEST_CASE("error_on_missing_key refuses a key that a map lacks") {
  const templates::Options strict{.name = "t", .error_on_missing_key = true};
  CHECK(World().outcome(R"({{ (nomadVar "nomad/jobs").nope }})", strict) ==
        R"(error t:1:4: map has no entry for key "nope")");
}

TEST_CASE("find_mistake parses and does not render") {
  CHECK(templates::find_mistake(R"({{ parseInt "x" }})", {}) == std::nullopt);
  CHECK(templates::find_mistake("\n{{ plugin }}", {.name = "t"}) ==
        R"(t:2:4: function "plugin" not defined)");
}

TEST_CASE("depth, steps and size are bounded") {
  const auto fails_with = [](const std::string& source, std::string_view cause) {
    return World().outcome(source).ends_with(cause);
  };
  CHECK(fails_with("{{ " + std::string(1000, '(') + "}}", "nested more than 100 deep"));
  CHECK(fails_with("{{ " + std::string(600'000, '$') + " }}", "words and symbols"));
  CHECK(fails_with(R"({{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }})", "deeply"));
  CHECK(fails_with(R"({{ define "a" }}{{ ((executeTemplate "a")) }}{{ end }}{{ template "a" }})",
                   "deeply"));
  CHECK(fails_with(R"({{ $s := sprig_repeat 999999 "a" }}{{ range 999 }}{{ eq $s $s }}{{ end }})",
                   "too many steps"));
  CHECK(fails_with(R"({{ $s := sprig_repeat 999999 "a" }}{{ range 99 }}{{ $s }}{{ end }})", "MiB"));
  CHECK(fails_with(R"({{ $s := "a" }}{{ range 99 }}{{ $s = print $s $s }}{{ end }})", "MiB"));
  CHECK(fails_with("{{ $l := 1 }}{{ range 99 }}{{ $l = sprig_list $l $l }}{{ end }}", "MiB"));
  CHECK(fails_with("{{ $l := 1 }}{{ range 999 }}{{ $l = sprig_list $l }}{{ end }}", "100 deep"));
  CHECK(fails_with(R"({{ sprig_repeat 999999999999 "a" }})", "MiB"));
  for (const std::string use :
       {R"(replaceAll "a" $s)", R"(regexReplaceAll "a" $s)",
        R"(replaceAll "a" "\x01\x01\x01\x01\x01" | toYAML)", R"(replaceAll "a" "<<<" | toJSON)"}) {
    CHECK(fails_with(R"({{ $s := sprig_repeat 999999 "a" }}{{ $s | )" + use + " }}", "MiB"));
  }
  CHECK(fails_with(R"({{ sprig_repeat 9999 "[" | parseJSON }})", "100 deep"));
  CHECK(fails_with(R"({{ sprig_repeat 999 "[" | parseYAML }})", "100 deep"));
}
