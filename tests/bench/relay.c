/* relay.c - runs its command line on Windows' own pipes, which Node needs, and wine does not give.
 */
#include <stdlib.h>
#include <windows.h>

enum { CHUNK = 1 << 20 };

static DWORD WINAPI pump(void *ends) {
    HANDLE from = ((HANDLE *)ends)[0], to = ((HANDLE *)ends)[1];
    char *bytes = malloc(CHUNK);
    DWORD size;
    while (bytes && ReadFile(from, bytes, CHUNK, &size, NULL) && size &&
           WriteFile(to, bytes, size, &size, NULL))
        ;
    free(bytes);
    return !CloseHandle(to);
}

int main(void) {
    HANDLE input[2] = {GetStdHandle(STD_INPUT_HANDLE)};
    HANDLE output[2] = {NULL, GetStdHandle(STD_OUTPUT_HANDLE)};
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION child;
    wchar_t *command = wcsstr(GetCommandLineW(), L" -- ");
    if (!command || !CreatePipe(&start.hStdInput, &input[1], NULL, CHUNK) ||
        !CreatePipe(&output[0], &start.hStdOutput, NULL, CHUNK))
        return EXIT_FAILURE;
    start.hStdError = CreateFileW(L"NUL", GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    const HANDLE inherited[] = {start.hStdInput, start.hStdOutput, start.hStdError};
    for (int i = 0; i < 3; i++)
        SetHandleInformation(inherited[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    if (!CreateProcessW(NULL, command + 4, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))
        return EXIT_FAILURE;
    CloseHandle(start.hStdOutput);
    CreateThread(NULL, 0, pump, input, 0, NULL);
    return (int)pump(output);
}
