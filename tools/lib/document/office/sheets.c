/* sheets.c - a sheet is parsed as a stream, and the shared strings only as far as it needs them.
 * So the first rows of a workbook come at once, however many follow.
 */
#include "sheets.h"

#include "cell.h"

#include <stdlib.h>

/* The text of the t elements in a string, but for its phonetic guides. */
struct string_reader {
    struct xml_stream stream;
    tenon_buffer text;
    bool is_in_text, is_in_guide;
};

struct shared_strings {
    struct string_reader reader;
    tenon_buffer all, ends; /* each ends in NUL; a size_t for each, just past that */
};

struct sheet {
    struct string_reader reader; /* of the present cell */
    const workbook_visitor *visitor;
    struct shared_strings *strings;
    tenon_buffer formats; /* an enum cell_format in a byte, for each style */
    bool counts_from_1904, is_over;

    uint32_t row;
    size_t count;         /* of the row's cells */
    workbook_cell *cells; /* until the row ends, their texts are offsets in `texts` */
    size_t *offsets;
    tenon_buffer texts;

    size_t column, style;
    char type; /* the first letter of the t attribute, but 't' for str */
    bool is_in_formula;
    tenon_buffer formula;
};

static bool is_letter(const char *name, char letter) {
    return name[0] == letter && !name[1];
}

static void pass_string_tag(struct string_reader *reader, const char *name, bool opens) {
    if (is_letter(name, 't'))
        reader->is_in_text = opens && !reader->is_in_guide;
    else if (!strcmp(name, "rPh"))
        reader->is_in_guide = opens;
}

static void add_string_text(void *context, const char *text, int size) {
    struct string_reader *reader = context;
    if (reader->is_in_text)
        tenon_buffer_append(&reader->text, text, (size_t)size);
}

static void start_in_strings(void *context, const char *name, const char **attributes) {
    (void)attributes;
    pass_string_tag(context, xml_local_name(name), true);
}

static void end_in_strings(void *context, const char *name) {
    struct shared_strings *strings = context;
    name = xml_local_name(name);
    pass_string_tag(&strings->reader, name, false);
    if (strcmp(name, "si") != 0)
        return;
    document_put_cell_text(&strings->all, tenon_buffer_string(&strings->reader.text));
    tenon_buffer_putc(&strings->all, '\0');
    tenon_buffer_append(&strings->ends, &strings->all.size, sizeof(size_t));
    strings->reader.text.size = 0;
    if (strings->all.failed || strings->ends.failed || strings->reader.text.failed)
        unzip_no_memory(strings->reader.stream.reader.zip);
}

static size_t number_in(const char *digits) {
    size_t number = 0;
    for (; *digits >= '0' && *digits <= '9' && number < UINT32_MAX / 10; digits++)
        number = number * 10 + (size_t)(*digits - '0');
    return number;
}

static void put_shared_string(struct sheet *sheet, size_t index) {
    struct shared_strings *strings = sheet->strings;
    while (index >= strings->ends.size / sizeof(size_t))
        if (!xml_feed(&strings->reader.stream)) {
            unzip_damaged(sheet->reader.stream.reader.zip, "the text of a cell is missing");
            return;
        }
    const size_t *ends = (const size_t *)(const void *)strings->ends.data;
    size_t start = index ? ends[index - 1] : 0;
    if (ends[index] > start)
        tenon_buffer_append(&sheet->texts, strings->all.data + start, ends[index] - start - 1);
}

static void start_cell(struct sheet *sheet, const char **attributes) {
    size_t column = 0;
    sheet->type = 'n';
    sheet->style = sheet->reader.text.size = sheet->formula.size = 0;
    for (; *attributes; attributes += 2) {
        const char *value = attributes[1];
        if (is_letter(*attributes, 's'))
            sheet->style = number_in(value);
        else if (is_letter(*attributes, 't'))
            sheet->type = (char)(value[0] == 's' && value[1] ? 't' : value[0]);
        else if (is_letter(*attributes, 'r'))
            for (; (*value | ' ') >= 'a' && column <= SHEETS_MAX_COLUMNS; value++)
                column = column * 26 + (size_t)((*value | ' ') - 'a' + 1);
    }
    sheet->column = column ? column : sheet->column + 1;
}

static enum workbook_type put_value(struct sheet *sheet) {
    tenon_string stored = tenon_buffer_string(&sheet->reader.text);
    tenon_buffer *out = &sheet->texts;
    if (!stored.size) {
        /* A program that does not calculate leaves only the formula. */
        if (sheet->formula.size && sheet->type != 't')
            tenon_buffer_printf(out, "=%s", tenon_buffer_string(&sheet->formula).data);
        return WORKBOOK_ERROR;
    }
    switch (sheet->type) {
    case 's':
        put_shared_string(sheet, number_in(stored.data + strspn(stored.data, " \t\r\n")));
        return WORKBOOK_TEXT;
    case 'b':
        tenon_buffer_puts(out, xml_is_true(stored.data) ? "TRUE" : "FALSE");
        return WORKBOOK_BOOLEAN;
    case 'n':
        return document_put_cell_number(
            out, stored, sheet->style < sheet->formats.size ? sheet->formats.data[sheet->style] : 0,
            sheet->counts_from_1904);
    default:
        document_put_cell_text(out, stored);
        return sheet->type == 'e' ? WORKBOOK_ERROR
                                  : (sheet->type == 'd' ? WORKBOOK_DATE : WORKBOOK_TEXT);
    }
}

static void end_cell(struct sheet *sheet) {
    size_t start = sheet->texts.size;
    enum workbook_type type = put_value(sheet);
    if (sheet->texts.size == start)
        return;
    if (!sheet->column || sheet->column > SHEETS_MAX_COLUMNS) {
        unzip_damaged(sheet->reader.stream.reader.zip, "a cell lies outside its sheet");
        return;
    }
    while (sheet->count < sheet->column)
        sheet->cells[sheet->count++] = (workbook_cell){WORKBOOK_EMPTY, {"", 0}};
    sheet->cells[sheet->column - 1] = (workbook_cell){type, {NULL, sheet->texts.size - start}};
    sheet->offsets[sheet->column - 1] = start;
    tenon_buffer_putc(&sheet->texts, '\0');
}

static void end_row(struct sheet *sheet) {
    struct unzip *zip = sheet->reader.stream.reader.zip;
    if (sheet->texts.failed || sheet->reader.text.failed || sheet->formula.failed)
        unzip_no_memory(zip);
    if (sheet->count && !sheet->is_over && !zip->failed) {
        for (size_t i = 0; i < sheet->count; i++)
            if (sheet->cells[i].type != WORKBOOK_EMPTY)
                sheet->cells[i].text.data = sheet->texts.data + sheet->offsets[i];
        const workbook_visitor *visitor = sheet->visitor;
        sheet->is_over = !visitor->row(visitor->context, sheet->row, sheet->cells, sheet->count);
    }
    sheet->count = sheet->column = sheet->texts.size = 0;
}

static void pass_cell_tag(struct sheet *sheet, const char *name, bool opens) {
    if (is_letter(name, 'v'))
        sheet->reader.is_in_text = opens;
    else if (is_letter(name, 'f'))
        sheet->is_in_formula = opens;
    else if (opens && !strcmp(name, "is"))
        sheet->reader.text.size = 0; /* some writers give the text as a value too */
    else
        pass_string_tag(&sheet->reader, name, opens);
}

static void start_in_sheet(void *context, const char *name, const char **attributes) {
    struct sheet *sheet = context;
    name = xml_local_name(name);
    if (is_letter(name, 'c')) {
        start_cell(sheet, attributes);
    } else if (*name == 'r' && !strcmp(name, "row")) {
        sheet->row++;
        for (; *attributes; attributes += 2)
            if (is_letter(*attributes, 'r'))
                sheet->row = (uint32_t)number_in(attributes[1]);
    } else {
        pass_cell_tag(sheet, name, true);
    }
}

static void end_in_sheet(void *context, const char *name) {
    name = xml_local_name(name);
    if (is_letter(name, 'c'))
        end_cell(context);
    else if (*name == 'r' && !strcmp(name, "row"))
        end_row(context);
    else
        pass_cell_tag(context, name, false);
}

static void add_sheet_text(void *context, const char *text, int size) {
    struct sheet *sheet = context;
    if (sheet->is_in_formula)
        tenon_buffer_append(&sheet->formula, text, (size_t)size);
    else
        add_string_text(&sheet->reader, text, size);
}

static void load_formats(const struct part *book, tenon_buffer *formats) {
    const xml_node *styles = document_follow(book, document_relationship(book, "styles")).root;
    json_t *codes =
        document_index(book->package, xml_child(styles, "numFmts"), "numFmt", "numFmtId");
    XML_EACH(style, xml_child(styles, "cellXfs")) {
        const char *id = xml_attribute(style, "numFmtId");
        const char *code = xml_attribute(document_look_up(codes, id), "formatCode");
        tenon_buffer_putc(formats,
                          (char)document_cell_format(xml_integer(id, 0, INT16_MAX, 0), code));
    }
}

static void visit_sheet(struct sheet *sheet, const struct part *book, const xml_node *listed) {
    const workbook_visitor *visitor = sheet->visitor;
    const char *state = xml_attribute(listed, "state");
    tenon_buffer *name = &sheet->texts;
    document_put_cell_text(name, tenon_string_of(xml_attribute(listed, "name")));
    sheet->is_over = !visitor->sheet(visitor->context, tenon_buffer_string(name).data,
                                     *state && strcmp(state, "visible") != 0);
    sheet->row = sheet->count = sheet->column = name->size = 0;

    /* A sheet of macros that was dropped keeps its name, and has no part. */
    const char *part = document_target(book, document_reference(book, listed, "id"));
    if (!part)
        return;
    struct xml_stream *stream = &sheet->reader.stream;
    xml_open(stream, &book->package->zip, part, start_in_sheet, end_in_sheet, add_sheet_text);
    while (!sheet->is_over && xml_feed(stream))
        continue;
    xml_close(stream);
}

void document_visit_sheets(const struct part *book, const workbook_visitor *visitor) {
    struct unzip *zip = &book->package->zip;
    struct shared_strings strings = {0};
    const char *part = document_target(book, document_relationship(book, "sharedStrings"));
    if (part && unzip_has(zip, part))
        xml_open(&strings.reader.stream, zip, part, start_in_strings, end_in_strings,
                 add_string_text);

    const xml_node *properties = xml_child(book->root, "workbookPr");
    struct sheet sheet = {.visitor = visitor,
                          .strings = &strings,
                          .counts_from_1904 = xml_is_true(xml_attribute(properties, "date1904")),
                          .cells = malloc(SHEETS_MAX_COLUMNS * sizeof *sheet.cells),
                          .offsets = malloc(SHEETS_MAX_COLUMNS * sizeof *sheet.offsets)};
    load_formats(book, &sheet.formats);
    if (!sheet.cells || !sheet.offsets || sheet.formats.failed)
        unzip_no_memory(zip);
    XML_EACH(listed, xml_child(book->root, "sheets"))
        if (!sheet.is_over && !zip->failed)
            visit_sheet(&sheet, book, listed);

    xml_close(&strings.reader.stream);
    free(sheet.cells);
    free(sheet.offsets);
    tenon_buffer *buffers[] = {&strings.reader.text, &strings.all, &strings.ends, &sheet.formats,
                               &sheet.reader.text,   &sheet.texts, &sheet.formula};
    for (size_t i = 0; i < TENON_COUNT(buffers); i++)
        tenon_buffer_free(buffers[i]);
}
