#include "decompress.h"

#include "words/words.h"

#define ZLIB_CONST
#include <zlib.h>
#ifdef WITH_BROTLI
#include <brotli/decode.h>
#endif
#ifdef WITH_ZSTD
#include <zstd.h>
#endif

enum { PIECE = 64 << 10, MAX_CODINGS = 5 };

/* Decompressing takes from the front of `in`, and appends to `out`. */
struct stream {
    tenon_string in;
    tenon_buffer *out;
    tenon_error error; /* with NO_LIBRARY */
};

enum ending { WHOLE, UNFINISHED, DAMAGED, NO_LIBRARY };

/* Room for a piece, or NULL once the body is past its limit or memory has run out. */
static uint8_t *next_piece(const struct stream *stream) {
    bool is_full = stream->out->size > WEB_MAX_BODY;
    return is_full ? NULL : (uint8_t *)tenon_buffer_reserve(stream->out, PIECE);
}

#define ZLIB(X) X(inflate, Init2_) X(inflate, Reset) X(inflate, End) X(, inflate)

/* `bits` tells zlib which wrapper to expect. Streams may follow one another. */
static enum ending inflate_all(struct stream *stream, int bits) {
    static struct { ZLIB(TENON_SYMBOL) } zlib;
    if (!TENON_LIBRARY_LOAD(&zlib, ZLIB, "libz.so.1", &stream->error))
        return NO_LIBRARY;
    z_stream state = {.next_in = (const Bytef *)stream->in.data, .avail_in = (uInt)stream->in.size};
    int code = zlib.Init2_(&state, bits, ZLIB_VERSION, sizeof state);
    while (code == Z_OK && (state.next_out = next_piece(stream))) {
        state.avail_out = PIECE;
        code = zlib.inflate(&state, Z_NO_FLUSH);
        stream->out->size += PIECE - state.avail_out;
        /* Some servers add a line break or padding after the end. */
        while (code == Z_STREAM_END && state.avail_in && strchr(" \r\n", *state.next_in))
            state.next_in++, state.avail_in--;
        if (code == Z_STREAM_END && state.avail_in)
            code = zlib.Reset(&state);
    }
    zlib.End(&state);
    stream->out->failed |= code == Z_MEM_ERROR;
    return code == Z_STREAM_END                  ? WHOLE
           : code == Z_OK || code == Z_BUF_ERROR ? UNFINISHED
                                                 : DAMAGED;
}

static enum ending read_gzip(struct stream *stream) {
    return inflate_all(stream, MAX_WBITS + 32); /* or zlib's wrapper, which some servers send */
}

/* It should have zlib's wrapper (RFC 1950), which some servers leave out. */
static enum ending read_deflate(struct stream *stream) {
    const uint8_t *head = (const uint8_t *)stream->in.data;
    bool is_wrapped =
        stream->in.size >= 2 && (head[0] & 15) == Z_DEFLATED && (head[0] << 8 | head[1]) % 31 == 0;
    return inflate_all(stream, is_wrapped ? MAX_WBITS : -MAX_WBITS);
}

#ifdef WITH_BROTLI
// clang-format off
#define BROTLI(X)                                                                                  \
    X(BrotliDecoder, CreateInstance) X(BrotliDecoder, DecompressStream)                            \
    X(BrotliDecoder, DestroyInstance)
// clang-format on

static enum ending read_brotli(struct stream *stream) {
    static struct { BROTLI(TENON_SYMBOL) } brotli;
    if (!TENON_LIBRARY_LOAD(&brotli, BROTLI, "libbrotlidec.so.1", &stream->error))
        return NO_LIBRARY;
    BrotliDecoderState *state = brotli.CreateInstance(NULL, NULL, NULL);
    stream->out->failed |= !state;
    const uint8_t *in = (const uint8_t *)stream->in.data;
    BrotliDecoderResult code = BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;
    for (uint8_t *out;
         state && code == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT && (out = next_piece(stream));) {
        size_t room = PIECE;
        code = brotli.DecompressStream(state, &stream->in.size, &in, &room, &out, NULL);
        stream->out->size += PIECE - room;
    }
    brotli.DestroyInstance(state);
    if (code == BROTLI_DECODER_RESULT_SUCCESS)
        return stream->in.size ? DAMAGED : WHOLE;
    return code == BROTLI_DECODER_RESULT_ERROR ? DAMAGED : UNFINISHED;
}
#endif

#ifdef WITH_ZSTD
#define ZSTD(X) X(ZSTD_, createDCtx) X(ZSTD_, decompressStream) X(ZSTD_, isError) X(ZSTD_, freeDCtx)

static enum ending read_zstd(struct stream *stream) {
    static struct { ZSTD(TENON_SYMBOL) } zstd;
    if (!TENON_LIBRARY_LOAD(&zstd, ZSTD, "libzstd.so.1", &stream->error))
        return NO_LIBRARY;
    ZSTD_DCtx *state = zstd.createDCtx();
    stream->out->failed |= !state;
    ZSTD_inBuffer in = {stream->in.data, stream->in.size, 0};
    size_t code = 1; /* 0 at the end of a frame */
    for (ZSTD_outBuffer out = {.size = PIECE}; state && (out.dst = next_piece(stream));
         out.pos = 0) {
        code = zstd.decompressStream(state, &out, &in);
        stream->out->size += out.pos;
        if (zstd.isError(code) || (in.pos == in.size && (!code || out.pos < out.size)))
            break;
    }
    zstd.freeDCtx(state);
    return zstd.isError(code) ? DAMAGED : code ? UNFINISHED : WHOLE;
}
#endif

static const struct coding {
    const char *names;
    enum ending (*read)(struct stream *stream);
} codings[] = {
    {"gzip x-gzip", read_gzip},
    {"deflate", read_deflate},
#ifdef WITH_BROTLI
    {"br", read_brotli},
#endif
#ifdef WITH_ZSTD
    {"zstd", read_zstd},
#endif
};

static tenon_result undo(tenon_call *call, struct web_response *response, tenon_string name) {
    const struct coding *coding = codings, *end = codings + TENON_COUNT(codings);
    while (coding < end && !words_contain(coding->names, name))
        coding++;
    const char *shown = tenon_excerpt(call, name);
    if (coding == end)
        return tenon_fail(
            call, "The response has the Content-Encoding '%s', which is unknown here.", shown);

    struct stream stream = {tenon_buffer_string(response->body), .out = tenon_call_buffer(call)};
    enum ending ending = coding->read(&stream);
    response->body = stream.out;
    if (stream.out->failed)
        return tenon_no_memory(call);
    if (ending == NO_LIBRARY)
        return tenon_fail(call,
                          "The response is compressed with %s, whose library must be "
                          "installed (%s).",
                          shown, stream.error.message);
    if (stream.out->size > WEB_MAX_BODY) {
        stream.out->size = WEB_MAX_BODY;
        response->body_cut = true;
    } else if (ending == DAMAGED || (ending == UNFINISHED && !response->body_cut)) {
        return tenon_fail(call, "The response's %s data %s. Try again later.", shown,
                          ending == DAMAGED ? "is damaged" : "breaks off before its end");
    }
    return tenon_done();
}

tenon_result web_decompress(tenon_call *call, struct web_response *response) {
    const char *header = web_response_field(response, "content-encoding");
    tenon_string names[MAX_CODINGS];
    size_t count = 0;
    for (tenon_string name;
         header && response->body->size && (name = words_next(&header, WORDS_SPACES ",")).size;) {
        if (words_contain("identity none", name))
            continue;
        if (count == MAX_CODINGS)
            return tenon_fail(call, "The response is compressed over %d times.", MAX_CODINGS);
        names[count++] = name;
    }
    while (count--) /* they are listed in the order in which they were applied */
        TENON_STEP(undo(call, response, names[count]));
    return tenon_done();
}
