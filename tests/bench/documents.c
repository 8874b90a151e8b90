/* documents.c - reading and searching documents.
 *
 * The peer `commander` is Desktop Commander. $CALAMINE_PYTHON is a Python with python-calamine.
 */
#include "bench.h"

#include <stdlib.h>

static bench_entry reading(bench_server *server, const char *name, const char *more,
                           const char *contains) {
    const char *path = bench_quote(bench_format("%s/%s", bench_scratch(), name));
    return bench_calling(server,
                         &(bench_call){.tool = "read_file",
                                       .arguments = bench_format("{\"path\":%s%s}", path, more),
                                       .contains = contains});
}

static bench_entry searching(bench_server *server, const char *folder) {
    const char *arguments = bench_format("{\"path\":\"%s\",\"pattern\":\"^last$\"}", folder);
    return bench_calling(
        server, &(bench_call){.tool = "grep_files", .arguments = arguments, .contains = ":last"});
}

static bench_entry calamine(void) {
    const char *python = getenv("CALAMINE_PYTHON");
    if (!python)
        return (bench_entry){0};
    return bench_running(
        "python-calamine",
        bench_format("%s -c 'import sys, python_calamine as c; print(c.load_workbook(sys.argv[1])"
                     ".get_sheet_by_index(0).to_python()[-1])' %s/workbook.xlsx",
                     python, bench_scratch()),
        "last");
}

int main(int argc, char **argv) {
    bench_begin(argc, argv, BENCH_ALL_CORES);
    const char *folder = bench_scratch();
    bench_time_command(bench_format("python3 %s %s", MAKE_DOCUMENTS, folder), NULL);
    bench_server *tenon = bench_tenon(
        "tenon", bench_format("%s --undo-dir %s/journal --max-result 50000000", folder, folder));

    bench_entry whole = reading(tenon, "workbook.xlsx", "", "last");
    BENCH_ROW("a workbook of 100,000 rows", whole, bench_faster(1.5, calamine()));
    BENCH_ROW("its first 100 rows", reading(tenon, "workbook.xlsx", ",\"head\":103", "| 100 |"),
              bench_faster(20, bench_named("the whole", whole)));
    BENCH_ROW("a Word file of 5 MB of XML", reading(tenon, "long.docx", "", "last"),
              bench_faster(4, reading(bench_peer("commander"), "long.docx", "", NULL)));
    BENCH_ROW(
        "a PDF of 200 pages", reading(tenon, "long.pdf", "", "last"),
        bench_within(1.1, bench_running("pdftotext",
                                        bench_format("pdftotext %s/long.pdf -", folder), "last")));
    BENCH_ROW("a second grep of 1,000 documents", searching(tenon, "documents"),
              bench_within(2, bench_named("as plain text", searching(tenon, "texts"))));
    return bench_end();
}
