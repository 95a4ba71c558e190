#include "jobspec/read/source.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "jobspec/hcl/limits.hpp"
#include "jobspec/support/file_bytes.hpp"
#include "jobspec/support/unicode.hpp"

namespace jobspec {
namespace {

std::optional<std::string> utf8_of_utf16(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(bytes.size() / 2 * 3, '\0');
  char* input = bytes.data();
  char* output = text.data();
  std::size_t input_left = bytes.size();
  std::size_t output_left = text.size();
  iconv(converter, &input, &input_left, &output, &output_left);
  iconv_close(converter);
  if (input_left > 0) return std::nullopt;
  text.resize(text.size() - output_left);
  return text;
}

std::optional<Diagnostic> find_encoding_fault(const std::shared_ptr<const Source>& source) {
  constexpr const char* hint = "save the file as UTF-8";
  if (source->text.find('\0') != std::string::npos) {
    return Diagnostic{whole_file(source->name),
                      "this file holds zero bytes: it is binary, UTF-32, or UTF-16 with no "
                      "byte-order mark",
                      hint};
  }
  if (const std::optional<std::size_t> offset = find_invalid_utf8(source->text)) {
    return Diagnostic{{source, static_cast<std::uint32_t>(*offset), 1},
                      "this byte is not valid UTF-8, so the file is in another encoding",
                      hint};
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> load_bytes(const std::string& path, Diagnostics& diagnostics) {
  try {
    return read_input(path, hcl::max_file_size);
  } catch (const std::runtime_error& error) {
    diagnostics.push_back(
        {whole_file(source_name(path)), fmt::format("cannot read this file: {}", error.what())});
    return std::nullopt;
  }
}

std::shared_ptr<const Source> decode_source(const std::string& name, std::string bytes,
                                            Diagnostics& diagnostics) {
  if (bytes.size() > hcl::max_file_size) {
    diagnostics.push_back(
        {whole_file(name), fmt::format("this file is larger than the limit of {} MiB",
                                       hcl::max_file_size / hcl::mebibyte)});
    return nullptr;
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    std::optional<std::string> text = utf8_of_utf16(std::move(bytes));
    if (!text) {
      diagnostics.push_back({whole_file(name),
                             "this file starts as UTF-16, but is not valid UTF-16",
                             "save the file as UTF-8"});
      return nullptr;
    }
    bytes = std::move(*text);
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  // Old Macs end their lines with a lone carriage return.
  if (bytes.find('\n') == std::string::npos) std::replace(bytes.begin(), bytes.end(), '\r', '\n');

  auto source = std::make_shared<const Source>(Source{name, std::move(bytes)});
  if (std::optional<Diagnostic> fault = find_encoding_fault(source)) {
    diagnostics.push_back(std::move(*fault));
    return nullptr;
  }
  return source;
}

std::string source_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

Span whole_file(const std::string& name) { return {std::make_shared<const Source>(Source{name})}; }

}  // namespace jobspec
