#include "cli/screens/file_screens.hpp"

#include "cli/screens/format.hpp"

namespace cli {
namespace {

std::vector<Row> file_rows(const std::vector<FileView>& files, Sizes sizes) {
  std::vector<Row> rows{{"Mode", "Size", "Modified Time", "Content Type", "Name"}};
  for (const FileView& file : files) {
    rows.push_back({file.mode,
                    sizes == Sizes::exact ? std::to_string(file.size) : format_bytes(file.size),
                    format_time(file.modified_at), file.content_type,
                    file.name + (file.is_folder ? "/" : "")});
  }
  return rows;
}

}  // namespace

std::string folder_screen(const std::vector<FileView>& files, Sizes sizes) {
  std::vector<Row> rows = file_rows(files, sizes);
  drop_column(rows, "Content Type");
  return format_table(rows);
}

std::string file_screen(const FileView& file, Sizes sizes) {
  return format_table(file_rows({file}, sizes));
}

}  // namespace cli
