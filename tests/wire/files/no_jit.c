/* no_jit.c - linked into tenon, makes it run as where PCRE2 has no JIT or may not use it. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name
int __wrap_pcre2_jit_compile_8(pcre2_code *code, uint32_t options);

int __wrap_pcre2_jit_compile_8(pcre2_code *code, uint32_t options) {
    (void)code, (void)options;
    return PCRE2_ERROR_JIT_BADOPTION;
}
