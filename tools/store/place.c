#include "place.h"

#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

static const char *in_home(tenon_setup *setup, const char *path) {
    const char *home = getenv("HOME");
    if (!home || !*home) {
        const struct passwd *user = getpwuid(getuid());
        home = user ? user->pw_dir : "";
    }
    return *home ? tenon_setup_format(setup, "%s/%s", home, path) : NULL;
}

static const char *path_for(tenon_setup *setup, const char *chosen) {
    if (!chosen) {
        const char *data = getenv("XDG_DATA_HOME");
        if (data && *data == '/') /* its specification says to ignore any other */
            return tenon_setup_format(setup, "%s/tenon/store.db", data);
        return in_home(setup, ".local/share/tenon/store.db");
    }
    /* No shell reads a client's configuration. */
    if (!strncmp(chosen, "~/", 2))
        return in_home(setup, chosen + 2);
    /* To SQLite these would not be the names of files. */
    if (*chosen == ':' || !strncmp(chosen, "file:", 5))
        return tenon_setup_format(setup, "./%s", chosen);
    return chosen;
}

/* SQLite keeps its log beside the file that a link leads to, which need not exist yet. */
static const char *follow_links(tenon_setup *setup, const char *path) {
    enum { MOST_LINKS = 40 };
    char target[PATH_MAX];
    ssize_t size;
    for (int i = 0; i < MOST_LINKS && (size = readlink(path, target, sizeof target)) > 0; i++) {
        const char *slash = strrchr(path, '/');
        int folder = slash && *target != '/' ? (int)(slash + 1 - path) : 0;
        path = tenon_setup_format(setup, "%.*s%.*s", folder, path, (int)size, target);
    }
    return path;
}

const char *store_claim_place(tenon_setup *setup, const char *chosen) {
    static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
    const char *path = path_for(setup, chosen);
    if (!path)
        return NULL;
    path = follow_links(setup, path);
    for (size_t i = 0; i < TENON_COUNT(endings); i++)
        tenon_setup_hide(setup, tenon_setup_format(setup, "%s%s", path, endings[i]));
    return path;
}
