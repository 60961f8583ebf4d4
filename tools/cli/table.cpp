#include "tools/cli/table.hpp"

#include "tools/gltf/files.hpp"
#include "tools/model/error.hpp"
#include "tools/model/text.hpp"

#include <cstring>
#include <utility>

namespace frusta::tools {

std::vector<TableRow> split_table(std::string_view text, char separator) {
    std::vector<TableRow> rows;
    std::size_t line = 1;
    TableRow row = {line, {}};
    std::string cell;
    bool quoted = false;
    for (std::size_t i = 0; i <= text.size(); ++i) {
        const bool is_end = i == text.size();
        if (text.substr(i).starts_with("\r\n")) continue;
        const char c = is_end || text[i] == '\r' ? '\n' : text[i];
        if (c == '\n') ++line;
        if (quoted && text.substr(i).starts_with("\"\"")) {
            cell += text[i++];
        } else if (c == '"' && (quoted || trimmed(cell).empty())) {
            quoted = !quoted;
        } else if ((quoted && !is_end) || (c != separator && c != '\n')) {
            cell += c;
        } else {
            row.cells.emplace_back(trimmed(std::exchange(cell, {})));
            if (c != '\n') continue;
            while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
            if (!row.cells.empty()) rows.push_back(std::move(row));
            row = {line, {}};
        }
    }
    return rows;
}

std::string read_text_file(const std::string& path) {
    constexpr std::size_t most_bytes = std::size_t{256} << 20;
    const gltf::Blob file{std::filesystem::path(path)};
    std::string_view text = gltf::as_text(file.bytes());
    if (text.size() > most_bytes) fail("the file is larger than the limit, {} MiB", most_bytes >> 20);
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (!text.starts_with("\xFF\xFE")) return std::string(text);
    std::u16string units(text.size() / 2 - 1, 0);
    std::memcpy(units.data(), text.data() + 2, 2 * units.size());
    return std::filesystem::path(units).string();
}

} // namespace frusta::tools
