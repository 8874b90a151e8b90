/* command_line.c - a program gets one line, which it splits into arguments itself. */
#include <errno.h>

#include "os/process.h"
#include "os/windows/process/spawn.h"

/* By the C library's rules: backslashes are doubled where a quote follows, and only there. */
static void write_quoted(tenon_buffer *line, const char *word) {
    tenon_buffer_putc(line, '"');
    while (*word) {
        size_t backslashes = strspn(word, "\\");
        const char *next = word + backslashes;
        tenon_buffer_append(line, word, backslashes);
        if (!*next || *next == '"')
            tenon_buffer_append(line, word, backslashes);
        if (*next == '"')
            tenon_buffer_putc(line, '\\');
        word = next + (*next != '\0');
        tenon_buffer_append(line, next, (size_t)(word - next));
    }
    tenon_buffer_putc(line, '"');
}

/* Some programs know a switch only without quotes. Those of Cygwin and MSYS, such as Git's, would
 * expand globs, braces and ~ outside them. */
static void write_word(tenon_buffer *line, const char *word, const char *plain_marks) {
    const char *at = word;
    while (*at &&
           (tenon_ascii_is_letter(*at) || tenon_ascii_is_digit(*at) || strchr(plain_marks, *at)))
        at++;
    if (*word && !*at)
        tenon_buffer_puts(line, word);
    else
        write_quoted(line, word);
}

void tenon_write_command_line(tenon_buffer *line, const char *const *arguments) {
    write_word(line, arguments[0], "\\:._-");
    for (size_t i = 1; arguments[i]; i++) {
        tenon_buffer_putc(line, ' ');
        write_word(line, arguments[i], "\\/:._-+=,");
    }
}

/* No quoting holds for these. A quote ends the quotes, % and ! expand variables inside them, and a
 * script that writes %~1 has the rest read again without them. */
static bool is_safe_for_script(const char *word) {
    for (; *word; word++)
        if (((unsigned char)*word < ' ' && *word != '\t') || strchr("\"%!&|<>", *word))
            return false;
    return true;
}

/* /d skips the registry's AutoRun, /v:OFF leaves ! alone, and /s drops only the outer quotes. */
int tenon_write_batch_line(tenon_buffer *line, const char *script, const char *const *arguments) {
    if (strpbrk(script, "\"%"))
        return EINVAL;
    tenon_buffer_printf(line, "cmd.exe /d /e:ON /v:OFF /s /c \"\"%s\"", script);
    for (size_t i = 1; arguments[i]; i++) {
        if (!is_safe_for_script(arguments[i]))
            return EINVAL;
        tenon_buffer_putc(line, ' ');
        write_word(line, arguments[i], "\\/:._-+@"); /* a script splits at = and , too */
    }
    tenon_buffer_putc(line, '"');
    return 0;
}

/* Double quotes serve both cmd.exe and PowerShell. What they cannot hold is put for PowerShell. */
void tenon_write_shell_words(tenon_buffer *out, const char *const *words) {
    for (size_t i = 0; words[i]; i++) {
        const char *word = words[i];
        const char *quote = *word && !word[strspn(word, TENON_PLAIN_LETTERS "\\")] ? ""
                            : strpbrk(word, "\"$`%")                               ? "'"
                                                                                   : "\"";
        tenon_buffer_printf(out, "%s%s", i ? " " : "", quote);
        for (; *word; word++)
            tenon_buffer_printf(out, *word == *quote ? "'%c" : "%c", *word);
        tenon_buffer_puts(out, quote);
    }
}
