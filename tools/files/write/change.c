#include "change.h"

#include "save.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Takes a partial append back, unless another process has added to the file meanwhile. */
static int append(const struct target *target, tenon_string bytes) {
    off_t size = target->place.status.st_size;
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put = write(target->file, bytes.data + done, bytes.size - done);
        if (put < 0 && errno != EINTR) {
            int error = errno;
            if (done && lseek(target->file, 0, SEEK_END) == size + (off_t)done &&
                ftruncate(target->file, size) < 0)
                return errno;
            return error;
        }
        done += put < 0 ? 0 : (size_t)put;
    }
    return 0;
}

tenon_result files_rewrite(struct files_state *state, const char *action, struct target *target,
                           int flags, files_plan *plan, void *context) {
    (void)state, (void)action;
    tenon_place *place = &target->place;
    TENON_STEP(files_find(target, TENON_FIND_WRITABLE | flags));
    TENON_STEP(files_need_file_name(target));
    if (place->exists) {
        TENON_STEP(files_need_regular(target));
        int error = tenon_place_open_entry(place, place->folder, place->name, TENON_OPEN_READ,
                                           &target->file, &place->info);
        TENON_STEP(files_check(target, "read", error == EACCES && flags ? 0 : error));
    }
    struct rewrite rewrite = {0};
    tenon_result answer = plan(target, context, &rewrite);
    TENON_STEP(answer);
    if (rewrite.kind == REWRITE_NOTHING)
        return answer;
    if (rewrite.kind == REWRITE_APPEND && place->exists) {
        tenon_file_close(&target->file);
        TENON_STEP(files_open(target, TENON_OPEN_APPEND));
        TENON_STEP(files_check(target, "append to", append(target, rewrite.bytes)));
    } else {
        TENON_STEP(files_save(target, rewrite.bytes));
    }
    tenon_entry_describe(place->folder, place->name, &place->info);
    return answer;
}
