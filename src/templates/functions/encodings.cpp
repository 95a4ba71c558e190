// Base64, hashes and data formats.
#include "jobspec/support/digest.hpp"
#include "jobspec/support/encoding.hpp"
#include "templates/data/formats.hpp"
#include "templates/function.hpp"

namespace templates {
namespace {

using jobspec::Base64Alphabet;
using jobspec::HashAlgorithm;

template <Base64Alphabet alphabet>
Value encode_base64(const Call& call) {
  return jobspec::base64_encode(call.text(0), alphabet);
}

template <Base64Alphabet alphabet>
Value decode_base64(const Call& call) {
  if (auto bytes = jobspec::base64_decode(call.text(0), alphabet)) return std::move(*bytes);
  throw Failure("the text is not base64");
}

template <HashAlgorithm algorithm>
Value hex_hash(const Call& call) {
  return jobspec::hex_digest(algorithm, call.text(0));
}

// RFC 2104.
Value hmac_sha256(const Call& call) {
  constexpr std::size_t block_size = 64;
  std::string key = call.text(1);
  if (key.size() > block_size) key = jobspec::digest(HashAlgorithm::sha256, key);
  key.resize(block_size);
  const auto keyed = [&](char pad, const std::string& message) {
    std::string block = key;
    for (char& byte : block) byte = static_cast<char>(byte ^ pad);
    return jobspec::digest(HashAlgorithm::sha256, block + message);
  };
  return jobspec::hex_encode(keyed(0x5c, keyed(0x36, call.text(0))));
}

template <bool is_pretty, bool escapes_html>
Value write_json(const Call& call) {
  return to_json(call[0], {.is_pretty = is_pretty, .escapes_html = escapes_html});
}

template <Value (*read)(std::string_view)>
Value read_data(const Call& call) {
  return call.text(0).empty() ? Map{} : read(call.text(0));
}

constexpr Function encoding_helpers[] = {
    {"base64Encode", 1, 1, encode_base64<Base64Alphabet::standard>},
    {"base64Decode", 1, 1, decode_base64<Base64Alphabet::standard>},
    {"base64URLEncode", 1, 1, encode_base64<Base64Alphabet::url>},
    {"base64URLDecode", 1, 1, decode_base64<Base64Alphabet::url>},
    {"md5sum", 1, 1, hex_hash<HashAlgorithm::md5>},
    {"sha256Hex", 1, 1, hex_hash<HashAlgorithm::sha256>},
    {"hmacSHA256Hex", 2, 2, hmac_sha256},
    {"parseJSON", 1, 1, read_data<from_json>},
    {"parseYAML", 1, 1, read_data<from_yaml>},
    {"toJSON", 1, 1, write_json<false, true>},
    {"toJSONPretty", 1, 1, write_json<true, true>},
    {"toUnescapedJSON", 1, 1, write_json<false, false>},
    {"toUnescapedJSONPretty", 1, 1, write_json<true, false>},
    {"toYAML", 1, 1, [](const Call& call) -> Value { return to_yaml(call[0]); }},
    {"toTOML", 1, 1, [](const Call& call) -> Value { return to_toml(call[0]); }},
    {"sprig_b64enc", 1, 1, encode_base64<Base64Alphabet::standard>},
    {"sprig_b64dec", 1, 1, decode_base64<Base64Alphabet::standard>},
    {"sprig_sha1sum", 1, 1, hex_hash<HashAlgorithm::sha1>},
    {"sprig_sha256sum", 1, 1, hex_hash<HashAlgorithm::sha256>},
    {"sprig_sha512sum", 1, 1, hex_hash<HashAlgorithm::sha512>},
    {"sprig_fromJson", 1, 1, read_data<from_json>},
    {"sprig_toJson", 1, 1, write_json<false, true>},
    {"sprig_toPrettyJson", 1, 1, write_json<true, true>},
    {"sprig_toRawJson", 1, 1, write_json<false, false>},
};

}  // namespace

Functions encoding_functions() { return encoding_helpers; }

}  // namespace templates
