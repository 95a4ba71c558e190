#include "artifacts/install.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "artifacts/folder.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace artifacts {
namespace {

os::FileInfo own_info(const std::string& path) {
  return os::file_info(path, os::Links::keep).value_or(os::FileInfo{});
}

template <class Visit>
void walk(const std::string& path, const Visit& visit) {
  const os::FileInfo info = own_info(path);
  visit(path, info);
  if (!info.is_folder()) return;
  for (const std::string& name : os::list_folder(path)) walk(os::join_path(path, name), visit);
}

// The subfolder may hold wildcards, so that "//*" names an archive's one top folder.
std::string find_subfolder(std::string path, const std::string& subfolder) {
  for (const std::string& pattern : steps_within(subfolder)) {
    jobspec::Strings names =
        own_info(path).is_folder() ? os::list_folder(path) : jobspec::Strings{};
    std::erase_if(names, [&](const std::string& name) {
      return name != pattern && fnmatch(pattern.c_str(), name.c_str(), 0) != 0;
    });
    if (names.size() != 1) {
      throw Permanent(fmt::format("it has {} \"{}\"", names.empty() ? "no" : "more than one",
                                  jobspec::printable(subfolder)));
    }
    path = os::join_path(path, names.front());
  }
  return path;
}

std::string only_file(const std::string& tree) {
  jobspec::Strings files;
  walk(tree, [&](const std::string& path, const os::FileInfo& info) {
    if (info.is_regular()) files.push_back(path);
  });
  if (files.size() == 1) return files.front();
  throw Permanent(fmt::format("mode = \"file\" needs one file, but there are {}", files.size()));
}

void check_links_stay_in(const std::string& tree) {
  walk(tree, [&](const std::string& path, const os::FileInfo& info) {
    if (!S_ISLNK(info.mode)) return;
    std::array<char, PATH_MAX + 1> target{};
    if (readlink(path.c_str(), target.data(), PATH_MAX) > 0 &&
        os::is_inside(tree, os::join_path(os::parent_path(path), target.data()))) {
      return;
    }
    throw Permanent(fmt::format("the link \"{}\" leads outside the destination",
                                jobspec::printable(path.substr(tree.size() + 1))));
  });
}

}  // namespace

jobspec::Strings route_to(const std::string& destination, const Context& context) {
  std::string existing = os::absolute_path(destination);
  std::string rest;
  for (; !os::exists(existing); existing = os::parent_path(existing)) {
    rest = os::join_path(os::file_name(existing), rest);
  }
  const std::string real = os::join_path(os::real_path(existing).value_or(existing), rest);
  const std::string root =
      os::join_path(os::real_path(context.alloc_folder).value_or(context.alloc_folder), "");
  if (!real.starts_with(root)) {
    throw Permanent("the destination is outside the allocation's folder");
  }
  return steps_within(real.substr(root.size()));
}

void install(const Source& source, const std::string& tree, const std::string& destination,
             const Context& context) {
  std::string chosen = find_subfolder(tree, source.subfolder);
  if (source.mode == Mode::file) chosen = only_file(chosen);
  const bool is_folder = own_info(chosen).is_folder();
  if (!is_folder && !own_info(chosen).is_regular()) throw Permanent("its subfolder is a link");
  check_links_stay_in(chosen);

  jobspec::Strings route = route_to(destination, context);
  const Folder alloc(context.alloc_folder);
  if (is_folder) return alloc.descend(route).move_contents_in(chosen);
  if (source.mode != Mode::file) {
    route.push_back(os::file_name(chosen));
  } else if (os::file_info(destination).value_or(os::FileInfo{}).is_folder()) {
    throw Permanent("mode = \"file\" needs a file as its destination, but that is a folder");
  }
  alloc.descend(std::span(route).first(route.size() - 1)).move_in(chosen, route.back());
}

}  // namespace artifacts
