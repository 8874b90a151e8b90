/* media.c - a whole file as one block of base64. */
#include "answer.h"
#include "io.h"
#include "parameters.h"

#include <errno.h>
#include <nettle/base64.h>
#include <strings.h>

/* In base64 this stays below the 10 MiB that the TypeScript SDK accepts in one message. */
enum { MAX_MEDIA = 7 << 20 };

static const struct {
    const char *extension, *mime_type;
    tenon_result (*block)(tenon_call *, const char *, tenon_string);
} kinds[] = {
    {".png", "image/png", tenon_image},     {".jpg", "image/jpeg", tenon_image},
    {".jpeg", "image/jpeg", tenon_image},   {".gif", "image/gif", tenon_image},
    {".webp", "image/webp", tenon_image},   {".bmp", "image/bmp", tenon_image},
    {".svg", "image/svg+xml", tenon_image}, {".mp3", "audio/mpeg", tenon_audio},
    {".wav", "audio/wav", tenon_audio},     {".ogg", "audio/ogg", tenon_audio},
    {".flac", "audio/flac", tenon_audio},
};

static const char *file_url(tenon_call *call, const char *path) {
    tenon_buffer *url = tenon_call_buffer(call);
    tenon_buffer_puts(url, "file://");
    for (; *path; path++) {
        unsigned char byte = (unsigned char)*path;
        if (byte <= ' ' || byte >= 0x7f || strchr("\"#%<>?[\\]^`{|}~", byte))
            tenon_buffer_printf(url, "%%%02X", byte);
        else
            tenon_buffer_putc(url, *path);
    }
    return tenon_buffer_string(url).data;
}

static tenon_result files_read_media(tenon_call *call, const struct files_path_args *args) {
    TARGET(target, call, args->path);
    TENON_STEP(files_find_to_read(&target));

    size_t limit = tenon_max_result(call) > MAX_MEDIA ? tenon_max_result(call) : MAX_MEDIA;
    SCOPED(tenon_buffer_free) tenon_buffer bytes = {0};
    int error = files_load(target.file, &target.place.status, limit, &bytes);
    if (error == EFBIG)
        return files_refuse(&target,
                            "is larger than %zu bytes (%zu MiB), the most that one reply can "
                            "carry. Use a smaller copy, or have the user raise --max-result.",
                            limit, limit >> 20);
    TENON_STEP(files_check(&target, "read", error));

    size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.size);
    char *encoded = tenon_buffer_reserve(tenon_call_buffer(call), size);
    if (!encoded)
        return tenon_no_memory(call);
    base64_encode_raw(encoded, bytes.size, (const uint8_t *)bytes.data);
    encoded[size] = '\0';
    tenon_string data = {encoded, size};

    /* A name's leading dot starts no extension. */
    const char *extension = strrchr(target.place.name + 1, '.');
    for (size_t i = 0; extension && i < TENON_COUNT(kinds); i++)
        if (!strcasecmp(extension, kinds[i].extension))
            return kinds[i].block(call, kinds[i].mime_type, data);
    return tenon_blob_resource(call, file_url(call, target.place.path), "application/octet-stream",
                               data);
}

TENON_EXTERN_TOOL(files_read_media, (reads, takes(files_path_args)),
    "Reads an image or an audio file, or any other binary file as an embedded resource, and "
    "returns it in base64 with its MIME type. For text use read_text_file.",
    .key = "read_media_file", .title = "Read an image, audio or binary file");
