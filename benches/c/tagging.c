/* Times taggers in turns. Prints a line for each: its median CPU seconds, and what it found.
 *
 *     tagging TOKENS TEXT [WAY MODEL]...
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "passes.h"
#include "support.h"

/* Rounds go on for BUDGET_SECONDS, within these bounds. */
enum { MIN_ROUNDS = 3, MAX_ROUNDS = 31, BUDGET_SECONDS = 2 };

typedef struct {
    const char *name;
    void *(*set_up)(const char *model_path, const Input *input);
    Pass *pass;
} Way;

static const Way WAYS[] = {
    {"crfsuite", crfsuite_set_up, crfsuite_plain},
    {"crfsuite-confidence", crfsuite_set_up, crfsuite_confidence},
    {"crfsuite-open", crfsuite_set_up, crfsuite_open},
    {"crfpp", crfpp_set_up, crfpp_plain},
    {"crfpp-best", crfpp_set_up, crfpp_best},
    {"whole", nerlet_set_up, nerlet_whole},
    {"whole-least", nerlet_set_up_least, nerlet_whole},
    {"by-line", nerlet_set_up, nerlet_by_line},
    {"by-line-least", nerlet_set_up_least, nerlet_by_line},
    {"chunks", nerlet_set_up, nerlet_chunks},
    {"gathered", nerlet_set_up, nerlet_gathered},
    {"confidence", nerlet_set_up, nerlet_confidence},
    {"best", nerlet_set_up, nerlet_best},
    {"columns", nerlet_set_up, nerlet_columns},
    {"open", nerlet_set_up_least, nerlet_open},
};

typedef struct {
    Pass *pass;
    void *state;
    size_t found;
    double seconds[MAX_ROUNDS];
} Contender;

static Contender enter(const char *way, const char *model_path, const Input *input) {
    for (size_t i = 0; i < sizeof WAYS / sizeof *WAYS; i++) {
        if (strcmp(WAYS[i].name, way) == 0) {
            return (Contender){.pass = WAYS[i].pass, .state = WAYS[i].set_up(model_path, input)};
        }
    }
    fail(way, "is no way of tagging");
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *seconds, size_t count) {
    qsort(seconds, count, sizeof *seconds, ascending);
    return (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;
}

int main(int argc, char **argv) {
    if (argc < 5 || argc % 2 == 0) fail("usage", "tagging TOKENS TEXT [WAY MODEL]...");
    Input input = {.corpus = corpus_read(argv[1])};
    input.text = read_file(argv[2], &input.len);
    size_t count = (size_t)(argc - 3) / 2, rounds = 0;
    Contender *contenders = allocate(count, sizeof *contenders), *end = contenders + count;
    for (size_t i = 0; i < count; i++) {
        contenders[i] = enter(argv[3 + 2 * i], argv[4 + 2 * i], &input);
    }

    /* In turns, so that a slow spell of the machine hits everyone alike. Each timed pass follows
     * an untimed one of the same tagger, since a program does not switch taggers. */
    const double deadline = now() + BUDGET_SECONDS;
    for (; rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && now() < deadline); rounds++) {
        for (Contender *one = contenders; one < end; one++) {
            one->pass(one->state, &input);
            double start = now();
            one->found = one->pass(one->state, &input);
            one->seconds[rounds] = now() - start;
        }
    }
    for (Contender *one = contenders; one < end; one++) {
        printf("%.9f %zu\n", median(one->seconds, rounds), one->found);
    }
    return 0;
}
