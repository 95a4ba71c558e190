#include <algorithm>

#include "codec/archive.hpp"
#include "jobspec/support/unicode.hpp"

namespace codec {
namespace {

constexpr auto is_plain = [](unsigned char c) {
  return c >= 0x20 && c < 0x80 && c != '"' && c != '\\';
};

class Writer final : public Archive {
 public:
  Writer() { json.reserve(512); }

  void transfer(std::string& text) override {
    const std::size_t start = json.size();
    if (quote(text)) return;
    json.resize(start);
    std::vector<std::uint8_t> bytes(text.begin(), text.end());
    Archive::transfer(bytes);
  }
  void transfer(bool& flag) override { json += flag ? "true" : "false"; }
  void transfer(std::int64_t& number) override { json += std::to_string(number); }

  std::string json;

 private:
  [[nodiscard]] bool is_writing() const override { return true; }

  std::size_t open(Shape shape, std::size_t size) override {
    json += shape == Shape::object ? '{' : '[';
    return size;
  }
  void close(Shape shape) override { json += shape == Shape::object ? '}' : ']'; }

  bool enter_member(std::string_view key) override {
    if (json.back() != '{') json += ',';
    quote(key);
    json += ':';
    return true;
  }
  std::string_view enter_item(std::size_t index) override {
    if (index > 0) json += ',';
    return {};
  }
  void leave() override {}

  std::size_t choose(std::span<const std::string_view> names, std::size_t index) override {
    quote(names[index]);
    return index;
  }

  // False if a byte had to be replaced.
  bool quote(std::string_view text) {
    bool is_exact = true;
    json += '"';
    while (true) {
      const auto plain =
          static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
      json.append(text.substr(0, plain));
      text.remove_prefix(plain);
      if (text.empty()) break;

      const auto byte = static_cast<unsigned char>(text.front());
      const std::size_t length = jobspec::first_character(text).size;
      if (byte >= 0x80 && length == 1) {
        is_exact = false;
        json += "\\ufffd";
      } else if (byte < 0x20) {
        json.append(byte < 0x10 ? "\\u000" : "\\u001").push_back("0123456789abcdef"[byte % 16]);
      } else {
        json.append(length == 1 ? "\\" : "").append(text.substr(0, length));
      }
      text.remove_prefix(length);
    }
    json += '"';
    return is_exact;
  }
};

}  // namespace

std::string write_with(const std::function<void(Archive&)>& transfer) {
  Writer writer;
  transfer(writer);
  return std::move(writer.json);
}

}  // namespace codec
