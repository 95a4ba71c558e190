#include <crypt.h>
#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <unistd.h>

#include <memory>

#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/support/digest.hpp"
#include "jobspec/support/encoding.hpp"

namespace hcl {
namespace {

using jobspec::HashAlgorithm;
using jobspec::libcrypto;

constexpr std::size_t uuid_size = 16;
constexpr std::size_t cost_of_library_call = 2048;

template <HashAlgorithm algorithm>
Value call_hash(const Call& call) {
  call.budget().spend(cost_of_library_call);
  return Value::string(jobspec::hex_digest(algorithm, call.string(0)));
}

Value uuid_value(std::string bytes, unsigned version) {
  bytes[6] = static_cast<char>((static_cast<unsigned char>(bytes[6]) & 0x0FU) | (version << 4U));
  bytes[8] = static_cast<char>((static_cast<unsigned char>(bytes[8]) & 0x3FU) | 0x80U);
  std::string text = jobspec::hex_encode(bytes.substr(0, uuid_size));
  for (const std::size_t dash : {8U, 13U, 18U, 23U}) text.insert(dash, "-");
  return Value::string(std::move(text));
}

Value call_uuidv4(const Call& call) {
  call.budget().spend(cost_of_library_call);
  std::string bytes(uuid_size, '\0');
  if (getentropy(bytes.data(), bytes.size()) != 0) throw ValueError("there are no random bytes");
  return uuid_value(std::move(bytes), 4);
}

// The four that RFC 4122 names, or any UUID.
std::string uuid_namespace(const std::string& name) {
  if (name == "dns") return "6ba7b810-9dad-11d1-80b4-00c04fd430c8";
  if (name == "url") return "6ba7b811-9dad-11d1-80b4-00c04fd430c8";
  if (name == "oid") return "6ba7b812-9dad-11d1-80b4-00c04fd430c8";
  if (name == "x500") return "6ba7b814-9dad-11d1-80b4-00c04fd430c8";
  constexpr std::string_view urn_prefix = "urn:uuid:";
  return name.starts_with(urn_prefix) ? name.substr(urn_prefix.size()) : name;
}

Value call_uuidv5(const Call& call) {
  call.budget().spend(cost_of_library_call);
  std::string digits = uuid_namespace(call.string(0));
  std::erase(digits, '-');
  const std::optional<std::string> space = jobspec::hex_decode(digits);
  if (!space || space->size() != uuid_size) {
    throw ArgumentError(0, "the namespace must be dns, url, oid, x500 or a UUID");
  }
  return uuid_value(jobspec::digest(HashAlgorithm::sha1, *space + call.string(1)), 5);
}

Value call_bcrypt(const Call& call) {
  constexpr long long least_cost = 4;
  constexpr long long usual_cost = 10;
  constexpr long long most_cost = 13;
  constexpr std::size_t longest_password = 72;
  constexpr std::size_t cost_of_round = 24576;
  const std::string password = call.string(0);
  if (password.size() > longest_password || password.find('\0') != std::string::npos) {
    throw ArgumentError(0, "a password has at most 72 bytes, and none of them is zero");
  }
  const long long asked = call.size() > 1 ? call.integer(1) : usual_cost;
  if (asked > most_cost) throw ArgumentError(1, fmt::format("the limit is {}", most_cost));
  const auto exponent = static_cast<unsigned long>(asked < least_cost ? usual_cost : asked);
  call.budget().spend(cost_of_round << exponent);

  static const jobspec::LazyLibrary library("libcrypt.so.1", "libcrypt1");
  const auto state = std::make_unique<crypt_data>();
  const char* salt = library.find<decltype(crypt_gensalt_rn)>("crypt_gensalt_rn")(
      "$2a$", exponent, nullptr, 0, state->setting, sizeof(state->setting));
  if (salt == nullptr) throw ValueError("libcrypt cannot make a salt");
  const char* hash = library.find<decltype(crypt_rn)>("crypt_rn")(password.c_str(), salt,
                                                                  state.get(), sizeof(crypt_data));
  if (hash == nullptr) throw ValueError("libcrypt cannot make the hash");
  return Value::string(hash);
}

template <class Object, class Result = void>
std::unique_ptr<Object, Result (*)(Object*)> owned(Object* object, const char* release) {
  return {object, libcrypto().find<Result(Object*)>(release)};
}

auto read_private_key(const std::string& pem) {
  auto* const open = libcrypto().find<decltype(BIO_new_mem_buf)>("BIO_new_mem_buf");
  auto* const read = libcrypto().find<decltype(PEM_read_bio_PrivateKey)>("PEM_read_bio_PrivateKey");
  const auto input = owned<BIO, int>(open(pem.data(), static_cast<int>(pem.size())), "BIO_free");
  // Without this the library would ask for a passphrase on the terminal.
  pem_password_cb* const no_passphrase = [](char*, int, int, void*) { return -1; };
  return owned(read(input.get(), nullptr, no_passphrase, nullptr), "EVP_PKEY_free");
}

Value call_rsadecrypt(const Call& call) {
  call.budget().spend(max_work / 128);
  const std::optional<std::string> secret = jobspec::base64_decode(call.string(0));
  if (!secret) throw ArgumentError(0, "this is not base64");
  const auto key = read_private_key(call.string(1));
  if (!key) throw ArgumentError(1, "this is not a PEM private key without a passphrase");

  auto* const create = libcrypto().find<decltype(EVP_PKEY_CTX_new)>("EVP_PKEY_CTX_new");
  auto* const start = libcrypto().find<decltype(EVP_PKEY_decrypt_init)>("EVP_PKEY_decrypt_init");
  auto* const decrypt = libcrypto().find<decltype(EVP_PKEY_decrypt)>("EVP_PKEY_decrypt");
  const auto context = owned(create(key.get(), nullptr), "EVP_PKEY_CTX_free");
  std::string plain(secret->size(), '\0');
  std::size_t size = plain.size();
  if (!context || start(context.get()) != 1 ||
      decrypt(context.get(), reinterpret_cast<unsigned char*>(plain.data()), &size,
              reinterpret_cast<const unsigned char*>(secret->data()), secret->size()) != 1) {
    throw ValueError("this key does not decrypt this text");
  }
  return text_value(plain.substr(0, size));
}

}  // namespace

std::span<const Function> crypto_functions() {
  static constexpr Function functions[] = {
      {"bcrypt", 1, 2, call_bcrypt},
      {"md5", 1, 1, call_hash<HashAlgorithm::md5>},
      {"rsadecrypt", 2, 2, call_rsadecrypt},
      {"sha1", 1, 1, call_hash<HashAlgorithm::sha1>},
      {"sha256", 1, 1, call_hash<HashAlgorithm::sha256>},
      {"sha512", 1, 1, call_hash<HashAlgorithm::sha512>},
      {"uuidv4", 0, 0, call_uuidv4},
      {"uuidv5", 2, 2, call_uuidv5},
  };
  return functions;
}

}  // namespace hcl
