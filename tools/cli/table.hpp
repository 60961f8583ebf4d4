// A table as a spreadsheet saves it, with any line ends.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace frusta::tools {

struct TableRow {
    std::size_t line = 0;
    std::vector<std::string> cells; ///< Without quotes, spaces around them, or empty ones at the end.
};

/// Rows with nothing in them are left out.
std::vector<TableRow> split_table(std::string_view text, char separator);

/// A text file's contents without its byte order mark, in UTF-8 where that says UTF-16.
std::string read_text_file(const std::string& path);

} // namespace frusta::tools
