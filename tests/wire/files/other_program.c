/* other_program.c - what another Windows program does to a file: WORD PATH [NUMBER]. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* Keeps it open to write, sharing what the number says, until its input ends. */
static int hold(const wchar_t *path, DWORD sharing) {
    if (CreateFileW(path, GENERIC_READ | GENERIC_WRITE, sharing, NULL, OPEN_EXISTING, 0, NULL) ==
        INVALID_HANDLE_VALUE)
        return EXIT_FAILURE;
    puts("held");
    fflush(stdout);
    getchar();
    return EXIT_SUCCESS;
}

int wmain(int count, wchar_t **words);

int wmain(int count, wchar_t **words) {
    DWORD number = count > 3 ? wcstoul(words[3], NULL, 10) : 0;
    WIN32_FIND_DATAW found;
    if (!wcscmp(words[1], L"hold"))
        return hold(words[2], number);
    if ((number && !SetFileAttributesW(words[2], number)) ||
        FindFirstFileW(words[2], &found) == INVALID_HANDLE_VALUE)
        return EXIT_FAILURE;
    if (!wcscmp(words[1], L"short-name"))
        printf("%ls", found.cAlternateFileName);
    else
        printf("%lu", found.dwFileAttributes);
    return EXIT_SUCCESS;
}
