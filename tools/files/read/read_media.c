/* read_media.c - a whole file as one block, of the kind that its bytes call for. */
#include "answer.h"
#include "document/pdf.h"
#include "lines.h"
#include "media/media.h"

#include <errno.h>

/* In base64 this stays below the 10 MiB that the TypeScript SDK accepts in one message. */
enum { MAX_MEDIA = 7 << 20 };

/* Claude takes 1 MB as a result, and scales a longer side than this down. */
enum { MAX_PAGE_BYTES = 700000, PAGE_PIXELS = 1568 };

TENON_STRUCT(files_media_args,
    required(path, cstring, "The path, absolute or relative"),
    optional(page, integer_in(1, INT32_MAX), "Of a PDF, the page to show as an image"));

static const char *file_url(tenon_call *call, const char *path) {
    tenon_buffer *url = tenon_call_buffer(call);
    /* A drive needs the slash that a path has, and a share's server is the URL's host. */
    tenon_buffer_puts(url, *path != '/' ? "file:///" : path[1] == '/' ? "file:" : "file://");
    for (; *path; path++) {
        unsigned char byte = (unsigned char)*path;
        if (byte <= ' ' || byte >= 0x7f || strchr("\"#%<>?[\\]^`{|}~", byte))
            tenon_buffer_printf(url, "%%%02X", byte);
        else
            tenon_buffer_putc(url, *path);
    }
    return tenon_buffer_string(url).data;
}

static tenon_result block_of(tenon_call *call, const char *path, tenon_string bytes) {
    const media_format *format = media_format_of(bytes);
    enum media_kind kind = format ? format->kind : MEDIA_BINARY;
    const char *type = format ? format->type : "application/octet-stream";
    if (kind == MEDIA_TEXT && bytes.size <= tenon_max_result(call) &&
        tenon_utf8_prefix(bytes) == bytes.size)
        return tenon_text_resource(call, file_url(call, path), type, tenon_copy(call, bytes));

    tenon_string data = tenon_base64(call, bytes);
    if (kind == MEDIA_IMAGE)
        return tenon_image(call, type, data);
    if (kind == MEDIA_AUDIO)
        return tenon_audio(call, type, data);
    return tenon_blob_resource(call, file_url(call, path), type, data);
}

static bool collect(void *image, tenon_string bytes) {
    tenon_buffer_append(image, bytes.data, bytes.size);
    return ((tenon_buffer *)image)->size <= MAX_PAGE_BYTES;
}

static tenon_result show_page(const struct target *target, int64_t page) {
    tenon_call *call = target->call;
    tenon_buffer *image = tenon_call_buffer(call);
    TENON_STEP(files_check(target, "read", tenon_file_read(target->file, 0, 1024, image)));
    const media_format *format = media_format_of(tenon_buffer_string(image));
    if (!format || strcmp(format->type, "application/pdf") != 0)
        return files_refuse(target, "is not a PDF, so it has no pages to show. Leave page out.");

    char program[TENON_PATH_MAX];
    tenon_error why;
    const char *number = tenon_format(call, "%d", (int)page);
    int fault = document_find_poppler("pdftoppm", program, &why) ? 0 : ENOENT;
    for (int pixels = PAGE_PIXELS; !fault; pixels = pixels * 3 / 4) {
        const char *const command[] = {
            program, "-jpeg", "-f",        number,
            "-l",    number,  "-scale-to", tenon_format(call, "%d", pixels),
            "-",     NULL};
        image->size = 0;
        fault = tenon_child_run(
            call,
            &(tenon_child){
                .command = command, .input = target->file, .receive = collect, .context = image},
            &why);
        if (!fault && image->size <= MAX_PAGE_BYTES)
            return image->size ? tenon_image(call, "image/jpeg",
                                             tenon_base64(call, tenon_buffer_string(image)))
                               : files_refuse(target, "has no page %s.", number);
    }
    if (fault == ECANCELED)
        return tenon_stopped(call);
    return files_refuse(target, "cannot be shown at page %s: %s", number, why.message);
}

static tenon_result files_read_media(tenon_call *call, const struct files_media_args *args) {
    TARGET(target, call, args->path);
    TENON_STEP(files_find_to_read(&target));
    if (args->has_page)
        return show_page(&target, args->page);

    size_t limit = tenon_max_result(call) > MAX_MEDIA ? tenon_max_result(call) : MAX_MEDIA;
    SCOPED(tenon_buffer_free) tenon_buffer bytes = {0};
    int error = tenon_file_read_all(target.file, limit, &bytes);
    if (error == EFBIG)
        return files_refuse(&target,
                            "is larger than %zu bytes (%zu MiB), the most that one reply can "
                            "carry. Use a smaller copy, or have the user raise --max-result.",
                            limit, limit >> 20);
    TENON_STEP(files_check(&target, "read", error));

    return block_of(call, target.place.path, tenon_buffer_string(&bytes));
}

TENON_EXTERN_TOOL(files_read_media, (reads, takes(files_media_args)),
    "Reads an image (JPEG, PNG, GIF or WebP) or an audio file, or any other file as an embedded "
    "resource, and returns it in base64 with its MIME type. For text use read_text_file.",
    .key = "read_media_file", .title = "Read an image, audio or binary file");
