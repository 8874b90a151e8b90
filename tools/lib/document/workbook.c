/* workbook.c - the child sends records, each a header and its cells. A cell is its type in a byte,
 * and its text with a NUL. A sheet is sent as a row of one cell, its name.
 */
#include "workbook.h"

#include "office/sheets.h"

#include <errno.h>
#include <stdlib.h>

enum { SEND_SIZE = 32 << 10 };

struct header {
    enum { ROW, SHEET, HIDDEN_SHEET } kind;
    uint32_t number, size;
};

bool document_parse_workbook(tenon_file file, const workbook_visitor *visitor, tenon_error *error) {
    struct package package;
    struct part book;
    if (document_package_open(&package, file, &book)) {
        if (xml_is(book.root, "workbook"))
            document_visit_sheets(&book, visitor);
        else
            unzip_fail(&package.zip, "it is not an Excel workbook");
    }
    return document_package_close(&package, error);
}

struct sender {
    tenon_file output;
    tenon_buffer records;
    int fault;
};

static bool flush(struct sender *sender) {
    tenon_string records = tenon_buffer_string(&sender->records);
    if (!sender->fault)
        sender->fault = sender->records.failed
                            ? ENOMEM
                            : tenon_file_write(sender->output, TENON_AT_POSITION, records);
    sender->records.size = 0;
    return !sender->fault;
}

static bool send_record(struct sender *sender, struct header header, const workbook_cell *cells,
                        size_t count) {
    for (size_t i = 0; i < count; i++)
        header.size += (uint32_t)cells[i].text.size + 2;
    tenon_buffer_append(&sender->records, &header, sizeof header);
    for (size_t i = 0; i < count; i++) {
        tenon_buffer_putc(&sender->records, (char)cells[i].type);
        tenon_buffer_append(&sender->records, cells[i].text.data, cells[i].text.size + 1);
    }
    return sender->records.size < SEND_SIZE || flush(sender);
}

static bool send_sheet(void *sender, const char *name, bool is_hidden) {
    return send_record(sender, (struct header){.kind = is_hidden ? HIDDEN_SHEET : SHEET},
                       &(workbook_cell){WORKBOOK_TEXT, tenon_string_of(name)}, 1);
}

static bool send_row(void *sender, uint32_t number, const workbook_cell *cells, size_t count) {
    return send_record(sender, (struct header){.kind = ROW, .number = number}, cells, count);
}

static bool send_workbook(const char *argument, tenon_file input, tenon_file output,
                          tenon_error *error) {
    (void)argument;
    struct sender sender = {.output = output};
    bool sent =
        document_parse_workbook(input, &(workbook_visitor){send_sheet, send_row, &sender}, error) &&
        (flush(&sender) || tenon_error_set(error, "%s", strerror(sender.fault)));
    tenon_buffer_free(&sender.records);
    return sent;
}

TENON_CHILD_FUNCTION(workbook_sender, send_workbook);

struct receiver {
    const workbook_visitor *visitor;
    tenon_buffer records;
    workbook_cell *cells;
};

static bool visit_record(const struct receiver *receiver, struct header header, const char *at) {
    size_t count = 0;
    const char *end = at + header.size;
    for (const char *nul; end - at >= 2 && count < SHEETS_MAX_COLUMNS &&
                          (nul = memchr(at + 1, '\0', (size_t)(end - at - 1)));
         at = nul + 1)
        receiver->cells[count++] = (workbook_cell){*at, {at + 1, (size_t)(nul - at - 1)}};
    const workbook_visitor *visitor = receiver->visitor;
    if (header.kind == ROW)
        return visitor->row(visitor->context, header.number, receiver->cells, count);
    return count && visitor->sheet(visitor->context, receiver->cells->text.data,
                                   header.kind == HIDDEN_SHEET);
}

static bool receive_records(void *context, tenon_string bytes) {
    struct receiver *receiver = context;
    tenon_buffer *records = &receiver->records;
    tenon_buffer_append(records, bytes.data, bytes.size);
    if (records->failed)
        return false;
    size_t at = 0;
    for (struct header header; records->size - at >= sizeof header;
         at += sizeof header + header.size) {
        memcpy(&header, records->data + at, sizeof header);
        if (records->size - at - sizeof header < header.size)
            break;
        if (!visit_record(receiver, header, records->data + at + sizeof header))
            return false;
    }
    records->size -= at;
    if (at)
        memmove(records->data, records->data + at, records->size);
    return true;
}

int document_read_workbook(const tenon_call *call, tenon_file file, const workbook_visitor *visitor,
                           tenon_error *error) {
    struct receiver receiver = {visitor,
                                .cells = malloc(SHEETS_MAX_COLUMNS * sizeof(workbook_cell))};
    tenon_child child = {&workbook_sender, .input = file, .receive = receive_records,
                         .context = &receiver};
    int fault = receiver.cells ? tenon_child_run(call, &child, error) : 0;
    if (!receiver.cells || receiver.records.failed) {
        tenon_error_set(error, "out of memory");
        fault = ENOMEM;
    }
    tenon_buffer_free(&receiver.records);
    free(receiver.cells);
    return fault;
}
