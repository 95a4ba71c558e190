#include "templates/times.hpp"
#include "world.hpp"

TEST_CASE("string helpers") {
  World().check(R"~(
{{ " a,b " | split "," }} {{ "" | split "," | len }} {{ "a,b" | split "," | join "+" }} => [a b] 0 a+b
{{ "a:1,b:2" | splitToMap "," ":" }} => map[a:1 b:2]
{{ "a-b-c" | replaceAll "-" "_" }} {{ "ab" | replaceAll "" "." }} => a_b_c .a.b.
{{ "é a-b_c" | toTitle }} {{ "é" | toUpper }} {{ "ÉA" | toLower }} => É A-B_c É éa
{{ "straße" | toUpper }} {{ "ßa" | toTitle }} => STRAßE ßa
{{ sprig_repeat 600000 "a" | replaceAll "a" "bc" | len }} [{{ "" | replaceAll "" "." }}] => 1200000 [.]
{{ " a " | trimSpace }}{{ "xay" | trimPrefix "x" | trimSuffix "y" }}{{ sprig_trimAll "-=" "=-a-b=" }} => aaa-b
{{ "a\n\nb" | indent 2 }}|{{ "a\n\nb" | sprig_nindent 1 }} =>   a¶¶  b|¶ a¶ ¶ b
{{ sprig_cat "a" 1 nil }} {{ sprig_quote "a" 1 }} {{ sprig_squote "a" }} {{ sprig_nospace "a b" }} => a 1 "a" "1" 'a' ab
{{ sprig_trunc 2 "hello" }} {{ sprig_trunc -2 "hello" }} {{ sprig_substr 1 3 "hello" }} {{ sprig_repeat 2 "ab" }} => he lo el abab
{{ (sprig_split "." "a.b")._1 }} {{ sprig_splitList "." "a.b" }} {{ sprig_contains "b" "abc" }} => b [a b] true
)~");
}

TEST_CASE("regular expressions") {
  World().check(R"~(
{{ "abc" | regexMatch "^a.c$" }} {{ "abc" | regexMatch "x" }} => true false
{{ "a:1 b:2" | regexReplaceAll `(\w):(?P<n>\d)` "${n}=$1$$ $1x" }} => 1=a$  2=b$ 
{{ "abxé" | regexReplaceAll "x*" "-" }} => -a-b-é-
{{ sprig_regexFindAll `\d` "a1b2c3" 2 }} {{ sprig_regexFind `\d+` "a12" }} {{ sprig_regexReplaceAll "a" "cat" "u" }} => [1 2] 12 cut
{{ "" | regexReplaceAll "x*" "-" }} {{ "ab" | regexReplaceAll `\b` "|" }} {{ sprig_regexFindAll "a*" "baab" -1 }} => - |ab| [ aa ]
{{ regexMatch "(" "" }} => error t:1:4: regexMatch: bad regular expression: missing )
)~");
}

TEST_CASE("number helpers take the left operand last") {
  World().check(R"~(
{{ 5 | subtract 2 }} {{ 7 | divide 2 }} {{ 7 | divide 2.0 }} {{ 7 | modulo 4 }} {{ add 1 0.5 }} => 3 3 3.5 3 1.5
{{ minimum 1 2 }} {{ maximum 1 2 }} {{ multiply 6 7 }} {{ add 1 9223372036854775807 }} => 1 2 42 -9223372036854775808
{{ parseInt "" }} {{ parseInt "-08" }} {{ parseFloat "1.50" }} {{ parseBool "T" }} {{ parseUint "3" }} => 0 -8 1.5 true 3
{{ range loop 2 5 }}{{ . }}{{ end }} {{ sprig_until 2 }} => 234 [0 1]
{{ sprig_sub "5" 2 }} {{ sprig_add 1 2 3 }} {{ sprig_int "x" }} {{ sprig_int 2.9 }} {{ sprig_max 1 3 2 }} => 3 6 0 2 3
)~");
}

TEST_CASE("list and map helpers") {
  World().check(R"~(
{{ $l := split "," "a,b" }}{{ $l | contains "a" }} {{ in $l "c" }} {{ "abc" | contains "bc" }} => true false true
{{ $l := split "," "a,b" }}{{ $m := sprig_list "a" "c" }}{{ containsAll $m $l }} {{ containsAny $m $l }} {{ containsNone $m $l }} => false true false
{{ $l := sprig_list 1 2 1 }}{{ sprig_append $l 3 }} {{ sprig_uniq $l }} {{ sprig_last $l }} {{ sprig_rest $l }} {{ sprig_without $l 1 }} => [1 2 1 3] [1 2] 1 [2 1] [2]
{{ "" | sprig_default "d" }} {{ "v" | sprig_default "d" }} {{ sprig_coalesce 0 "" 3 }} {{ sprig_ternary 1 2 false }} => d v 3 2
{{ $a := parseJSON `{"k":1,"m":{"x":1}}` }}{{ parseJSON `{"k":2,"m":{"y":2}}` | mergeMap $a }} => map[k:1 m:map[x:1 y:2]]
{{ $a := parseJSON `{"k":1}` }}{{ parseJSON `{"k":2}` | mergeMapWithOverride $a }} => map[k:2]
{{ sprig_dict "a/b" 1 "c" 2 | explodeMap }} => map[a:map[b:1] c:2]
{{ scratch.Set "a" 1 }}{{ scratch.SetX "a" 2 }}{{ scratch.Get "a" }} {{ scratch.Key "b" }} => 1 false
{{ scratch.MapSet "m" "z" 1 }}{{ scratch.MapSet "m" "a" 2 }}{{ scratch.MapValues "m" }} => [2 1]
)~");
}

TEST_CASE("encodings") {
  World().check(R"~(
{{ base64Encode "a?>" }} {{ base64URLEncode "a?>" }} {{ base64Decode "aGk=" }} => YT8+ YT8- hi
{{ md5sum "a" }} {{ sha256Hex "a" | sprig_trunc 8 }} => 0cc175b9c0f1b6a831c399e269772661 ca978112
{{ hmacSHA256Hex "what do ya want for nothing?" "Jefe" | sprig_trunc 16 }} => 5bdcc146bf60754e
{{ parseJSON `{"b":[1000000,1e-7,null],"a":"<\n"}` | toJSON }} => {"a":"\u003c\n","b":[1000000,1e-7,null]}
{{ parseJSON `{"a":[1],"b":{},"c":"<"}` | toUnescapedJSONPretty }} => {¶  "a": [¶    1¶  ],¶  "b": {},¶  "c": "<"¶}
{{ parseJSON `{"a":[1,"2","x"],"b":{"c":"l\nm","d":""},"e":[]}` | toYAML }} => a:¶- 1¶- "2"¶- x¶b:¶  c: |-¶    l¶    m¶  d: ""¶e: []
{{ sprig_list "\xff" 1 | toYAML }} => error t:1:26: toYAML: a string is not UTF-8
{{ toJSON "\xff\u2028" }} => "\ufffd\u2028"
{{ parseYAML "a: &x [1, on, '2', 1.5]\nb: *x" }} => map[a:[1 true 2 1.5] b:[1 true 2 1.5]]
{{ parseJSON `{"t":{"u":{"k":1},"s":"x"},"a b":[true],"r":[{"n":1},{"n":2}]}` | toTOML }} => "a b" = [true]¶¶[[r]]¶  n = 1.0¶¶[[r]]¶  n = 2.0¶¶[t]¶  s = "x"¶  [t.u]¶    k = 1.0
)~");
}

TEST_CASE("times follow Go's layouts") {
  using namespace std::chrono_literals;
  const model::Wall time(1'700'000'000s + 120ms);
  CHECK(templates::format_time(time, templates::rfc3339) == "2023-11-14T22:13:20Z");
  CHECK(templates::format_time(time, "Mon Jan _2 3:04PM 06 .000 05.999 -0700") ==
        "Tue Nov 14 10:13PM 23 .120 20.12 +0000");
  CHECK(templates::format_time(time, "2006.01.02") == "2023.11.14");
  World().check(R"({{ timestamp | len }} {{ timestamp "unix" | len }} => 20 10)");
}

TEST_CASE("sockaddr picks among the host's addresses") {
  World().check(R"~(
{{ sockaddr `GetAllInterfaces | include "network" "127.0.0.0/8" | attr "name"` }} => lo
{{ sockaddr `GetAllInterfaces | include "flags" "loopback" | exclude "type" "IPv6" | limit 1 | join "address" " "` }} => 127.0.0.1
{{ sockaddr "Nonsense" }} => error t:1:4: sockaddr: function "Nonsense" not defined
)~");
}

TEST_CASE("an env file is read as Nomad reads it") {
  const jobspec::StringMap expected{{"A", "one two"}, {"B", "x=y"},       {"C", "a\n\"é #"},
                                    {"D", "\\n $A"},  {"E", ""},          {"F", "cut"},
                                    {"G", "last"},    {"a.b", "x y z 😀"}};
  CHECK(templates::parse_env_file(R"(
    # a comment
    A = one two
    export B=x=y
    C="a\n\"\u00e9 #" # a comment
    D='\n $A'
    E=
    F=cut#off
    G=first
    G=last
    a.b=x 'y' "z \ud83d\ude00")"
                                  "\r\n") == expected);
}

TEST_CASE("a bad env file's error names the line and not its text") {
  CHECK_THROWS_WITH(std::ignore = templates::parse_env_file("A=1\nhunter2"),
                    "line 2: expected NAME=value");
  CHECK_THROWS_WITH(std::ignore = templates::parse_env_file("A=\"hunter2\nB=1\""),
                    "line 1: a quote is not closed");
  CHECK_THROWS_WITH(std::ignore = templates::parse_env_file("1A=x"),
                    "line 1: a name must start with a letter or \"_\"");
  CHECK_THROWS_WITH(std::ignore = templates::parse_env_file(R"(A="\u0000")"),
                    "line 1: a value holds a NUL character");
}
