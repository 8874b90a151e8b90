// tables.cpp - a server with a tool for each table of an SQLite database.
#include <cmath>
#include <cstdio>
#include <set>
#include <sqlite3.h>
#include <tenon/tenon.hpp>

namespace {

using connection = std::shared_ptr<sqlite3>;

connection open_database(const char *path) {
    sqlite3 *raw = nullptr;
    int code = sqlite3_open_v2(path, &raw, SQLITE_OPEN_READONLY, nullptr);
    connection database(raw, sqlite3_close);
    if (code != SQLITE_OK)
        throw std::runtime_error("cannot open " + std::string(path) + ": " + sqlite3_errmsg(raw));
    sqlite3_busy_timeout(raw, 5000);
    return database;
}

class statement {
  public:
    statement(const connection &database, const std::string &sql) : database_(database.get()) {
        check(sqlite3_prepare_v2(database_, sql.c_str(), -1, &raw_, nullptr));
    }
    statement(const statement &) = delete;
    ~statement() {
        sqlite3_finalize(raw_);
    }

    // Each fills the next ? of the statement.
    void bind(int64_t value) {
        check(sqlite3_bind_int64(raw_, ++bound_, value));
    }
    void bind(double value) {
        check(sqlite3_bind_double(raw_, ++bound_, value));
    }
    void bind(std::string_view text) {
        check(sqlite3_bind_text64(raw_, ++bound_, text.data(), text.size(), SQLITE_TRANSIENT,
                                  SQLITE_UTF8));
    }

    bool step() {
        return check(sqlite3_step(raw_)) == SQLITE_ROW;
    }

    std::string text(int column) {
        const unsigned char *bytes = sqlite3_column_text(raw_, column);
        return bytes ? std::string(bytes, bytes + sqlite3_column_bytes(raw_, column)) : "";
    }

    // A blob becomes base64, and an infinity, which JSON lacks, becomes text.
    void write_json(tenon_call *call, tenon_buffer *out, int column) {
        int type = sqlite3_column_type(raw_, column);
        if (type == SQLITE_NULL) {
            tenon_buffer_puts(out, "null");
        } else if (type == SQLITE_INTEGER) {
            tenon_buffer_integer(out, sqlite3_column_int64(raw_, column));
        } else if (type == SQLITE_FLOAT && std::isfinite(sqlite3_column_double(raw_, column))) {
            tenon_buffer_number(out, sqlite3_column_double(raw_, column));
        } else {
            const void *bytes = type == SQLITE_BLOB ? sqlite3_column_blob(raw_, column)
                                                    : sqlite3_column_text(raw_, column);
            tenon_string value = {static_cast<const char *>(bytes),
                                  static_cast<size_t>(sqlite3_column_bytes(raw_, column))};
            tenon_json_write_string(out, type == SQLITE_BLOB ? tenon_base64(call, value) : value);
        }
    }

  private:
    int check(int code) {
        if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
            throw std::runtime_error(sqlite3_errmsg(database_));
        return code;
    }

    sqlite3 *database_;
    sqlite3_stmt *raw_ = nullptr;
    int bound_ = 0;
};

// SQL cannot bind a name. Between double quotes, with its own doubled, any name is only a name.
std::string quoted(const std::string &name) {
    std::string text = "\"";
    for (char byte : name)
        text.append(byte == '"' ? 2 : 1, byte);
    return text + '"';
}

struct column {
    std::string name;
    tenon_kind kind;

    // Without the table, SQLite reads the name of a column that is gone as a string.
    std::string sql() const {
        return "t." + quoted(name);
    }

    bool can_be_parameter() const {
        return !name.empty() && tenon_utf8_prefix({name.data(), name.size()}) == name.size();
    }
};

struct table {
    std::string name;
    std::vector<column> columns;
};

// By SQLite's rules of affinity. A column that they leave open may hold text or a number.
tenon_kind kind_of(const std::string &declared) {
    auto has = [&](const char *part) { return declared.find(part) != std::string::npos; };
    return has("INT")                                  ? TENON_KIND_INTEGER
           : has("CHAR") || has("CLOB") || has("TEXT") ? TENON_KIND_STRING
           : has("REAL") || has("FLOA") || has("DOUB") ? TENON_KIND_NUMBER
                                                       : TENON_KIND_UNION;
}

std::vector<table> read_tables(const connection &database) {
    std::vector<table> tables;
    statement names(database, "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') "
                              "AND substr(name, 1, 7) <> 'sqlite_' ORDER BY name");
    while (names.step()) {
        table found = {names.text(0), {}};
        statement columns(database,
                          "SELECT name, upper(type) FROM pragma_table_xinfo(?) WHERE hidden <> 1");
        columns.bind(found.name);
        try {
            while (columns.step())
                found.columns.push_back({columns.text(0), kind_of(columns.text(1))});
            tables.push_back(found);
        } catch (const std::runtime_error &why) { // such as a view of a table that is gone
            fprintf(stderr, "tables: leaving out %s: %s\n", found.name.c_str(), why.what());
        }
    }
    return tables;
}

void bind_filter(statement &rows, const tenon::args &args, const column &filtered) {
    std::string path = "where." + filtered.name;
    if (filtered.kind == TENON_KIND_INTEGER) {
        rows.bind(args.get<int64_t>(path));
    } else if (filtered.kind == TENON_KIND_NUMBER) {
        rows.bind(args.get<double>(path));
    } else if (filtered.kind == TENON_KIND_STRING) {
        rows.bind(args.get<std::string_view>(path));
    } else {
        tenon::args value = args.at(path);
        if (value.has("text"))
            rows.bind(value.get<std::string_view>("text"));
        else if (value.has("integer"))
            rows.bind(value.get<int64_t>("integer"));
        else
            rows.bind(value.get<double>("number"));
    }
}

tenon_result write_rows(const tenon::args &args, const table &source, statement &rows) {
    tenon_call *call = args.call();
    tenon_buffer *out = tenon_call_buffer(call);
    tenon_buffer_puts(out, "{\"rows\":[");
    bool more = rows.step();
    for (int64_t row = 0; more && row < args.get<int64_t>("limit"); row++, more = rows.step()) {
        size_t start = out->size;
        tenon_buffer_puts(out, row ? ",{" : "{");
        for (size_t i = 0; i < source.columns.size(); i++) {
            tenon_buffer_puts(out, i ? "," : "");
            tenon_json_write_string(out, tenon_string_of(source.columns[i].name.c_str()));
            tenon_buffer_putc(out, ':');
            rows.write_json(call, out, static_cast<int>(i));
        }
        tenon_buffer_putc(out, '}');
        if (out->size > tenon_max_result(call)) {
            if (row == 0)
                throw tenon::refusal("the first row is too large to show; pass it with offset.");
            out->size = start;
            break;
        }
    }
    tenon_buffer_puts(out, more ? "],\"more\":true}" : "],\"more\":false}");
    return tenon_text_of(call, tenon_buffer_string(out));
}

tenon_result query(const connection &database, const table &source, const tenon::args &args) {
    std::string selected, conditions, order;
    std::vector<column> filters;
    for (const column &each : source.columns) {
        selected += (selected.empty() ? "" : ", ") + each.sql();
        if (!each.can_be_parameter())
            continue;
        if (args.has("where." + each.name)) {
            conditions += (filters.empty() ? " WHERE " : " AND ") + each.sql() + " = ?";
            filters.push_back(each);
        }
        if (args.find<std::string>("order_by") == each.name)
            order = " ORDER BY " + each.sql() + (args.get<bool>("descending") ? " DESC" : "");
    }

    // So that a slow query ends with its call. Each call sets its own before it runs any SQL.
    sqlite3_progress_handler(
        database.get(), 10000,
        [](void *call) -> int { return tenon_should_stop(static_cast<tenon_call *>(call)); },
        args.call());
    statement rows(database, "SELECT " + selected + " FROM " + quoted(source.name) + " AS t" +
                                 conditions + order + " LIMIT ? OFFSET ?");
    for (const column &each : filters)
        bind_filter(rows, args, each);
    rows.bind(args.get<int64_t>("limit") + 1);
    rows.bind(args.get<int64_t>("offset"));
    return write_rows(args, source, rows);
}

// A tool's name has only ASCII letters, digits and a few signs, so two tables may want the same.
std::string tool_name(const table &source, std::set<std::string> &taken) {
    std::string stem = "query_";
    for (char byte : source.name.substr(0, 30))
        stem += tenon_ascii_is_letter(byte) || tenon_ascii_is_digit(byte) ? byte : '_';
    std::string name = stem;
    for (int copy = 2; !taken.insert(name).second; copy++)
        name = stem + "_" + std::to_string(copy);
    return name;
}

tenon::tool make_tool(const connection &database, const table &source, const std::string &name) {
    tenon::tool tool(name, TENON_READS,
                     "Returns rows of the table " + quoted(source.name) +
                         " as JSON, with blobs in base64, and says whether there are more.");
    std::optional<tenon::parameter> where, order_by;
    for (const column &each : source.columns) {
        if (!each.can_be_parameter())
            continue;
        if (!where) {
            where = tool.optional("where", TENON_KIND_STRUCT, "Values that the rows must have");
            order_by = tool.optional("order_by", TENON_KIND_ENUM, "The column to sort by");
        }
        order_by->value(each.name);
        auto filter = where->optional(each.name, each.kind, "The column's exact value");
        if (each.kind == TENON_KIND_UNION) {
            filter.variant("text", TENON_KIND_STRING, "Text");
            filter.variant("integer", TENON_KIND_INTEGER, "A whole number");
            filter.variant("number", TENON_KIND_NUMBER, "Any other number");
        }
    }
    tool.defaulted("descending", TENON_KIND_BOOLEAN, false, "Whether order_by puts largest first");
    tool.defaulted("limit", TENON_KIND_INTEGER, 20, "The most rows to return").range(1, 1000);
    tool.defaulted("offset", TENON_KIND_INTEGER, 0, "How many rows to skip").range(0, INFINITY);
    tool.handler([=](const tenon::args &args) { return query(database, source, args); });
    return tool;
}

} // namespace

int main(int argc, char **argv) {
    tenon::toolset tables("sqlite", "The tables of an SQLite database");
    tables.settings.serial = true; // they share a connection
    tables.settings.strict = true; // a filter on a column that does not exist is no filter at all
    tables.option(TENON_REQUIRED, "database", "FILE", "The SQLite file to read");
    tables.on_open([](tenon::setup &setup) {
        connection database = open_database(setup.option("database"));
        std::set<std::string> taken;
        for (const table &source : read_tables(database))
            setup.add(make_tool(database, source, tool_name(source, taken)));
    });
    return tenon::serve("tables", "1.0", {tables}, argc, argv);
}
