/* unit.h - what every unit test shares. Each test program defines unit_suite. */
#ifndef TENON_TESTS_UNIT_H
#define TENON_TESTS_UNIT_H

#include <check.h>
#include <tenon/tenon.h>

void unit_suite(TCase *tests);

/* SplitMix64: a property test seeds it with a constant, so that a failure repeats. */
static inline uint64_t unit_random(uint64_t *seed) {
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
}

static inline size_t unit_below(uint64_t *seed, size_t limit) {
    return (size_t)(unit_random(seed) % limit);
}

#endif
