#include "codec/archive.hpp"

#include <utf8proc.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace codec {
namespace {

using nlohmann::json;

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    if (length < 1) return false;
    text.remove_prefix(length);
  }
  return true;
}

}  // namespace

void Archive::transfer(std::string& text) {
  if (is_writing_) {
    *node_ = is_utf8(text) ? json(text) : json(std::vector<std::uint8_t>(text.begin(), text.end()));
  } else if (node_->is_array()) {
    const auto bytes = node_->get<std::vector<std::uint8_t>>();
    text.assign(bytes.begin(), bytes.end());
  } else {
    text = std::move(node_->get_ref<std::string&>());
  }
}

void Archive::transfer(bool& flag) {
  if (is_writing_) {
    *node_ = flag;
  } else {
    node_->get_to(flag);
  }
}

void Archive::transfer(std::int64_t& number) {
  if (is_writing_) {
    *node_ = number;
  } else {
    node_->get_to(number);
  }
}

std::optional<Archive> Archive::member(std::string_view key) {
  if (is_writing_) return Archive((*node_)[key], true);
  const auto found = node_->find(key);
  if (found == node_->end()) return std::nullopt;
  return Archive(*found, false);
}

void Archive::make_object() {
  if (is_writing_) *node_ = json::object();
}

std::vector<std::string> Archive::keys() const {
  std::vector<std::string> names;
  for (const auto& entry : node_->get_ref<const json::object_t&>()) names.push_back(entry.first);
  return names;
}

std::size_t Archive::list(std::size_t size) {
  if (is_writing_) *node_ = json::array_t(size);
  return node_->get_ref<const json::array_t&>().size();
}

Archive Archive::item(std::size_t index) { return {(*node_)[index], is_writing_}; }

std::size_t Archive::choose(std::span<const std::string_view> names, std::size_t index) {
  if (is_writing_) {
    *node_ = names[index];
    return index;
  }
  const auto found = std::ranges::find(names, node_->get_ref<const std::string&>());
  if (found == names.end()) refuse_unknown();
  return found - names.begin();
}

void Archive::refuse_unknown() {
  throw std::runtime_error("a record is from a newer release of runner");
}

std::string write_with(const std::function<void(Archive&)>& transfer) {
  json root;
  Archive archive(root, true);
  transfer(archive);
  return root.dump(-1, ' ', false, json::error_handler_t::replace);
}

void read_with(std::string_view text, const std::function<void(Archive&)>& transfer) {
  try {
    json root = json::parse(text);
    Archive archive(root, false);
    transfer(archive);
  } catch (const json::exception&) {
    // The library's message may quote the text, and that may hold a secret.
    throw std::runtime_error("a record is damaged");
  }
}

}  // namespace codec
