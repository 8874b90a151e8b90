/* in_locale.c - the basics in a program that follows the user's locale, as an author's may. */
#include <locale.h>

#include "basics.h"

int main(int argc, char **argv) {
    setlocale(LC_ALL, "");
    const tenon_program program = {
        .name = "in-locale", .version = "1", .toolsets = TENON_TOOLSETS(basics_toolset())};
    return tenon_main(&program, argc, argv);
}
