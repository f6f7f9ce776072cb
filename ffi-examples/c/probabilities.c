/* Prints how sure a model is of the entities in a text, and then other readings of its first
 * sentence: the best three, and the best in which the first word is in no entity.
 *
 *     probabilities MODEL TEXT
 */
#define _POSIX_C_SOURCE 200809L
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "nerlet.h"

enum { MAX_TOKENS = 64, MAX_PATHS = 3, MAX_LABELS = 255 };

static nerlet_model model;
static nerlet_tagger *tagger;
static nerlet_lattice *lattice;

static void check(nerlet_status status) {
    if (status != NERLET_OK) {
        fprintf(stderr, "error: %s\n", nerlet_status_message(status));
        exit(1);
    }
}

static void set_up(const char *path) {
    static unsigned char for_tagger[16 << 10], for_lattice[256 << 10];
    struct stat file;
    int descriptor = open(path, O_RDONLY);
    void *bytes = MAP_FAILED;
    if (descriptor >= 0 && fstat(descriptor, &file) == 0) {
        bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    }
    if (bytes == MAP_FAILED) {
        perror(path);
        exit(1);
    }
    check(nerlet_model_open(&model, bytes, (size_t)file.st_size));
    check(nerlet_tagger_init(&model, NULL, for_tagger, sizeof for_tagger, &tagger));
    size_t needed;
    check(nerlet_lattice_size(&model, MAX_TOKENS, MAX_PATHS, &needed));
    check(needed <= sizeof for_lattice ? NERLET_OK : NERLET_ERR_WORKSPACE_SMALL);
    check(nerlet_lattice_init(&model, MAX_TOKENS, MAX_PATHS, for_lattice, needed, &lattice));
}

static void print_entity(const char *text, uint64_t start, uint64_t end, uint16_t label, float p) {
    const char *name;
    check(nerlet_model_label(&model, label, &name));
    printf("\t%s %.*s ", name, (int)(end - start), text + start);
    printf(p < 0 ? "unknown" : "%.3f", p);
}

static void print_confidences(const char *text) {
    nerlet_entity entity;
    float confidence;
    size_t count;
    check(nerlet_tag(tagger, text, strlen(text)));
    printf("entities");
    for (;;) {
        check(nerlet_next_with_confidence(tagger, lattice, &entity, &confidence, 1, &count));
        if (count == 0) break;
        print_entity(text, entity.start, entity.end, entity.label, confidence);
    }
    printf("\n");
}

static void print_path(const char *text, size_t tokens, size_t rank) {
    uint16_t labels[MAX_TOKENS];
    nerlet_span spans[MAX_TOKENS];
    double probability;
    size_t count;
    nerlet_status status = nerlet_lattice_path(lattice, rank, labels, tokens, &probability);
    if (status == NERLET_ERR_NO_PATH) return;
    check(status);
    check(nerlet_lattice_spans(lattice, labels, tokens, spans, &count));
    printf("path %.3f", probability);
    for (size_t i = 0; i < count; i++) {
        uint64_t start, end, unused;
        float of_span;
        check(nerlet_lattice_token(lattice, spans[i].start, &start, &unused));
        check(nerlet_lattice_token(lattice, spans[i].end - 1, &unused, &end));
        check(nerlet_lattice_span_probability(lattice, &spans[i], &of_span));
        print_entity(text, start, end, spans[i].label, of_span);
    }
    printf("\n");
}

/* Prints the chance that the first word is in no entity, and then makes that certain. */
static void pin_first_word(void) {
    nerlet_info info = {.size = sizeof info};
    float marginals[MAX_LABELS];
    check(nerlet_model_info(&model, &info));
    check(nerlet_lattice_marginals(lattice, 0, marginals, info.token_label_count));
    for (uint16_t label = 0; label < info.token_label_count; label++) {
        const char *name;
        check(nerlet_model_token_label(&model, label, &name));
        if (strcmp(name, "O") != 0) continue;
        printf("pinned %.3f\n", marginals[label]);
        check(nerlet_lattice_pin(lattice, 0, &label, 1));
    }
}

int main(int argc, char **argv) {
    static char output[BUFSIZ];
    setvbuf(stdout, output, _IOFBF, sizeof output);
    if (argc != 3) {
        fprintf(stderr, "usage: probabilities MODEL TEXT\n");
        return 2;
    }
    const char *text = argv[2];
    set_up(argv[1]);
    print_confidences(text);

    size_t tokens;
    check(nerlet_tag(tagger, text, strlen(text)));
    check(nerlet_next_sentence(tagger, lattice, &tokens));
    if (tokens == 0) return 0;
    for (size_t rank = 0; rank < MAX_PATHS; rank++) print_path(text, tokens, rank);
    pin_first_word();
    print_path(text, tokens, 0);
    return 0;
}
