/* interfaces.c - the same calls through stdio, the command line and the library, at three sizes. */
#include <stdio.h>
#include <tenon/toolsets.h>

#include "bench.h"

enum { MAX_WORDS = 3 };

/* A value of @ is the row's text, which the file "text" holds as well. */
static const struct work {
    const char *tool;
    struct {
        const char *key, *value;
    } words[MAX_WORDS];
    bool grows;
} works[] = {
    {"echo", {{"text", "@"}}, true},
    {"write_file", {{"path", "written"}, {"content", "@"}}, true},
    {"read_text_file", {{"path", "text"}}, true},
    {"read_media_file", {{"path", "text"}}, true},
    {"read_multiple_files", {{"paths", "[\"text\"]"}}, true},
    {"grep_files", {{"path", "text"}, {"pattern", "qu.ck"}}, true},
    {"edit_file",
     {{"path", "text"},
      {"edits", "[{\"oldText\":\"last\",\"newText\":\"final\"}]"},
      {"dryRun", "true"}},
     true},
    {"cas_add", {{"content", "@"}}, true},
    {"json_tool", {{"operation", "format"}, {"json", "@"}}, true},
    {"run_command", {{"command", "cat"}, {"stdin", "@"}}, true},
    {"append_file", {{"path", "appended"}, {"content", "a line"}}, false},
    {"create_directory", {{"path", "made"}}, false},
    {"list_directory", {{"path", "."}}, false},
    {"list_directory_with_sizes", {{"path", "."}}, false},
    {"directory_tree", {{"path", "."}}, false},
    {"search_files", {{"path", "."}, {"pattern", "**/t*"}}, false},
    {"get_file_info", {{"path", "text"}}, false},
    {"cas_list", {{0}}, false},
    {"evo_list", {{0}}, false},
    {"evo_head", {{"subject", "notes"}}, false},
    {"calculator", {{"expression", "2^10/3"}}, false},
    {"generate_uuid", {{0}}, false},
    {"get_current_datetime", {{"timezone", "Asia/Tokyo"}}, false},
};

static tenon_registry *registry;

static double invoke(void *state) {
    const bench_call *call = state;
    double start = bench_now();
    tenon_answer *answer = tenon_invoke(registry, call->tool, call->arguments);
    bool answered = answer && answer->result.outcome == TENON_OK;
    tenon_answer_free(answer);
    return answered ? bench_now() - start : bench_failed("the call failed");
}

static const char *make_text(size_t size) {
    const char *line =
        "\"The quick brown fox, naïve as ever, jumps over the \\\"lazy\\\" dog.\",\n";
    const char *text = bench_format("[%s\"last\"]\n", bench_repeat(line, size));
    FILE *file = fopen(bench_format("%s/text", bench_scratch()), "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        bench_die("cannot write the text");
    return text;
}

/* Each interface writes a file of its own, as a server refuses one that another has changed. */
static const char *value_for(const char *value, const char *interface) {
    return strcmp(value, "written") ? value : bench_format("written by %s", interface);
}

static bench_call call_of(const struct work *work, const char *text, const char *interface) {
    const char *members = "";
    for (size_t i = 0; i < MAX_WORDS && work->words[i].key; i++) {
        const char *value = work->words[i].value;
        members = bench_format("%s%s\"%s\":%s", members, i ? "," : "", work->words[i].key,
                               bench_quote(*value == '@' ? text : value_for(value, interface)));
    }
    return (bench_call){.tool = work->tool, .arguments = bench_format("{%s}", members)};
}

static void time_work(const struct work *work, const char *size, const char *text,
                      bench_server *server, const char *options) {
    const char *command =
        bench_format("'%s' %s call %s", bench_built("tenon"), options, work->tool);
    for (size_t i = 0; i < MAX_WORDS && work->words[i].key; i++) {
        const char *value = work->words[i].value;
        command = bench_format("%s '%s=%s'", command, work->words[i].key,
                               *value == '@' ? bench_format("@%s/text", bench_scratch())
                                             : value_for(value, "call"));
    }
    bench_call served = call_of(work, text, "stdio"), invoked = call_of(work, text, "library");
    BENCH_ROW(bench_format("%s, %s", work->tool, size), bench_calling(server, &served),
              bench_running("tenon call", command, NULL),
              bench_sampling("library", invoke, &invoked));
}

int main(int argc, char **argv) {
    bench_begin(argc, argv, BENCH_ONE_CORE);
    const char *const words[] = {
        "--root",          bench_scratch(), "--store", bench_format("%s/store.db", bench_scratch()),
        "--max-result",    "60000000",      "--tools", "files,store,basics,examples",
        "--allow-command", "cat",           NULL};
    tenon_error error;
    registry =
        tenon_registry_open(TENON_TOOLSETS(files_toolset(), store_toolset(), basics_toolset(),
                                           process_toolset(), examples_toolset()),
                            words, &error);
    if (!registry)
        bench_die("%s", error.message);
    const char *options = "";
    for (const char *const *word = words; *word; word++)
        options = bench_format("%s '%s'", options, *word);
    bench_server *server = bench_tenon("stdio", options);

    static const struct {
        const char *name;
        size_t bytes;
    } sizes[] = {{"1 KB", 1000}, {"1 MB", 1000000}, {"10 MB", 10000000}};
    for (size_t size = 0; size < TENON_COUNT(sizes); size++) {
        const char *text = make_text(sizes[size].bytes);
        for (size_t i = 0; i < TENON_COUNT(works); i++)
            if (works[i].grows || size == 0)
                time_work(&works[i], works[i].grows ? sizes[size].name : "small", text, server,
                          options);
    }
    tenon_registry_free(registry);
    return bench_end();
}
