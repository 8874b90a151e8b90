/* windows_names.c - what Windows' text, roots and reparse data mean, with no disk at hand. */
#include "os/windows/files/native.h"
#include "unit.h"

START_TEST(any_name_survives_the_way_there_and_back) {
    static const wchar_t units[] = {'a', 0x7f, 0x80, 0x7ff, 0x800, 0xd800, 0xdbff, 0xdc00, 0xffff};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        wchar_t name[7] = L"", back[7];
        char text[19];
        for (size_t i = 0; i < 6; i++)
            name[i] = units[unit_below(&seed, TENON_COUNT(units))];
        if (tenon_text_from_wide(name, 6, text, sizeof text) ||
            tenon_text_to_wide(tenon_string_of(text), back, 7) || wcscmp(name, back) ||
            tenon_text_to_wide(tenon_string_of(text), back, 6) != ENAMETOOLONG)
            ck_abort_msg("round %d", round);
    }
}
END_TEST

static const char *const no_names[] = {
    "\xc0\xaf",
    "\xe0\x80\xae",
    "\xed\xa0\xbd\xed\xb8\x80",
    "\xf4\x90\x80\x80",
    "\xc3",
    "\x80",
    "a:b",
    "a::$DATA",
    "a\\b",
    "a/b",
    "a*",
    "a<",
    "a\"",
    "a\n",
};

START_TEST(a_second_spelling_of_a_name_is_refused) {
    ck_assert_int_eq(tenon_native_name(no_names[_i], (wchar_t[WIDE_NAME_MAX]){0}), EILSEQ);
}
END_TEST

static const char *const roots[][3] = {
    {"c:\\a\\b", "C:/", "a\\b"},
    {"D:", "D:/", ""},
    {"/d:/a", "D:/", "a"},
    {"/d/a", "D:/", "a"},
    {"\\\\?\\e:\\a", "E:/", "a"},
    {"//./E:/a", "E:/", "a"},
    {"\\\\host\\share", "//host/share/", ""},
    {"//host\\share/a", "//host/share/", "a"},
    {"\\\\?\\UNC\\host\\share\\a", "//host/share/", "a"},
    {"\\\\.\\pipe\\a", "//./pipe/", "a"},
    {"\\\\?\\GLOBALROOT\\Device\\a", "//?/GLOBALROOT/", "Device\\a"},
    {"c:a", "", "c:a"},
    {"a\\b", "", "a\\b"},
};

START_TEST(a_root_has_one_real_form) {
    char root[TENON_PATH_MAX] = "";
    ck_assert_str_eq(tenon_path_take_root(root, roots[_i][0]), roots[_i][2]);
    ck_assert_str_eq(root, roots[_i][1]);
    ck_assert_uint_eq(tenon_path_root_size(root), strlen(root));
}
END_TEST

START_TEST(a_share_is_opened_by_its_nt_name) {
    wchar_t native[WIDE_PATH_MAX];
    ck_assert(!tenon_native_path("//host/share/a/../b", native));
    ck_assert(!wcscmp(native, L"\\??\\UNC\\host\\share\\b"));
}
END_TEST

START_TEST(paths_compare_in_any_case) {
    ck_assert(tenon_path_is_within("c:/\u00c9t\u00e9/A", "C:/\u00e9T\u00c9"));
    ck_assert(tenon_path_is_within("c:/a", "C:/"));
    ck_assert(!tenon_path_is_within("C:/\u00e9t\u00e8", "C:/\u00e9t\u00e9"));
    ck_assert(!tenon_path_is_within("C:/ab", "C:/a") && !tenon_path_is_within("C:/a", "C:/ab"));
}
END_TEST

START_TEST(only_a_tag_that_stands_for_a_name_makes_a_link) {
    static const ULONG links[] = {0xa0000003, 0xa000000c, 0xa000001d, 0xa0000fff};
    /* OneDrive, compression, deduplication, and an app's alias. */
    static const ULONG others[] = {0x9000601a, 0x80000017, 0x80000013, 0x8000001b};
    ULONG file = FILE_ATTRIBUTE_REPARSE_POINT, folder = file | FILE_ATTRIBUTE_DIRECTORY;
    ck_assert_int_eq(tenon_native_type(folder, links[_i]), TENON_FILE_LINK);
    ck_assert_int_eq(tenon_native_type(0, links[_i]), TENON_FILE_REGULAR);
    ck_assert_int_eq(tenon_native_type(file, others[_i]), TENON_FILE_REGULAR);
    ck_assert_int_eq(tenon_native_type(folder, others[_i]), TENON_FILE_FOLDER);
}
END_TEST

START_TEST(reparse_data_that_is_cut_short_leads_nowhere) {
    static const char data[] = "\x0c\0\0\xa0\x14\0\0\0\x02\0\x06\0\0\0\x02\0\x01\0\0\0"
                               "x\0a\0\\\0b\0";
    char target[TENON_PATH_MAX];
    ck_assert(!tenon_native_link_target((tenon_string){data, sizeof data - 1}, target));
    ck_assert_str_eq(target, "a/b");
    for (size_t size = 0; size < sizeof data - 1; size++)
        ck_assert_int_eq(tenon_native_link_target((tenon_string){data, size}, target), EINVAL);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, any_name_survives_the_way_there_and_back);
    tcase_add_loop_test(tests, a_second_spelling_of_a_name_is_refused, 0, TENON_COUNT(no_names));
    tcase_add_loop_test(tests, a_root_has_one_real_form, 0, TENON_COUNT(roots));
    tcase_add_test(tests, a_share_is_opened_by_its_nt_name);
    tcase_add_test(tests, paths_compare_in_any_case);
    tcase_add_loop_test(tests, only_a_tag_that_stands_for_a_name_makes_a_link, 0, 4);
    tcase_add_test(tests, reparse_data_that_is_cut_short_leads_nowhere);
}
