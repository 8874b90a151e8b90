#include "charset.h"

#include <errno.h>

/* The names are those that glibc, GNU libiconv and macOS share. A row's name is a label too, and
 * only the letters and digits of a label count. */
static const struct row {
    const char *name;
    const char *wider; /* what pages that say so are really in, if iconv has it */
    const char *labels;
} rows[] = {
    {"UTF-8", NULL, "unicode-1-1-utf-8 unicode20utf8 x-unicode20utf8"},
    {"UTF-16", NULL, "unicode csunicode ucs-2 iso-10646-ucs-2"},
    {"UTF-16LE", NULL, "unicodefeff"},
    {"UTF-16BE", NULL, "unicodefffe"},
    {"UTF-32", NULL, ""},
    {"UTF-32LE", NULL, ""},
    {"UTF-32BE", NULL, ""},

    {"US-ASCII", "CP1252", "ascii ansi_x3.4-1968"},
    {"ISO-8859-1", "CP1252", "latin1 l1 csisolatin1 iso-ir-100 iso_8859-1:1987 cp819 ibm819"},
    {"ISO-8859-2", NULL, "latin2 l2 csisolatin2 iso-ir-101 iso_8859-2:1987"},
    {"ISO-8859-3", NULL, "latin3 l3 csisolatin3 iso-ir-109 iso_8859-3:1988"},
    {"ISO-8859-4", NULL, "latin4 l4 csisolatin4 iso-ir-110 iso_8859-4:1988"},
    {"ISO-8859-5", NULL, "cyrillic csisolatincyrillic iso-ir-144 iso_8859-5:1988"},
    {"ISO-8859-6", NULL,
     "arabic csisolatinarabic iso-ir-127 iso_8859-6:1987 asmo-708 ecma-114 iso-8859-6-e "
     "iso-8859-6-i csiso88596e csiso88596i"},
    {"ISO-8859-7", NULL,
     "greek greek8 csisolatingreek iso-ir-126 iso_8859-7:1987 ecma-118 elot_928 sun_eu_greek"},
    {"ISO-8859-8", NULL,
     "hebrew csisolatinhebrew iso-ir-138 iso_8859-8:1988 visual logical iso-8859-8-e "
     "iso-8859-8-i csiso88598e csiso88598i"},
    {"ISO-8859-9", "CP1254", "latin5 l5 csisolatin5 iso-ir-148 iso_8859-9:1989"},
    {"ISO-8859-10", NULL, "latin6 l6 csisolatin6 iso-ir-157"},
    {"ISO-8859-11", "CP874", ""},
    {"ISO-8859-13", NULL, ""},
    {"ISO-8859-14", NULL, ""},
    {"ISO-8859-15", NULL, "latin9 l9 csisolatin9"},
    {"ISO-8859-16", NULL, ""},
    {"TIS-620", "CP874", ""},
    {"KOI8-R", NULL, "koi koi8 cskoi8r"},
    {"KOI8-U", NULL, ""},
    {"MACINTOSH", NULL, "mac csmacintosh x-mac-roman"},
    {"MACCYRILLIC", NULL, "x-mac-cyrillic x-mac-ukrainian"},
    {"CP866", NULL, "866 ibm866 csibm866"},
    {"CP874", NULL, "windows-874 dos-874"},
    {"CP1250", NULL, "windows-1250 x-cp1250"},
    {"CP1251", NULL, "windows-1251 x-cp1251"},
    {"CP1252", NULL, "windows-1252 x-cp1252 x-user-defined"},
    {"CP1253", NULL, "windows-1253 x-cp1253"},
    {"CP1254", NULL, "windows-1254 x-cp1254"},
    {"CP1255", NULL, "windows-1255 x-cp1255"},
    {"CP1256", NULL, "windows-1256 x-cp1256"},
    {"CP1257", NULL, "windows-1257 x-cp1257"},
    {"CP1258", NULL, "windows-1258 x-cp1258"},

    {"GB2312", "GB18030", "chinese csgb2312 csiso58gb231280 gb_2312-80 iso-ir-58"},
    {"GBK", "GB18030", "x-gbk"},
    {"GB18030", NULL, ""},
    {"BIG5", "BIG5-HKSCS", "cn-big5 csbig5 x-x-big5"},
    {"BIG5-HKSCS", NULL, ""},
    {"EUC-JP", "EUC-JP-MS", "x-euc-jp cseucpkdfmtjapanese"},
    {"ISO-2022-JP", "ISO-2022-JP-2", "csiso2022jp"},
    /* iconv's own SHIFT_JIS reads a backslash as a yen sign, and its EUC-KR reads the syllables
     * that Windows added as control characters. */
    {"CP932", NULL, "shift_jis sjis x-sjis csshiftjis ms932 ms_kanji windows-31j"},
    {"CP949", NULL,
     "euc-kr cseuckr korean windows-949 iso-ir-149 ksc5601 ks_c_5601-1987 ks_c_5601-1989 "
     "csksc56011987"},
};

static const char *skip_punctuation(const char *text) {
    return text + strspn(text, "-_.:");
}

/* Whether `label` is one of `words`, which have spaces between them. */
static bool is_among(const char *label, const char *words) {
    for (; *words; words += *words == ' ') {
        const char *rest = label;
        while (*rest && *rest != ' ' && tenon_ascii_lower(*rest) == tenon_ascii_lower(*words)) {
            rest = skip_punctuation(rest + 1);
            words = skip_punctuation(words + 1);
        }
        if (!*rest && (!*words || *words == ' '))
            return true;
        words += strcspn(words, " ");
    }
    return false;
}

static struct row row_of(const char *label) {
    for (size_t i = 0; i < TENON_COUNT(rows); i++)
        if (is_among(label, rows[i].name) || is_among(label, rows[i].labels))
            return rows[i];
    return (struct row){.name = label};
}

static int choose(const char *name, const tenon_bom *mark, struct charset *charset) {
    size_t unit = !strncmp(name, "UTF-16", 6) ? 2 : !strncmp(name, "UTF-32", 6) ? 4 : 1;
    bool has_no_order = unit > 1 && !name[6];
    if (has_no_order)
        name = mark && mark->unit == unit ? mark->encoding : unit == 2 ? "UTF-16LE" : "UTF-32LE";
    *charset = (struct charset){name, !strcmp(name, "UTF-8"), unit, has_no_order};
    if (charset->is_utf8)
        return 0;

    tenon_buffer out = {0};
    int error = tenon_buffer_convert(&out, "UTF-8", name, &(tenon_string){"", 0});
    tenon_buffer_free(&out);
    return error;
}

int charset_of_file(const char *label, tenon_string start, struct charset *charset) {
    const tenon_bom *mark = tenon_bom_find(start);
    if (!label || !*label)
        return choose(mark ? mark->encoding : "UTF-8", mark, charset);
    return choose(row_of(label).name, mark, charset);
}

int charset_of_page(const char *label, tenon_string start, struct charset *charset) {
    if (tenon_bom_find(start) || !label || !*label)
        return charset_of_file(NULL, start, charset);
    struct row row = row_of(label);
    int error = row.wider ? choose(row.wider, NULL, charset) : EINVAL;
    return error == EINVAL ? choose(row.name, NULL, charset) : error;
}
