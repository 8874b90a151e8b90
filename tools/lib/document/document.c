#include "document.h"

#include "media/media.h"
#include "office/office.h"
#include "pdf.h"

#include <errno.h>

#define OPEN_DOCUMENT "application/vnd.oasis.opendocument."
#define COMPOUND_FILE "application/x-ole-storage"

static const struct format {
    const char *type; /* how a media type starts */
    enum document_kind kind;
    const char *copy; /* what to save one as, if it is not read */
} formats[] = {
    {"application/pdf", DOCUMENT_PDF, NULL},
    {"application/vnd.openxmlformats-officedocument.", DOCUMENT_OFFICE, NULL},
    {OPEN_DOCUMENT "text", DOCUMENT_UNREAD, ".docx or PDF"},
    {OPEN_DOCUMENT "spreadsheet", DOCUMENT_UNREAD, ".xlsx or CSV"},
    {OPEN_DOCUMENT "presentation", DOCUMENT_UNREAD, ".pptx or PDF"},
    {COMPOUND_FILE, DOCUMENT_UNREAD, ".docx, .xlsx, .pptx or PDF"},
    {"image/hei", DOCUMENT_UNREAD_IMAGE, "JPEG or PNG"},
};

/* A picture that comes first in an Office file hides the parts that tell its kind. */
static bool starts_as_package(tenon_string head) {
    static const char *const names[] = {"[Content_Types].xml",
                                        "_rels/",
                                        "docProps/",
                                        "customXml/",
                                        "[trash]/",
                                        "word/",
                                        "xl/",
                                        "ppt/"};
    enum { NAME_AT = 30 };
    if (head.size < NAME_AT || memcmp(head.data, "PK\3\4", 4) != 0)
        return false;
    for (size_t i = 0; i < TENON_COUNT(names); i++)
        if (tenon_ascii_starts_with((tenon_string){head.data + NAME_AT, head.size - NAME_AT},
                                    names[i]))
            return true;
    return false;
}

static const struct format *format_of(tenon_string head) {
    static const struct format none, package = {.kind = DOCUMENT_OFFICE};
    /* A search asks about every file, and the first byte rules out most. */
    if (!head.size || !memchr("%P\xd0\0", *head.data, 4))
        return &none;
    if (starts_as_package(head))
        return &package;
    const media_format *media = media_format_of(head);
    for (size_t i = 0; media && i < TENON_COUNT(formats); i++)
        if (tenon_ascii_starts_with(tenon_string_of(media->type), formats[i].type))
            return &formats[i];
    return &none;
}

enum document_kind document_kind_of(tenon_string head) {
    return format_of(head)->kind;
}

static bool is_utf16_of(const char *bytes, const char *name) {
    for (; *name; name++, bytes += 2)
        if (bytes[0] != *name || bytes[1])
            return false;
    return !bytes[0];
}

/* Old Office files, and new ones with a password, are compound files ([MS-CFB] 2.2 and 2.6). The
 * names of their streams tell them apart. NULL if the start of the directory has no such name. */
static const char *explain_compound_file(const struct document_request *request) {
    static const char password[] =
        "it has a password. Open it with that, and save a copy with none";
    static const char workbook[] =
        "it is an old Excel workbook (.xls), which is not read. Save a copy as .xlsx or CSV";
    static const char *const streams[][2] = {
        {"EncryptedPackage", password},
        {"EncryptionInfo", password},
        {"\6DataSpaces", password},
        {"WordDocument",
         "it is an old Word document (.doc), which is not read. Save a copy as .docx or PDF"},
        {"PowerPoint Document",
         "it is an old PowerPoint file (.ppt), which is not read. Save a copy as .pptx or PDF"},
        {"Workbook", workbook},
        {"Book", workbook},
    };
    enum { SHIFT_AT = 30, SECTOR_AT = 48, ENTRY_SIZE = 128, LOOKED_AT = 64 * ENTRY_SIZE };
    const uint8_t *head = (const uint8_t *)request->head.data;
    if (request->head.size < SECTOR_AT + 4)
        return NULL;
    int64_t sector = 0;
    for (int i = 3; i >= 0; i--)
        sector = sector << 8 | head[SECTOR_AT + i];
    tenon_buffer entries = {0}; /* what cannot be read only makes the refusal less exact */
    tenon_file_read(request->file, (sector + 1) << (head[SHIFT_AT] & 15), LOOKED_AT, &entries);
    const char *found = NULL;
    for (size_t i = 0; !found && i < TENON_COUNT(streams); i++)
        for (size_t at = 0; at + ENTRY_SIZE <= entries.size; at += ENTRY_SIZE)
            if (is_utf16_of(entries.data + at, streams[i][0]))
                found = streams[i][1];
    tenon_buffer_free(&entries);
    return found;
}

static int refuse(const struct document_request *request, const struct format *format,
                  tenon_error *error) {
    const char *exact = strcmp(format->type, COMPOUND_FILE) ? NULL : explain_compound_file(request);
    if (exact)
        tenon_error_set(error, "%s", exact);
    else
        tenon_error_set(error, "it is %s, which is not read. Save a copy as %s",
                        media_format_of(request->head)->name, format->copy);
    return EINVAL;
}

struct collector {
    const struct document_request *request;
    struct document_text *text;
    uint64_t lines;
    size_t start; /* of the first line that is not skipped */
};

static bool collect(void *context, tenon_string more) {
    struct collector *collector = context;
    const struct document_request *request = collector->request;
    tenon_buffer *bytes = &collector->text->bytes;
    tenon_buffer_append(bytes, more.data, more.size);

    const char *end = more.data + more.size;
    uint64_t counted = request->skipped + request->lines;
    for (const char *at = more.data;
         collector->lines < counted && (at = memchr(at, '\n', (size_t)(end - at)));) {
        at++;
        if (++collector->lines == request->skipped)
            collector->start = bytes->size - (size_t)(end - at);
    }
    bool has_enough = (request->lines && collector->lines == counted) ||
                      (request->bytes && collector->lines >= request->skipped &&
                       bytes->size - collector->start >= request->bytes);
    collector->text->is_whole &= !has_enough;
    return !has_enough && !bytes->failed && bytes->size <= DOCUMENT_MAX_TEXT;
}

TENON_CHILD_FUNCTION(office_converter, document_convert_office);

int document_read(const tenon_call *call, const struct document_request *request,
                  struct document_text *text, tenon_error *error) {
    const struct format *format = format_of(request->head);
    if (format->copy)
        return refuse(request, format, error);

    text->is_whole = true;
    struct collector collector = {.request = request, .text = text};
    tenon_child child = {.input = request->file,
                         .seconds = request->seconds,
                         .receive = collect,
                         .context = &collector};
    int fault;
    if (format->kind == DOCUMENT_PDF) {
        enum { LONG_TEXT = 1 << 20 };
        bool wants_much = request->skipped > LONG_TEXT / 100 ||
                          (!request->lines && (!request->bytes || request->bytes > LONG_TEXT));
        struct pdf_reading reading = {.scan_advice = request->scan_advice,
                                      .wants_much = wants_much};
        fault = document_read_pdf(call, &child, &reading, error);
        text->is_scan = reading.is_scan;
    } else {
        child.function = &office_converter;
        fault = tenon_child_run(call, &child, error);
    }
    if (!fault && text->bytes.failed) {
        tenon_error_set(error, "out of memory");
        return ENOMEM;
    }
    if (!fault && text->bytes.size > DOCUMENT_MAX_TEXT) {
        tenon_error_set(error, "its text is longer than %d MiB. Read its start, or split it",
                        DOCUMENT_MAX_TEXT >> 20);
        return EFBIG;
    }
    return fault;
}
