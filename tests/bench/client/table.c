/* table.c - taking the rounds of a row, and printing it. */
#include "client.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct standing {
    double *turns;
    const char *failure;
};

static bool trial_failed;

bool any_trial_failed(void) {
    return trial_failed;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double take_turn(const bench_entry *entry) {
    static double samples[1 << 16];
    size_t count = 0;
    double end = bench_now() + settings.turn;
    do {
        samples[count] = entry->sample(entry->state);
        if (isnan(samples[count++]))
            return NAN;
    } while (count < sizeof samples / sizeof *samples && bench_now() < end);
    return median(samples, count);
}

/* Round 0 warms up. Each round begins with another entry, so that none always follows the same. */
static struct standing *take_rounds(const bench_entry *entries, size_t count) {
    size_t rounds = (size_t)settings.rounds + 1;
    struct standing *standings = bench_alloc(count * sizeof *standings);
    for (size_t i = 0; i < count; i++)
        standings[i].turns = bench_alloc(rounds * sizeof(double));

    for (size_t round = 0; round < rounds; round++) {
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (round + turn) % count;
            if (!entries[i].name || standings[i].failure)
                continue;
            standings[i].turns[round] = take_turn(&entries[i]);
            if (isnan(standings[i].turns[round]))
                standings[i].failure = bench_format("%s", last_failure());
        }
    }
    return standings;
}

static double figure_of(const struct standing *standing) {
    return standing->failure ? NAN : median(standing->turns + 1, (size_t)settings.rounds);
}

static void print_figure(const bench_entry *entry, double figure) {
    if (entry->bytes)
        printf("%9.2f MB", figure / (1 << 20));
    else if (figure < 1e-3)
        printf("%9.2f us", figure * 1e6);
    else
        printf("%9.2f ms", figure * 1e3);
}

static void print_comparison(const bench_entry *entry, const char *trial, double ratio) {
    if (entry->faster > 0 || (entry->within <= 0 && ratio < 1 && !entry->bytes))
        printf("   %s is %.2fx as fast", trial, 1 / ratio);
    else
        printf("   %s takes %.2fx", trial, ratio);

    if (entry->faster > 0)
        printf(" (at least %gx: %s)", entry->faster, ratio * entry->faster <= 1 ? "met" : "MISSED");
    if (entry->within > 0)
        printf(" (at most %gx: %s)", entry->within, ratio <= entry->within ? "met" : "MISSED");
}

double bench_row(const char *work, const bench_entry *entries, size_t count) {
    if (!bench_wanted(work) || !entries[0].name)
        return NAN;
    printf("\n%s\n", work);
    fflush(stdout);

    const struct standing *standings = take_rounds(entries, count);
    double trial = figure_of(&standings[0]);
    trial_failed |= isnan(trial);

    for (size_t i = 0; i < count; i++) {
        if (!entries[i].name)
            continue;
        printf("  %-24s", entries[i].name);
        const char *failure = standings[i].failure;
        double figure = figure_of(&standings[i]);
        if (failure)
            printf("   FAILED: %.*s", (int)strcspn(failure, "\n"), failure);
        else
            print_figure(&entries[i], figure);
        if (i > 0 && !isnan(trial / figure))
            print_comparison(&entries[i], entries[0].name, trial / figure);
        printf("\n");
    }
    fflush(stdout);
    return trial;
}
