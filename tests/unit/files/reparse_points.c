/* reparse_points.c - the file tools among junctions, symlinks and OneDrive's placeholders.
 *
 * Wine has none of them, so the linker puts a stand-in around the NT calls, which reports plain
 * files and folders as reparse points. What those really hold is bait that no answer may show.
 */
#include "os/windows/files/native.h"

#include "files.h"
#include "scratch.h"

#include <stdio.h>

#define TAG_CLOUD 0x9000601aU
#define NT_REPARSE_POINT_ENCOUNTERED ((NTSTATUS)0xc000050b)

static struct point {
    uint64_t inode;
    ULONG tag, flags;
    wchar_t target[MAX_PATH];
    int followed; /* how often it was opened so that the system would act on its tag */
} points[8];
static size_t point_count;

__typeof__(NtCreateFile) __real_NtCreateFile, __wrap_NtCreateFile;
__typeof__(NtFsControlFile) __real_NtFsControlFile, __wrap_NtFsControlFile;
__typeof__(NtQueryDirectoryFile) __real_NtQueryDirectoryFile, __wrap_NtQueryDirectoryFile;
__typeof__(NtQueryInformationFile) __real_NtQueryInformationFile, __wrap_NtQueryInformationFile;

static struct point *point_with(uint64_t inode) {
    for (size_t i = 0; i < point_count; i++)
        if (points[i].inode == inode)
            return &points[i];
    return NULL;
}

static struct point *point_of(HANDLE file) {
    uint64_t inode = 0;
    __real_NtQueryInformationFile(file, &(IO_STATUS_BLOCK){0}, &inode, sizeof inode,
                                  FileInternalInformation);
    return point_with(inode);
}

NTSTATUS __wrap_NtCreateFile(HANDLE *file, ACCESS_MASK access, OBJECT_ATTRIBUTES *object,
                             IO_STATUS_BLOCK *io, LARGE_INTEGER *size, ULONG attributes,
                             ULONG sharing, ULONG disposition, ULONG options, void *extended,
                             ULONG extended_size) {
    if (object->Attributes & OBJ_DONT_REPARSE)
        return NT_REPARSE_POINT_ENCOUNTERED;
    if (object->RootDirectory && wcschr(object->ObjectName->Buffer, L'\\'))
        abort(); /* The system would follow whatever is on the way. */
    NTSTATUS status = __real_NtCreateFile(file, access, object, io, size, attributes, sharing,
                                          disposition, options, extended, extended_size);
    struct point *point = NT_SUCCESS(status) ? point_of(*file) : NULL;
    if (point && object->RootDirectory && !(options & FILE_OPEN_REPARSE_POINT))
        point->followed++;
    return status;
}

NTSTATUS __wrap_NtQueryInformationFile(HANDLE file, IO_STATUS_BLOCK *io, void *data, ULONG size,
                                       FILE_INFORMATION_CLASS kind) {
    NTSTATUS status = __real_NtQueryInformationFile(file, io, data, size, kind);
    const struct point *point = point_of(file);
    FILE_ATTRIBUTE_TAG_INFORMATION *tag = data;
    if (point && kind == FileAttributeTagInformation) {
        tag->FileAttributes |= FILE_ATTRIBUTE_REPARSE_POINT;
        tag->ReparseTag = point->tag;
    } else if (point && kind == FileBasicInformation) {
        ((FILE_BASIC_INFORMATION *)data)->FileAttributes |= FILE_ATTRIBUTE_REPARSE_POINT;
    }
    return status;
}

NTSTATUS __wrap_NtQueryDirectoryFile(HANDLE folder, HANDLE event, PIO_APC_ROUTINE routine,
                                     void *context, IO_STATUS_BLOCK *io, void *batch, ULONG size,
                                     FILE_INFORMATION_CLASS kind, BOOLEAN only_one,
                                     UNICODE_STRING *pattern, BOOLEAN restart) {
    NTSTATUS status = __real_NtQueryDirectoryFile(folder, event, routine, context, io, batch, size,
                                                  kind, only_one, pattern, restart);
    for (char *at = batch; !status && kind == FileIdFullDirectoryInformation;) {
        FILE_ID_FULL_DIR_INFORMATION *entry = (void *)at;
        const struct point *point = point_with((uint64_t)entry->FileId.QuadPart);
        if (point) {
            entry->FileAttributes |= FILE_ATTRIBUTE_REPARSE_POINT;
            entry->EaSize = point->tag;
        }
        if (!entry->NextEntryOffset)
            break;
        at += entry->NextEntryOffset;
    }
    return status;
}

NTSTATUS __wrap_NtFsControlFile(HANDLE file, HANDLE event, PIO_APC_ROUTINE routine, void *context,
                                IO_STATUS_BLOCK *io, ULONG code, void *in, ULONG in_size, void *out,
                                ULONG out_size) {
    const struct point *point = code == FSCTL_GET_REPARSE_POINT ? point_of(file) : NULL;
    if (!point)
        return __real_NtFsControlFile(file, event, routine, context, io, code, in, in_size, out,
                                      out_size);
    ULONG size = (ULONG)wcslen(point->target) * 2;
    ULONG head[] = {point->tag, 0, size << 16, 0, point->flags};
    size_t start = point->tag == IO_REPARSE_TAG_SYMLINK ? 20 : 16;
    memcpy(out, head, start);
    memcpy((char *)out + start, point->target, size);
    io->Information = start + size;
    return 0;
}

static struct point *mark(const char *path, ULONG tag) {
    tenon_file_info info;
    ck_assert(!tenon_path_describe(path, &info));
    points[point_count] = (struct point){.inode = info.id.inode, .tag = tag};
    return &points[point_count++];
}

static void junction(const char *path, const char *target) {
    char bait[64];
    wchar_t native[WIDE_PATH_MAX];
    scratch_folder(path);
    (void)snprintf(bait, sizeof bait, "%s/f", path);
    scratch_write(bait, "bait");
    ck_assert(!tenon_native_path(target, native));
    wcscpy(mark(path, IO_REPARSE_TAG_MOUNT_POINT)->target, native);
}

static void symbolic_link(const char *path, const wchar_t *target) {
    scratch_write(path, "bait");
    struct point *point = mark(path, IO_REPARSE_TAG_SYMLINK);
    wcscpy(point->target, target);
    point->flags = *target != L'\\';
}

static tenon_registry *registry;

static void start(void) {
    point_count = 0;
    scratch_folder("work");
    scratch_folder("work/real");
    scratch_folder("outside");
    scratch_write("work/real/f", "inside");
    scratch_write("work/vault", "bait");
    scratch_write("outside/f", "bait");
    registry = tenon_registry_open(
        TENON_TOOLSETS(files_toolset()),
        (const char *[]){"--root", "work", "--hide", "vault", "--undo-dir", "journal", NULL}, NULL);
    ck_assert_ptr_nonnull(registry);
}

static void stop(void) {
    tenon_registry_free(registry);
    for (size_t i = 0; i < point_count; i++)
        ck_assert(points[i].tag == TAG_CLOUD || !points[i].followed);
}

/* `more` is the arguments after the path. */
static void expect(const char *tool, const char *path, const char *more, const char *words) {
    char arguments[256];
    (void)snprintf(arguments, sizeof arguments, "{\"path\":\"%s\"%s}", path, more);
    tenon_answer *answer = tenon_invoke(registry, tool, arguments);
    if (!strstr(answer->text, words) || strstr(answer->text, "bait"))
        ck_abort_msg("%s %s gave %s", tool, arguments, answer->text);
    tenon_answer_free(answer);
}

START_TEST(a_link_that_stays_inside_leads_to_its_target) {
    junction("work/j", "work/real");
    symbolic_link("work/real/s", L"..\\j\\f");
    expect("read_text_file", "j/f", "", "inside");
    expect("write_file", "real/s", ",\"content\":\"changed\"", "Successfully");
    expect("read_text_file", "real/f", "", "changed");
}
END_TEST

START_TEST(a_link_that_leads_outside_is_refused) {
    junction("work/j", "outside");
    symbolic_link("work/up", L"..\\outside\\f");
    symbolic_link("work/device", L"\\Device\\HarddiskVolume1\\f");
    symbolic_link("work/volume", L"\\??\\Volume{0}\\f");
    static const char *const paths[] = {"j/f", "J/new", "up", "device", "volume"};
    for (size_t i = 0; i < TENON_COUNT(paths); i++) {
        expect("read_text_file", paths[i], "", "outside the allowed");
        expect("write_file", paths[i], ",\"content\":\"x\"", "outside the allowed");
    }
    expect("list_directory", "j", "", "outside the allowed");
    expect("grep_files", "", ",\"pattern\":\"b.it\"", "No matches");
    expect("search_files", "", ",\"pattern\":\"j/f\"", "No matches");
}
END_TEST

START_TEST(a_link_passes_no_rule) {
    scratch_folder("work/.ssh");
    scratch_write("work/.ssh/f", "bait");
    junction("work/keys", "work/.ssh");
    symbolic_link("work/s", L"VAULT");
    symbolic_link("work/loop", L"loop");
    expect("read_text_file", "keys/f", "", "a secret");
    expect("read_text_file", "s", "", "hidden");
    expect("read_text_file", "loop", "", "too many");
}
END_TEST

/* As when a link is swapped in after the look at it. */
START_TEST(nothing_opens_through_a_link) {
    tenon_file work, file;
    char way[TENON_PATH_MAX];
    junction("work/j", "outside");
    scratch_folder("work/j/below");
    symbolic_link("work/s", L"real\\f");
    ck_assert(!tenon_path_open("work", TENON_OPEN_FOLDER, &work));
    ck_assert_int_eq(tenon_entry_open(work, "s", TENON_OPEN_READ, &file), ELOOP);
    ck_assert_int_eq(tenon_entry_open(work, "j", TENON_OPEN_FOLDER, &file), ENOTDIR);
    ck_assert_int_eq(tenon_folder_open_beneath(work, "j/below", &file), ELOOP);
    ck_assert_int_eq(tenon_folder_open_beneath(work, "real/..", &file), EINVAL);
    (void)snprintf(way, sizeof way, "%s/work/j/below", scratch_path());
    ck_assert_int_eq(tenon_folder_open_beneath(TENON_NO_FILE, way, &file), ELOOP);
    tenon_file_close(&work);
}
END_TEST

START_TEST(a_placeholder_is_an_ordinary_file_read_through_its_filter) {
    mark("work/real", TAG_CLOUD);
    const struct point *file = mark("work/real/f", TAG_CLOUD);
    expect("list_directory", "", "", "[DIR] real");
    expect("list_directory", "real", "", "[FILE] f");
    expect("get_file_info", "real/f", "", "isFile: true");
    ck_assert_int_eq(file->followed, 0); /* or it would have been downloaded */
    expect("read_text_file", "real/f", "", "inside");
    ck_assert_int_gt(file->followed, 0);
    expect("grep_files", "", ",\"pattern\":\"inside\"", "real/f");
    expect("append_file", "real/f", ",\"content\":\"!\"", "Successfully");
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_link_that_stays_inside_leads_to_its_target);
    tcase_add_test(tests, a_link_that_leads_outside_is_refused);
    tcase_add_test(tests, a_link_passes_no_rule);
    tcase_add_test(tests, nothing_opens_through_a_link);
    tcase_add_test(tests, a_placeholder_is_an_ordinary_file_read_through_its_filter);
}
