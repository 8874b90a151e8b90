/* helper.c - for Windows, the few programs that tests elsewhere take from the system. Its first
 * word says which it is to be. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { LIFE_MILLISECONDS = 200000, MOST = 1 << 17 };

/* As UTF-8, with a NUL after it. */
static void put(const wchar_t *text) {
    static char bytes[MOST];
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
    fwrite(bytes, 1, (size_t)size, stdout);
}

static int copy(FILE *from, FILE *to) {
    static char bytes[MOST];
    for (size_t size; from && (size = fread(bytes, 1, sizeof bytes, from));)
        fwrite(bytes, 1, size, to);
    return !from;
}

/* Prints both numbers, and writes them to the file `pids`. */
static int leave_child(void) {
    wchar_t program[MAX_PATH], line[] = L"helper hang";
    PROCESS_INFORMATION child;
    GetModuleFileNameW(NULL, program, MAX_PATH);
    if (!CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL,
                        &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child))
        return 1;
    FILE *note = fopen("pids.new", "w");
    fprintf(note, "%lu %lu", GetCurrentProcessId(), child.dwProcessId);
    printf("%lu %lu", GetCurrentProcessId(), child.dwProcessId);
    return fclose(note) || fflush(stdout) || rename("pids.new", "pids");
}

static int is_running(DWORD pid) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, pid);
    return process && WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
}

int wmain(int count, wchar_t **words);

int wmain(int count, wchar_t **words) {
    for (int fd = 0; fd < 3; fd++)
        _setmode(fd, _O_BINARY);
    const wchar_t *word = count > 2 ? words[2] : L"";
    wchar_t folder[MAX_PATH];
#define IS(name) (count > 1 && !wcscmp(words[1], L"" name))
    if (IS("args"))
        for (int i = 2; i < count; i++)
            put(words[i]);
    if (IS("env"))
        for (const wchar_t *at = GetEnvironmentStringsW(); *at; at += wcslen(at) + 1)
            put(at);
    if (IS("pwd") && GetCurrentDirectoryW(MAX_PATH, folder))
        put(folder);
    if (IS("cat"))
        return copy(*word ? _wfopen(word, L"rb") : stdin, stdout);
    if (IS("exit"))
        return fputs("out\n", stdout), fputs("err\n", stderr), (int)wcstoul(word, NULL, 0);
    if (IS("reply")) /* on a channel, which stays open */
        WriteFile(GetStdHandle(STD_INPUT_HANDLE), "back\n", 5, &(DWORD){0}, NULL);
    if (IS("crash"))
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    if (IS("running"))
        return !is_running(wcstoul(word, NULL, 10));
    if ((IS("leave") || IS("leave-and-hang")) && leave_child())
        return 1;
    if (IS("hang") || IS("leave-and-hang") || IS("reply"))
        Sleep(LIFE_MILLISECONDS);
    while (IS("yes") && puts("yyyyyyyyyyyyyyy") >= 0)
        continue;
    return 0;
}
