/* Tags each line of the file TEXT with the model in the file MODEL, in the smallest workspace
 * and SPARE bytes more.
 * Prints every entity, and last a line of costs. The same source runs on boards and on Linux. */
#include <fcntl.h>
#include <nerlet.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "probe.h"

/* The model lies SHIFT bytes past an aligned address. */
__asm__(".pushsection .rodata\n.globl model_start, model_end\n.balign 8\n.fill " SHIFT "\n"
        "model_start: .incbin \"" MODEL "\"\nmodel_end:\n.balign 8\n.popsection");
extern const unsigned char model_start[], model_end[];

enum { MOST_ENTITIES = 48, GUARD = 0xa5 };

static nerlet_model model;
static nerlet_tagger *tagger;
static unsigned char memory[WORKSPACE + SPARE + 16];
static char line[2048];
static size_t line_len, found;
static nerlet_entity entities[MOST_ENTITIES];

static void require(int holds, const char *what) {
    if (!holds) {
        printf("failed: %s\n", what);
        exit(1);
    }
}

static void check(nerlet_status status) {
    if (status != NERLET_OK) require(0, nerlet_status_message(status));
}

static void open_model(void) {
    check(nerlet_model_open(&model, model_start, (size_t)(model_end - model_start)));
}

static void start_tagger(void) {
    check(nerlet_tagger_init(&model, NULL, memory + atoi(SHIFT), WORKSPACE + SPARE, &tagger));
}

static void tag_line(void) {
    check(nerlet_tag(tagger, line, line_len));
    check(nerlet_next(tagger, entities, MOST_ENTITIES, &found));
}

static void spin(void) {
    for (volatile int turn = 0; turn < 1000; turn++) {}
}

static int read_line(int file) {
    for (line_len = 0; read(file, line + line_len, 1) == 1; line_len++) {
        if (line[line_len] == '\n') return 1;
        require(line_len + 1 < sizeof line, "a line is too long");
    }
    return 0;
}

int main(void) {
    Cost control = {0}, opening = {0}, starting = {0}, tagging = {0};
    size_t needed, tokens = 0;
    start_clock();
    measure(&control, spin);
#ifndef __linux__
    require(control.instructions > 4000 && control.instructions < 12000, "the clock is wrong");
#endif
    for (size_t at = 0; at < sizeof memory; at++) memory[at] = GUARD;
    measure(&opening, open_model);
    check(nerlet_workspace_size(&model, NULL, &needed));
    require(needed == WORKSPACE, "the host and the target disagree on the workspace");
    measure(&starting, start_tagger);

    int file = open(TEXT, O_RDONLY);
    require(file >= 0, "no text");
    for (int number = 1; read_line(file); number++) {
        measure(&tagging, tag_line);
        require(found < MOST_ENTITIES, "a line has too many entities");
        for (const nerlet_entity *e = entities; e < entities + found; e++) {
            printf("%d %d %d %d %d\n", number, (int)e->start, (int)e->end, e->label, e->flags);
        }
        for (size_t at = 0; at <= line_len; at++) tokens += line[at] == ' ' || line[at] == '\n';
    }
    for (size_t at = 0; at < sizeof memory; at++) {
        int is_guard = at - (size_t)atoi(SHIFT) >= WORKSPACE + SPARE;
        require(!is_guard || memory[at] == GUARD, "a guard byte changed");
    }
    uint32_t stack = opening.stack_bytes > starting.stack_bytes ? opening.stack_bytes : starting.stack_bytes;
    printf("costs %d %d %d\n", (int)(stack > tagging.stack_bytes ? stack : tagging.stack_bytes),
           (int)(tagging.instructions / tokens), (int)opening.instructions);
    return 0;
}
