/* read_media.c - a whole file as one block, of the kind that its bytes call for. */
#include "answer.h"
#include "lines.h"
#include "media/media.h"
#include "parameters.h"

#include <errno.h>

/* In base64 this stays below the 10 MiB that the TypeScript SDK accepts in one message. */
enum { MAX_MEDIA = 7 << 20 };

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

static tenon_result files_read_media(tenon_call *call, const struct files_path_args *args) {
    TARGET(target, call, args->path);
    TENON_STEP(files_find_to_read(&target));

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

TENON_EXTERN_TOOL(files_read_media, (reads, takes(files_path_args)),
    "Reads an image (JPEG, PNG, GIF or WebP) or an audio file, or any other file as an embedded "
    "resource, and returns it in base64 with its MIME type. For text use read_text_file.",
    .key = "read_media_file", .title = "Read an image, audio or binary file");
