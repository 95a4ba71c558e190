#include "jobspec/support/digest.hpp"

#include <openssl/evp.h>

#include <array>
#include <stdexcept>

#include "jobspec/support/encoding.hpp"

namespace jobspec {
namespace {

struct NamedHash {
  std::string_view name;
  const char* method;
};

// In the order of HashAlgorithm.
constexpr std::array<NamedHash, 4> named_hashes{{
    {"md5", "EVP_md5"},
    {"sha1", "EVP_sha1"},
    {"sha256", "EVP_sha256"},
    {"sha512", "EVP_sha512"},
}};

void require_hashed(int result) {
  if (result != 1) throw std::runtime_error("libcrypto cannot compute this hash");
}

}  // namespace

const LazyLibrary& libcrypto() {
  static const LazyLibrary library("libcrypto.so.3", "libssl3");
  return library;
}

std::optional<HashAlgorithm> hash_algorithm(std::string_view name) {
  for (std::size_t index = 0; index < named_hashes.size(); ++index) {
    if (named_hashes[index].name == name) return static_cast<HashAlgorithm>(index);
  }
  return std::nullopt;
}

Digest::Digest(HashAlgorithm algorithm)
    : context_(libcrypto().find<decltype(EVP_MD_CTX_new)>("EVP_MD_CTX_new")(),
               libcrypto().find<decltype(EVP_MD_CTX_free)>("EVP_MD_CTX_free")) {
  if (!context_) throw std::bad_alloc();
  const char* name = named_hashes[static_cast<std::size_t>(algorithm)].method;
  const EVP_MD* method = libcrypto().find<decltype(EVP_sha256)>(name)();
  auto* const start = libcrypto().find<decltype(EVP_DigestInit_ex)>("EVP_DigestInit_ex");
  require_hashed(start(context_.get(), method, nullptr));
}

void Digest::update(std::string_view bytes) {
  static auto* const feed = libcrypto().find<decltype(EVP_DigestUpdate)>("EVP_DigestUpdate");
  require_hashed(feed(context_.get(), bytes.data(), bytes.size()));
}

std::string Digest::finish() {
  static auto* const end = libcrypto().find<decltype(EVP_DigestFinal_ex)>("EVP_DigestFinal_ex");
  std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
  unsigned size = 0;
  require_hashed(end(context_.get(), hash.data(), &size));
  return {hash.begin(), hash.begin() + size};
}

std::string digest(HashAlgorithm algorithm, std::string_view bytes) {
  Digest hash(algorithm);
  hash.update(bytes);
  return hash.finish();
}

std::string hex_digest(HashAlgorithm algorithm, std::string_view bytes) {
  return hex_encode(digest(algorithm, bytes));
}

}  // namespace jobspec
