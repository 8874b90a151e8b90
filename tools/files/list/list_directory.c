/* list_directory.c - the entries of one folder, with or without their sizes. */
#include "lines.h"
#include "omissions.h"
#include "parameters.h"
#include "walk.h"

#include <stdlib.h>

TENON_ENUM(files_order, value(FILES_BY_NAME, "name"), value(FILES_BY_SIZE, "size"));

TENON_STRUCT(files_sizes_args,
    required(path, cstring, "The directory"),
    defaulted(sort_by, enum(files_order), FILES_BY_NAME, "Sort by name, or largest first",
              .key = "sortBy"));

#define NARROWER "To see the rest, use search_files with a narrower pattern, such as a* or *.c."

static const char *tag(bool is_folder) {
    return is_folder ? "[DIR] " : "[FILE] ";
}

static tenon_result files_list(tenon_call *call, const struct files_path_args *args) {
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, TENON_FIND_LISTING));
    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, &target, 0));

    tenon_buffer *text = tenon_call_buffer(call);
    for (size_t cap = tenon_max_result(call); text->size <= cap && files_walk_on(&walk);) {
        if (text->size)
            tenon_buffer_putc(text, '\n');
        tenon_buffer_puts(text, tag(walk.type == TENON_FILE_FOLDER));
        tenon_buffer_name(text, files_walk_relative(&walk));
    }
    TENON_STEP(files_walk_outcome(&walk));
    return files_answer(call, text, NARROWER);
}

TENON_EXTERN_TOOL(files_list, (reads, takes(files_path_args)),
    "Lists the entries of one directory, a line each, marked [DIR] or [FILE]. To see "
    "subdirectories too use directory_tree.",
    .key = "list_directory", .title = "List a directory");

struct row {
    tenon_string name;
    uint64_t size;
    bool is_folder;
};

static int by_name(const void *one, const void *other) {
    const struct row *a = one, *b = other;
    int order = tenon_ascii_compare(a->name.data, b->name.data, SIZE_MAX);
    return order ? order : strcmp(a->name.data, b->name.data);
}

static int by_size(const void *one, const void *other) {
    const struct row *a = one, *b = other;
    return a->size != b->size ? (a->size > b->size ? -1 : 1) : strcmp(a->name.data, b->name.data);
}

static void put_size(tenon_buffer *text, uint64_t bytes, int width) {
    static const char *const units[] = {"KB", "MB", "GB", "TB"};
    if (bytes < 1024) {
        tenon_buffer_printf(text, "%*ju B", width ? width - 2 : 0, (uintmax_t)bytes);
        return;
    }
    size_t index = 0;
    uint64_t unit = 1024;
    for (; index + 1 < TENON_COUNT(units) && bytes / unit >= 1024; index++)
        unit *= 1024;
    /* In integers, because printf rounds a half to even. */
    uintmax_t hundredths = bytes / unit * 100 + (bytes % unit * 100 + unit / 2) / unit;
    tenon_buffer_printf(text, "%*ju.%02ju %s", width ? width - 6 : 0, hundredths / 100,
                        hundredths % 100, units[index]);
}

static void put_row(tenon_buffer *text, const struct row *row) {
    tenon_buffer_puts(text, tag(row->is_folder));
    size_t start = text->size;
    tenon_buffer_name(text, row->name);
    if (text->failed)
        return;
    size_t width = files_utf16_units((tenon_string){text->data + start, text->size - start});
    tenon_buffer_printf(text, "%*s", width < 30 ? 31 - (int)width : 1, "");
    if (!row->is_folder)
        put_size(text, row->size, 10);
    tenon_buffer_putc(text, '\n');
}

static tenon_result files_list_sizes(tenon_call *call, const struct files_sizes_args *args) {
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, TENON_FIND_LISTING));
    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, &target, 0));

    tenon_buffer *table = tenon_call_buffer(call), *text = tenon_call_buffer(call);
    SCOPED(files_omissions_free) struct omissions omissions = {0};
    size_t count = 0, folders = 0;
    uint64_t total = 0;
    for (tenon_file_info info; files_walk_on(&walk); count++) {
        struct row row = {tenon_copy(call, files_walk_relative(&walk)),
                          files_walk_describe(&walk, &info) ? info.size : 0,
                          walk.type == TENON_FILE_FOLDER};
        if (walk.unreadable)
            files_omit(&omissions, OMIT_UNREADABLE, walk.path, true);
        tenon_buffer_append(table, &row, sizeof row);
        folders += row.is_folder;
        total += row.is_folder ? 0 : row.size;
    }
    TENON_STEP(files_walk_outcome(&walk));
    if (table->failed)
        return tenon_no_memory(call);

    struct row *rows = (struct row *)table->data;
    if (count)
        qsort(rows, count, sizeof *rows, args->sort_by == FILES_BY_SIZE ? by_size : by_name);
    for (size_t i = 0; i < count && text->size <= tenon_max_result(call); i++)
        put_row(text, &rows[i]);
    tenon_buffer_printf(
        text, "\nTotal: %zu files, %zu directories\nCombined size: ", count - folders, folders);
    put_size(text, total, 0);
    return files_answer_search(call, text, &omissions, NULL, NARROWER);
}

TENON_EXTERN_TOOL(files_list_sizes, (reads, takes(files_sizes_args)),
    "Lists the entries of one directory with the size of each file, and their totals.",
    .key = "list_directory_with_sizes", .title = "List a directory with sizes");
