#include "media.h"

#include "bytes/bytes.h"

#define BYTES(literal)                                                                             \
    { literal, sizeof(literal) - 1 }
#define STARTS(literal) .start = BYTES(literal)
#define HAS(literal, at) .mark = BYTES(literal), .offset = at

#define ZIP STARTS("PK\3\4")
#define OFFICE "application/vnd.openxmlformats-officedocument."
#define OPEN_DOCUMENT "application/vnd.oasis.opendocument."
/* A zip file whose first entry, stored as it is, gives its type. */
#define PACKAGE(type, name) {type, name, MEDIA_BINARY}, ZIP, HAS("mimetype" type, 30)

static bool is_word(tenon_string head);
static bool is_excel(tenon_string head);
static bool is_powerpoint(tenon_string head);
static bool is_svg(tenon_string head);
static bool not_text(tenon_string head);

/* The first row that matches wins. A signature that text could have needs not_text as well. */
static const struct signature {
    media_format format;
    tenon_string start, mark;
    size_t offset; /* of `mark` */
    bool (*test)(tenon_string head);
} signatures[] = {
    // clang-format off
    {{"image/png", "a PNG image", MEDIA_IMAGE}, STARTS("\x89PNG\r\n\x1a\n")},
    {{"image/jpeg", "a JPEG image", MEDIA_IMAGE}, STARTS("\xff\xd8\xff")},
    {{"image/gif", "a GIF image", MEDIA_IMAGE}, STARTS("GIF87a"), .test = not_text},
    {{"image/gif", "a GIF image", MEDIA_IMAGE}, STARTS("GIF89a"), .test = not_text},
    {{"image/webp", "a WebP image", MEDIA_IMAGE}, STARTS("RIFF"), HAS("WEBP", 8), not_text},
    {{"image/bmp", "a BMP image", MEDIA_BINARY}, STARTS("BM"), HAS("\0\0\0\0", 6)},
    {{"image/tiff", "a TIFF image", MEDIA_BINARY}, STARTS("II*\0")},
    {{"image/tiff", "a TIFF image", MEDIA_BINARY}, STARTS("MM\0*")},
    {{"image/heic", "a HEIC image", MEDIA_BINARY}, STARTS("\0\0"), HAS("ftyphei", 4)},
    {{"image/heif", "a HEIF image", MEDIA_BINARY}, STARTS("\0\0"), HAS("ftypmif1", 4)},
    {{"image/avif", "an AVIF image", MEDIA_BINARY}, STARTS("\0\0"), HAS("ftypavi", 4)},
    {{"image/vnd.adobe.photoshop", "a Photoshop image", MEDIA_BINARY}, STARTS("8BPS\0")},
    {{"image/svg+xml", "an SVG drawing", MEDIA_TEXT}, .test = is_svg},

    {{"application/pdf", "a PDF", MEDIA_BINARY}, STARTS("%PDF-"), HAS(".", 6)},
    {{OFFICE "wordprocessingml.document", "a Word document (.docx)", MEDIA_BINARY},
     ZIP, .test = is_word},
    {{OFFICE "spreadsheetml.sheet", "an Excel workbook (.xlsx)", MEDIA_BINARY},
     ZIP, .test = is_excel},
    {{OFFICE "presentationml.presentation", "a PowerPoint presentation (.pptx)", MEDIA_BINARY},
     ZIP, .test = is_powerpoint},
    {PACKAGE(OPEN_DOCUMENT "text", "an OpenDocument text (.odt)")},
    {PACKAGE(OPEN_DOCUMENT "spreadsheet", "an OpenDocument spreadsheet (.ods)")},
    {PACKAGE(OPEN_DOCUMENT "presentation", "an OpenDocument presentation (.odp)")},
    {PACKAGE("application/epub+zip", "an EPUB book")},
    {{"application/x-ole-storage",
      "an Office document of the old kind (.doc, .xls, .ppt) or with a password", MEDIA_BINARY},
     STARTS("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")},
    {{"application/vnd.sqlite3", "an SQLite database", MEDIA_BINARY}, STARTS("SQLite format 3\0")},

    {{"application/zip", "a zip archive", MEDIA_BINARY}, ZIP},
    {{"application/zip", "a zip archive", MEDIA_BINARY}, STARTS("PK\5\6")},
    {{"application/zip", "a zip archive", MEDIA_BINARY}, STARTS("PK\7\x08")},
    {{"application/gzip", "a gzip archive", MEDIA_BINARY}, STARTS("\x1f\x8b\x08")},
    {{"application/x-bzip2", "a bzip2 archive", MEDIA_BINARY}, STARTS("BZh"), HAS("1AY&SY", 4)},
    {{"application/x-xz", "an xz archive", MEDIA_BINARY}, STARTS("\3757zXZ\0")},
    {{"application/zstd", "a Zstandard archive", MEDIA_BINARY}, STARTS("\x28\xb5\x2f\xfd")},
    {{"application/x-7z-compressed", "a 7z archive", MEDIA_BINARY}, STARTS("7z\xbc\xaf\x27\x1c")},
    {{"application/vnd.rar", "a RAR archive", MEDIA_BINARY}, STARTS("Rar!\x1a\7")},
    {{"application/x-tar", "a tar archive", MEDIA_BINARY}, HAS("ustar", 257), not_text},

    {{"audio/mpeg", "an MP3 recording", MEDIA_AUDIO}, STARTS("ID3"), .test = not_text},
    {{"audio/mpeg", "an MP3 recording", MEDIA_AUDIO}, STARTS("\xff\xfb"), .test = not_text},
    {{"audio/mpeg", "an MP3 recording", MEDIA_AUDIO}, STARTS("\xff\xfa"), .test = not_text},
    {{"audio/mpeg", "an MP3 recording", MEDIA_AUDIO}, STARTS("\xff\xf3"), .test = not_text},
    {{"audio/mpeg", "an MP3 recording", MEDIA_AUDIO}, STARTS("\xff\xf2"), .test = not_text},
    {{"audio/mpeg", "an MP3 recording", MEDIA_AUDIO}, STARTS("\xff\xe3"), .test = not_text},
    {{"audio/wav", "a WAV recording", MEDIA_AUDIO}, STARTS("RIFF"), HAS("WAVE", 8), not_text},
    {{"audio/aiff", "an AIFF recording", MEDIA_AUDIO}, STARTS("FORM"), HAS("AIF", 8), not_text},
    {{"audio/flac", "a FLAC recording", MEDIA_AUDIO}, STARTS("fLaC"), .test = not_text},
    {{"video/ogg", "an Ogg video", MEDIA_BINARY}, STARTS("OggS\0"), HAS("\x80theora", 28)},
    {{"audio/ogg", "an Ogg recording", MEDIA_AUDIO}, STARTS("OggS\0")},
    {{"audio/mp4", "an M4A recording", MEDIA_AUDIO}, STARTS("\0\0"), HAS("ftypM4A ", 4)},
    {{"video/quicktime", "a QuickTime video", MEDIA_BINARY}, STARTS("\0\0"), HAS("ftypqt  ", 4)},
    {{"video/mp4", "an MP4 video", MEDIA_BINARY}, STARTS("\0\0"), HAS("ftyp", 4)},
    {{"video/x-msvideo", "an AVI video", MEDIA_BINARY}, STARTS("RIFF"), HAS("AVI ", 8), not_text},
    {{"video/matroska", "a Matroska or WebM video", MEDIA_BINARY}, STARTS("\x1a\x45\xdf\xa3")},

    {{"application/x-executable", "an ELF program or library", MEDIA_BINARY}, STARTS("\177ELF")},
    {{"application/x-mach-binary", "a macOS program or library", MEDIA_BINARY},
     STARTS("\xcf\xfa\xed\xfe"), .test = not_text},
    {{"application/octet-stream", "a macOS program or a Java class", MEDIA_BINARY},
     STARTS("\xca\xfe\xba\xbe\0")},
    {{"application/vnd.microsoft.portable-executable", "a Windows program or library",
      MEDIA_BINARY}, STARTS("MZ"), HAS("\0\0", 62)},
    {{"application/wasm", "a WebAssembly module", MEDIA_BINARY}, STARTS("\0asm")},
    // clang-format on
};

/* Whether a control that no text has comes early: a "binary data byte" of WHATWG MIME Sniffing. */
static bool not_text(tenon_string head) {
    for (size_t i = 0; i < head.size && i < 512; i++) {
        uint8_t byte = (uint8_t)head.data[i];
        if (byte < ' ' && (!byte || !strchr("\t\n\f\r\x1b", byte)))
            return true;
    }
    return false;
}

static size_t little_endian(const char *bytes, int size) {
    size_t value = 0;
    while (size--)
        value = value << 8 | (uint8_t)bytes[size];
    return value;
}

/* Whether an entry's name starts so. An entry that gives its size is stepped over, so that an
 * archive of documents is not taken for one. */
static bool zip_has(tenon_string head, const char *name) {
    enum { DATA_SIZE_AT = 18, NAME_AT = 30 };
    for (size_t at = 0; at + NAME_AT < head.size;) {
        if (bytes_have_at(head, at + NAME_AT, tenon_string_of(name)))
            return true;
        at = bytes_find(head, at + NAME_AT + little_endian(head.data + at + DATA_SIZE_AT, 4),
                        tenon_string_of("PK\3\4"));
    }
    return false;
}

static bool is_word(tenon_string head) {
    return zip_has(head, "word/document") || zip_has(head, "word/_rels/");
}

static bool is_excel(tenon_string head) {
    return zip_has(head, "xl/work") || zip_has(head, "xl/_rels/");
}

static bool is_powerpoint(tenon_string head) {
    return zip_has(head, "ppt/presentation") || zip_has(head, "ppt/slide");
}

/* XML whose first element is svg. */
static bool is_svg(tenon_string head) {
    size_t at = head.size - tenon_utf8_skip_bom(head).size;
    for (; at < head.size; at++) {
        if (bytes_have_at(head, at, tenon_string_of("<!--")))
            at = bytes_find(head, at, tenon_string_of("-->")) + 2;
        else if (bytes_have_at(head, at, tenon_string_of("<?")) ||
                 bytes_have_at(head, at, tenon_string_of("<!DOCTYPE svg")))
            at = bytes_find(head, at, tenon_string_of(">"));
        else if (!tenon_ascii_is_blank(head.data[at]))
            break;
    }
    return bytes_have_at(head, at, tenon_string_of("<svg"));
}

const media_format *media_format_of(tenon_string head) {
    if (head.size > MEDIA_HEAD_SIZE)
        head.size = MEDIA_HEAD_SIZE;
    for (size_t i = 0; i < TENON_COUNT(signatures); i++) {
        const struct signature *row = &signatures[i];
        if (bytes_have_at(head, 0, row->start) && bytes_have_at(head, row->offset, row->mark) &&
            (!row->test || row->test(head)))
            return &row->format;
    }
    return NULL;
}
