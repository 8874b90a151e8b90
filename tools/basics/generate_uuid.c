/* generate_uuid.c - random UUIDs. */
#include <tenon/tenon.h>
#include <uv.h>

enum { MAX_UUIDS = 10, UUID_BYTES = 16 };

TENON_ENUM(uuid_format, value(STANDARD, "standard"), value(COMPACT, "compact"));

TENON_STRUCT(uuid_args,
    defaulted(count, integer_in(1, MAX_UUIDS), 1, "How many"),
    defaulted(format, enum(uuid_format), STANDARD, "compact has no dashes"));

TENON_STRUCT(uuid,
    required(uuid, cstring, "In lower case"),
    required(version, integer, "Always 4"),
    required(variant, cstring, "Its layout"));

TENON_STRUCT(uuids,
    required(uuids, array(struct(uuid)), "The new UUIDs"));

/* RFC 9562, section 5.4. */
static const char *uuid_text(tenon_call *call, uint8_t *bits, enum uuid_format format) {
    bits[6] = (bits[6] & 0x0F) | 0x40;
    bits[8] = (bits[8] & 0x3F) | 0x80;

    char text[2 * UUID_BYTES + 4];
    size_t size = 0;
    for (int i = 0; i < UUID_BYTES; i++) {
        if (format == STANDARD && (i == 4 || i == 6 || i == 8 || i == 10))
            text[size++] = '-';
        text[size++] = "0123456789abcdef"[bits[i] >> 4];
        text[size++] = "0123456789abcdef"[bits[i] & 0x0F];
    }
    return tenon_copy(call, (tenon_string){text, size}).data;
}

static tenon_result basics_generate_uuid(tenon_call *call, const struct uuid_args *args,
                                         struct uuids *out) {
    size_t count = (size_t)args->count;
    uint8_t bits[MAX_UUIDS][UUID_BYTES];
    int error = uv_random(NULL, NULL, bits, count * UUID_BYTES, 0, NULL);
    if (error)
        return tenon_fail(call, "The kernel gave no random bits: %s.", uv_strerror(error));

    struct uuid *uuids = tenon_alloc(call, count, sizeof *uuids);
    if (!uuids)
        return tenon_no_memory(call);
    for (size_t i = 0; i < count; i++)
        uuids[i] =
            (struct uuid){uuid_text(call, bits[i], args->format), 4, "Leach-Salz (standard)"};
    out->uuids.items = uuids;
    out->uuids.count = count;
    return tenon_done();
}

TENON_EXTERN_TOOL(basics_generate_uuid, (reads, takes(uuid_args), gives(uuids)),
    "Generates random (version 4) UUIDs.",
    .key = "generate_uuid", .title = "Generate UUIDs", .run = TENON_INLINE);
