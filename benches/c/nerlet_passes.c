/* nerlet through its C interface. Each pass makes its own tagger, so no word is in the cache. */
#include <nerlet.h>
#include <string.h>

#include "passes.h"
#include "support.h"

enum { BATCH = 256, CHUNK = 64, MAX_TOKENS = 2048, LARGE_WORKSPACE = 1 << 20 };

typedef struct {
    const char *model_bytes;
    size_t model_len;
    nerlet_model model;
    void *workspace, *lattice_workspace;
    size_t workspace_size, lattice_size;
    nerlet_cell *cells;
    uint16_t labels[MAX_TOKENS];
} State;

static void check(nerlet_status status) {
    if (status != NERLET_OK) fail("nerlet", nerlet_status_message(status));
}

static State *set_up(const char *model_path, const Corpus *corpus, size_t workspace_size) {
    State *state = allocate(1, sizeof *state);
    state->model_bytes = read_file(model_path, &state->model_len);
    check(nerlet_model_open(&state->model, state->model_bytes, state->model_len));
    check(nerlet_workspace_size(&state->model, NULL, &state->workspace_size));
    if (workspace_size > state->workspace_size) state->workspace_size = workspace_size;
    state->workspace = allocate(state->workspace_size, 1);

    size_t cell_count = corpus->token_count * corpus->column_count;
    state->cells = allocate(cell_count, sizeof(nerlet_cell));
    for (size_t i = 0; i < cell_count; i++) {
        state->cells[i] = (nerlet_cell){corpus->cells[i], strlen(corpus->cells[i])};
    }
    return state;
}

void *nerlet_set_up(const char *model_path, const Input *input) {
    return set_up(model_path, &input->corpus, LARGE_WORKSPACE);
}

void *nerlet_set_up_least(const char *model_path, const Input *input) {
    return set_up(model_path, &input->corpus, 0);
}

static nerlet_tagger *new_tagger(State *state, uint32_t flags) {
    const nerlet_options options = {.size = sizeof options, .flags = flags};
    nerlet_tagger *tagger;
    check(nerlet_tagger_init(&state->model, &options, state->workspace, state->workspace_size,
                             &tagger));
    return tagger;
}

/* The first pass, which is not timed, allocates. */
static nerlet_lattice *new_lattice(State *state, uint16_t paths) {
    if (!state->lattice_workspace) {
        check(nerlet_lattice_size(&state->model, MAX_TOKENS, paths, &state->lattice_size));
        state->lattice_workspace = allocate(state->lattice_size, 1);
    }
    nerlet_lattice *lattice;
    check(nerlet_lattice_init(&state->model, MAX_TOKENS, paths, state->lattice_workspace,
                              state->lattice_size, &lattice));
    return lattice;
}

static size_t read_entities(nerlet_tagger *tagger) {
    nerlet_entity entities[BATCH];
    size_t found = 0, count;
    do {
        check(nerlet_next(tagger, entities, BATCH, &count));
        found += count;
    } while (count == BATCH);
    return found;
}

size_t nerlet_whole(void *state, const Input *input) {
    nerlet_tagger *tagger = new_tagger(state, 0);
    check(nerlet_tag(tagger, input->text, input->len));
    return read_entities(tagger);
}

size_t nerlet_by_line(void *state, const Input *input) {
    nerlet_tagger *tagger = new_tagger(state, 0);
    size_t found = 0;
    for (const char *line = input->text, *end; (end = strchr(line, '\n')); line = end + 2) {
        check(nerlet_tag(tagger, line, (size_t)(end - line)));
        found += read_entities(tagger);
    }
    return found;
}

static size_t stream(nerlet_tagger *tagger, const char *text, size_t len) {
    size_t found = 0;
    for (size_t at = 0; at < len; at += CHUNK) {
        check(nerlet_feed(tagger, text + at, len - at < CHUNK ? len - at : CHUNK));
        found += read_entities(tagger);
    }
    check(nerlet_finish(tagger));
    return found + read_entities(tagger);
}

size_t nerlet_chunks(void *state, const Input *input) {
    return stream(new_tagger(state, 0), input->text, input->len);
}

size_t nerlet_gathered(void *state, const Input *input) {
    return stream(new_tagger(state, NERLET_GATHER), input->text, input->len);
}

size_t nerlet_confidence(void *state, const Input *input) {
    nerlet_tagger *tagger = new_tagger(state, 0);
    nerlet_lattice *lattice = new_lattice(state, 0);
    nerlet_entity entities[BATCH];
    float confidences[BATCH];
    size_t found = 0, count;
    check(nerlet_tag(tagger, input->text, input->len));
    do {
        check(nerlet_next_with_confidence(tagger, lattice, entities, confidences, BATCH, &count));
        for (size_t i = 0; i < count; i++) {
            if (confidences[i] < 0) check(NERLET_ERR_TOO_LONG);
        }
        found += count;
    } while (count == BATCH);
    return found;
}

size_t nerlet_best(void *opaque, const Input *input) {
    State *state = opaque;
    nerlet_tagger *tagger = new_tagger(state, 0);
    nerlet_lattice *lattice = new_lattice(state, BEST_PATHS);
    size_t found = 0, tokens;
    check(nerlet_tag(tagger, input->text, input->len));
    while (check(nerlet_next_sentence(tagger, lattice, &tokens)), tokens > 0) {
        for (size_t rank = 0; rank < BEST_PATHS; rank++, found++) {
            double probability;
            nerlet_status status =
                nerlet_lattice_path(lattice, rank, state->labels, tokens, &probability);
            if (status == NERLET_ERR_NO_PATH) break;
            check(status);
        }
    }
    return found;
}

size_t nerlet_columns(void *opaque, const Input *input) {
    State *state = opaque;
    const Corpus *corpus = &input->corpus;
    if (corpus->longest_sentence > MAX_TOKENS) check(NERLET_ERR_TOO_LONG);
    nerlet_tagger *tagger = new_tagger(state, 0);
    const nerlet_cell *cells = state->cells;
    for (size_t s = 0; s < corpus->sentence_count; s++) {
        size_t tokens = (size_t)corpus->sentences[s].len;
        check(nerlet_label_tokens(tagger, cells, tokens, corpus->column_count, state->labels));
        cells += tokens * corpus->column_count;
    }
    return corpus->token_count;
}

size_t nerlet_open(void *opaque, const Input *input) {
    (void)input;
    State *state = opaque;
    check(nerlet_model_open(&state->model, state->model_bytes, state->model_len));
    return new_tagger(state, 0) != NULL;
}
