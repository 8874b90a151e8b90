/* office.c - choosing the reader, and writing sheets as they come. */
#include "office.h"

#include "markup.h"
#include "sheets.h"

enum {
    SEND_SIZE = 16 << 10,
    MEASURED_ROWS = 100, /* the widest of a sheet's first rows gives its table's width */
    MAX_PADDED = 256,    /* a stray cell far to the right must not widen every row */
};

struct writer {
    struct unzip *zip;
    tenon_file output;
    tenon_buffer text;
    tenon_buffer waiting; /* the first rows, each with no end but a NUL */
    size_t cells[MEASURED_ROWS], rows, width, sheets;
};

static bool send_text(struct writer *writer) {
    if (writer->text.failed || writer->waiting.failed)
        unzip_no_memory(writer->zip);
    int error = writer->zip->failed ? 0
                                    : tenon_file_write(writer->output, TENON_AT_POSITION,
                                                       tenon_buffer_string(&writer->text));
    writer->text.size = 0;
    return error ? unzip_fail(writer->zip, "%s", strerror(error)) : !writer->zip->failed;
}

static size_t padded_width(const struct writer *writer) {
    return writer->width <= MAX_PADDED ? writer->width : 0;
}

static void put_waiting_rows(struct writer *writer) {
    const char *row = writer->waiting.data;
    for (size_t i = 0; i < writer->rows && writer->waiting.size && !writer->waiting.failed; i++) {
        tenon_buffer_puts(&writer->text, i ? "" : "\n");
        tenon_buffer_puts(&writer->text, row);
        document_end_row(&writer->text, writer->cells[i], i ? padded_width(writer) : writer->width);
        if (!i)
            document_put_rule(&writer->text, writer->width);
        row += strlen(row) + 1;
    }
    writer->waiting.size = 0;
}

static bool put_sheet(void *context, const char *name, bool is_hidden) {
    struct writer *writer = context;
    put_waiting_rows(writer);
    writer->rows = writer->width = 0;
    tenon_buffer_printf(&writer->text, "%s## %s%s\n", writer->sheets++ ? "\n" : "", name,
                        is_hidden ? " (hidden)" : "");
    return true;
}

static bool put_row(void *context, uint32_t number, const workbook_cell *cells, size_t count) {
    (void)number;
    struct writer *writer = context;
    bool waits = writer->rows < MEASURED_ROWS;
    for (size_t i = 0; i < count; i++)
        document_put_cell(waits ? &writer->waiting : &writer->text, cells[i].text);
    if (waits) {
        tenon_buffer_putc(&writer->waiting, '\0');
        writer->cells[writer->rows++] = count;
        writer->width = count > writer->width ? count : writer->width;
        if (writer->rows == MEASURED_ROWS)
            put_waiting_rows(writer);
    } else {
        document_end_row(&writer->text, count, padded_width(writer));
    }
    return writer->text.size < SEND_SIZE || send_text(writer);
}

static void put_main_part(struct writer *writer, const struct part *part) {
    tenon_buffer *text = &writer->text;
    if (xml_is(part->root, "workbook")) {
        document_visit_sheets(part, &(workbook_visitor){put_sheet, put_row, writer});
        put_waiting_rows(writer);
        return;
    }
    if (xml_is(part->root, "document"))
        document_put_word(text, part);
    else if (xml_is(part->root, "presentation"))
        document_put_slides(text, part);
    else
        unzip_fail(writer->zip,
                   "it is an Office file of a kind that is not read. Save it as a PDF");
    document_begin_block(text);
    text->size -= text->size > 0;
}

bool document_convert_office(const char *argument, tenon_file input, tenon_file output,
                             tenon_error *error) {
    (void)argument;
    struct package package;
    struct part part;
    struct writer writer = {.zip = &package.zip, .output = output};
    if (document_package_open(&package, input, &part)) {
        put_main_part(&writer, &part);
        send_text(&writer);
    }
    tenon_buffer_free(&writer.text);
    tenon_buffer_free(&writer.waiting);
    return document_package_close(&package, error);
}
