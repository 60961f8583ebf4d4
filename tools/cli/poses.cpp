#include "tools/cli/poses.hpp"

#include "tools/cli/table.hpp"
#include "tools/model/error.hpp"
#include "tools/model/extent.hpp"
#include "tools/model/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

namespace frusta::tools {
namespace {

using Columns = std::map<std::string, std::size_t, std::less<>>;

constexpr auto known_columns =
    std::to_array<std::string_view>({"eyex", "eyey", "eyez", "targetx", "targety", "targetz", "upx", "upy", "upz",
                                     "name", "fov", "aspect", "near", "far", "time"});

// "Eye X (m)" and "position_x" are both "eyex".
std::string column_name(std::string_view heading) {
    std::string name = lower_case(heading.substr(0, heading.find_first_of("([")));
    std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0; });
    if (name == "fieldofview") return "fov";
    if (name.empty() || name.back() < 'x') return name == "view" || name == "camera" ? "name" : name;
    const std::string stem = name.substr(0, name.size() - 1);
    if (stem.empty() || stem == "position" || stem == "pos" || stem == "camera")
        return std::string("eye") + name.back();
    return stem == "lookat" ? std::string("target") + name.back() : name;
}

// Absent where the row is not a header.
std::optional<Columns> columns_of(const TableRow& row) {
    Columns columns;
    for (std::size_t i = 0; i < row.cells.size(); ++i) columns.emplace(column_name(row.cells[i]), i);
    return columns.contains("eyex") ? std::optional(columns) : std::nullopt;
}

std::string with_decimal_point(std::string text) {
    std::ranges::replace(text, ',', '.');
    return text;
}

bool is_number(const std::string& cell) {
    return !cell.empty() && cell.find_first_not_of("0123456789.,+-eE") == std::string::npos;
}

// A table without a header has six numbers in a row, perhaps after a name.
std::optional<Columns> columns_without_header(const TableRow& row) {
    const std::size_t first = row.cells.size() - 6;
    if (first > 1 || (first == 1 && is_number(row.cells[0])) ||
        !std::all_of(row.cells.end() - 6, row.cells.end(), is_number))
        return {};
    Columns columns;
    for (std::size_t i = 0; i < 6; ++i) columns.emplace(known_columns[i], first + i);
    if (first == 1) columns["name"] = 0;
    return columns;
}

struct Table {
    Columns columns;
    std::vector<TableRow> rows;
    char separator;
};

// The separator is the one under which a header appears. Any title above that is passed over.
Table find_table(std::string_view text) {
    for (const char separator : {',', ';', '\t'}) {
        std::vector<TableRow> rows = split_table(text, separator);
        for (auto row = rows.begin(); row != rows.end(); ++row) {
            if (const auto columns = columns_of(*row); columns && columns->size() > 1)
                return {*columns, {row + 1, rows.end()}, separator};
        }
        if (const auto columns = rows.empty() ? std::nullopt : columns_without_header(rows.front()))
            return {*columns, std::move(rows), separator};
    }
    fail("it needs a header row with the columns eye x, eye y, eye z, target x, target y and target z");
}

class RowReader {
public:
    RowReader(const Table& table, const TableRow& row) : table_(table), row_(row) {}

    std::string text(std::string_view column) const {
        const auto found = table_.columns.find(column);
        return found != table_.columns.end() && found->second < row_.cells.size() ? row_.cells[found->second] : "";
    }

    std::optional<double> number(const std::string& column) const {
        const std::string cell = text(column);
        if (cell.empty()) return {};
        return within(
            [&] { return "column " + std::to_string(table_.columns.at(column) + 1); },
            [&] {
                const std::size_t comma = cell.find(',');
                if (table_.separator != ';' && comma != std::string::npos && cell.size() == comma + 4 &&
                    cell.find_first_of("123456789") < comma)
                    fail("the comma in '{}' may be for decimals or for thousands; write it with a point, or without",
                         cell);
                if (std::ranges::count(with_decimal_point(cell), '.') > 1)
                    fail("'{:.60}' is not a number; leave out the marks for thousands", cell);
                return column == "aspect" ? to_ratio(with_decimal_point(cell)) : to_number(with_decimal_point(cell));
            });
    }

    std::optional<glm::dvec3> point(const std::string& stem, bool required) const {
        if (!required && (text(stem + 'x') + text(stem + 'y') + text(stem + 'z')).empty()) return {};
        glm::dvec3 point;
        for (int axis = 0; axis < 3; ++axis) {
            const char letter = "xyz"[axis];
            const std::optional<double> value = number(stem + letter);
            if (!value || !std::isfinite(*value)) fail("{} {} is {}", stem, letter, value ? "not finite" : "missing");
            point[axis] = *value;
        }
        return point;
    }

private:
    const Table& table_;
    const TableRow& row_;
};

CameraPose read_pose(const Table& table, const TableRow& row, const CameraOptions& lens) {
    const RowReader cells(table, row);
    CameraPose pose = {row.line, cells.text("name"), lens, cells.number("time")};
    CameraOptions& camera = pose.camera;
    camera.eye = cells.point("eye", true);
    camera.target = cells.point("target", true);
    if (const auto up = cells.point("up", false)) camera.up = up;
    for (const auto& [column, value] :
         {std::pair("fov", &camera.fov), std::pair("aspect", &camera.aspect), std::pair("near", &camera.near_distance),
          std::pair("far", &camera.far_distance)}) {
        if (const std::optional<double> own = cells.number(column)) *value = own;
    }
    if (camera.fov && !(*camera.fov > 0 && *camera.fov < 180)) fail("fov must be between 0 and 180 degrees");
    return pose;
}

} // namespace

PoseTable read_poses(std::string_view text, const CameraOptions& lens) {
    const Table table = find_table(text);
    if (table.rows.empty()) fail("it has no rows below its header");
    std::size_t width = 0;
    std::vector<std::string> ignored;
    for (const auto& [name, position] : table.columns) {
        width = std::max(width, position + 1);
        if (!name.empty() && std::ranges::count(known_columns, name) == 0) ignored.push_back(name);
    }
    std::vector<CameraPose> poses;
    poses.reserve(table.rows.size());
    for (const TableRow& row : table.rows) {
        within([&] { return fmt::format("line {}", row.line); },
               [&] {
                   // Decimal commas between commas would shift every number.
                   if (row.cells.size() > width) fail("it has {} cells for {} columns", row.cells.size(), width);
                   poses.push_back(read_pose(table, row, lens));
               });
    }
    return {std::move(poses), std::move(ignored)};
}

} // namespace frusta::tools
