#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "jobspec/support/lazy_library.hpp"

struct evp_md_ctx_st;

// Hashes. Each throws when libcrypto is not installed.
namespace jobspec {

enum class HashAlgorithm { md5, sha1, sha256, sha512 };

// Reads "md5", "sha1", "sha256" or "sha512".
[[nodiscard]] std::optional<HashAlgorithm> hash_algorithm(std::string_view name);

// Hashes bytes as they arrive.
class Digest {
 public:
  explicit Digest(HashAlgorithm algorithm);

  void update(std::string_view bytes);

  // The raw hash of all the bytes so far. Call it once.
  [[nodiscard]] std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

[[nodiscard]] std::string digest(HashAlgorithm algorithm, std::string_view bytes);

// In lower-case hexadecimal.
[[nodiscard]] std::string hex_digest(HashAlgorithm algorithm, std::string_view bytes);

[[nodiscard]] const LazyLibrary& libcrypto();

}  // namespace jobspec
