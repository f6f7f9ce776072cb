/* Gives every C function bad arguments. It must answer with a status and touch nothing else.
 *
 *     arguments MODEL */
#include <nerlet.h>
#include <string.h>

#include "expect.h"

static const char text[] = "Ada Lovelace was born in London.";
enum { LEN = sizeof text - 1 };
static const nerlet_cell cells[] = {{"in", 2}, {"London", 6}};
static char *model_bytes;
static size_t model_len;

/* All that a call could write to. A refused call changes none of it. */
static struct {
    nerlet_model model;
    nerlet_options options;
    nerlet_tagger *tagger, *new_tagger;
    nerlet_lattice *lattice, *new_lattice;
    nerlet_redactor redactor;
    nerlet_writer writer;
    nerlet_info info;
    nerlet_position position;
    nerlet_entity entities[2];
    const char *name;
    size_t size, written;
    uint64_t offset, end;
    nerlet_span spans[2];
    double probability;
    float floats[256];
    uint16_t labels[2];
    char workspace[8192], new_workspace[8192], lattice_workspace[8192], buffer[256];
} w, before;

/* The header says that a failure closes or zeroes these. */
static nerlet_model new_model;
static nerlet_redactor new_redactor;
static size_t count;

static void keep(void *written, const char *bytes, size_t len) {
    EXPECT(bytes && len > 0);
    *(size_t *)written += len;
}

static void hide(void *written, uint16_t label) { *(size_t *)written += 1000u + label; }

static void set_up(void) {
    memset(&w, 0, sizeof w);
    w.options.size = sizeof w.options;
    w.info.size = sizeof w.info;
    w.writer = (nerlet_writer){&w.written, keep, hide};
    OK(nerlet_model_open(&w.model, model_bytes, model_len));
    OK(nerlet_tagger_init(&w.model, NULL, w.workspace, sizeof w.workspace, &w.tagger));
    OK(nerlet_redactor_init(&w.redactor, w.tagger, NULL, 0, w.buffer, sizeof w.buffer));
    OK(nerlet_model_info(&w.model, &w.info));

    /* The lattice holds a sentence of two tokens. */
    OK(nerlet_lattice_init(&w.model, 2, 1, w.lattice_workspace, sizeof w.lattice_workspace,
                           &w.lattice));
    OK(nerlet_tag_tokens(w.tagger, cells, 2, 1));
    OK(nerlet_next_sentence(w.tagger, w.lattice, &count));
    OK(nerlet_reset(w.tagger));
    w.spans[0].end = 1;
}

#define REFUSED(status, call)                                                                      \
    (memcpy(&before, &w, sizeof w), EXPECT((call) == (status)),                                    \
     EXPECT(memcmp(&before, &w, sizeof w) == 0))

/* Each marked argument of a call is spoilt in turn: a POINTER is null, and a HANDLE is null and
 * then zeroed. With none spoilt, the call must succeed. */
static int spoilt, seen, sweeps;
static nerlet_status due;

static void *spoil(const void *good, void *bad, nerlet_status status) {
    if (seen++ != spoilt) return (void *)good;
    due = status;
    return bad;
}

static void *handle(const void *good) {
    static uint64_t zeros[128];
    return spoil(spoil(good, NULL, NERLET_ERR_NULL), zeros, NERLET_ERR_NOT_OPEN);
}

#define POINTER(good) spoil(good, NULL, NERLET_ERR_NULL)
#define HANDLE(good) handle(good)
#define SWEEP(call)                                                                                \
    for (spoilt = 0, due = -1; due != NERLET_OK; spoilt++, sweeps++) {                             \
        set_up();                                                                                  \
        memcpy(&before, &w, sizeof w);                                                             \
        seen = 0, due = NERLET_OK;                                                                 \
        nerlet_status status = call;                                                               \
        expect(status == due, __FILE__, __LINE__, #call);                                          \
        EXPECT(due == NERLET_OK || memcmp(&before, &w, sizeof w) == 0);                            \
    }

static void null_and_closed(void) {
    SWEEP(nerlet_model_open(POINTER(&new_model), POINTER(model_bytes), model_len));
    SWEEP(nerlet_model_info(HANDLE(&w.model), POINTER(&w.info)));
    SWEEP(nerlet_model_label(HANDLE(&w.model), 0, POINTER(&w.name)));
    SWEEP(nerlet_model_token_label(HANDLE(&w.model), 0, POINTER(&w.name)));
    SWEEP(nerlet_model_find_label(HANDLE(&w.model), POINTER("PER"), 3, POINTER(w.labels)));
    SWEEP(nerlet_workspace_size(HANDLE(&w.model), &w.options, POINTER(&w.size)));
    SWEEP(nerlet_tagger_init(HANDLE(&w.model), &w.options, POINTER(w.new_workspace),
                             sizeof w.new_workspace, POINTER(&w.new_tagger)));
    SWEEP(nerlet_tag(HANDLE(w.tagger), POINTER(text), LEN));
    SWEEP(nerlet_tag_tokens(HANDLE(w.tagger), POINTER(cells), 2, 1));
    SWEEP(nerlet_label_tokens(HANDLE(w.tagger), POINTER(cells), 2, 1, POINTER(w.labels)));
    SWEEP(nerlet_next(HANDLE(w.tagger), POINTER(w.entities), 2, POINTER(&count)));
    SWEEP(nerlet_feed(HANDLE(w.tagger), POINTER(text), LEN));
    SWEEP(nerlet_finish(HANDLE(w.tagger)));
    SWEEP(nerlet_settled(HANDLE(w.tagger), POINTER(&w.offset)));
    SWEEP(nerlet_reset(HANDLE(w.tagger)));
    SWEEP(nerlet_find_cut(HANDLE(&w.model), &w.options, POINTER(text), LEN, POINTER(&w.size)));
    SWEEP(nerlet_position_advance(POINTER(&w.position), POINTER(text), LEN));
    SWEEP(nerlet_position_seek(POINTER(&w.position), POINTER(text), LEN, 3));
    SWEEP(nerlet_redactor_buffer_size(HANDLE(&w.model), POINTER(&w.size)));
    SWEEP(nerlet_redactor_init(POINTER(&new_redactor), HANDLE(w.tagger), POINTER(w.labels), 1,
                               POINTER(w.buffer), sizeof w.buffer));
    SWEEP(nerlet_redact(HANDLE(&w.redactor), POINTER(text), LEN, POINTER(&w.writer)));
    SWEEP(nerlet_redact_finish(HANDLE(&w.redactor), POINTER(&w.writer)));
    SWEEP(nerlet_redact_spans(POINTER(text), LEN, POINTER(w.entities), 2, POINTER(&w.writer)));

    /* The model has no rules, so no call of this one succeeds. */
    REFUSED(NERLET_ERR_NULL, nerlet_model_rule(NULL, 0, &w.name));
    REFUSED(NERLET_ERR_NULL, nerlet_model_rule(&w.model, 0, NULL));
    REFUSED(NERLET_ERR_NOT_OPEN, nerlet_model_rule(&(nerlet_model){{0}}, 0, &w.name));
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_model_rule(&w.model, NERLET_NO_RULE, &w.name));

    const nerlet_cell null_cell = {NULL, 1};
    const nerlet_writer half = {NULL, keep, NULL};
    REFUSED(NERLET_ERR_NULL, nerlet_tag_tokens(w.tagger, &null_cell, 1, 1));
    REFUSED(NERLET_ERR_NULL, nerlet_redact(&w.redactor, text, LEN, &half));
    EXPECT(nerlet_model_open(&w.model, model_bytes, model_len - 1) == NERLET_ERR_MODEL_TRUNCATED);
    REFUSED(NERLET_ERR_NOT_OPEN, nerlet_workspace_size(&w.model, NULL, &w.size));
}

static void null_and_closed_lattices(void) {
    SWEEP(nerlet_lattice_size(HANDLE(&w.model), 2, 1, POINTER(&w.size)));
    SWEEP(nerlet_lattice_init(HANDLE(&w.model), 2, 1, POINTER(w.new_workspace),
                              sizeof w.new_workspace, POINTER(&w.new_lattice)));
    SWEEP(nerlet_next_with_confidence(HANDLE(w.tagger), HANDLE(w.lattice), POINTER(w.entities),
                                      POINTER(w.floats), 2, POINTER(&count)));
    SWEEP(nerlet_lattice_settled(HANDLE(w.tagger), HANDLE(w.lattice), POINTER(&w.offset)));
    SWEEP(nerlet_next_sentence(HANDLE(w.tagger), HANDLE(w.lattice), POINTER(&count)));
    SWEEP(nerlet_lattice_token(HANDLE(w.lattice), 1, POINTER(&w.offset), POINTER(&w.end)));
    SWEEP(nerlet_lattice_pin(HANDLE(w.lattice), 1, POINTER(w.labels), 1));
    SWEEP(nerlet_lattice_forbid(HANDLE(w.lattice), 1, POINTER(w.labels), 1));
    SWEEP(nerlet_lattice_path(HANDLE(w.lattice), 0, POINTER(w.labels), 2, POINTER(&w.probability)));
    SWEEP(nerlet_lattice_path_probability(HANDLE(w.lattice), POINTER(w.labels), 2,
                                          POINTER(&w.probability)));
    SWEEP(nerlet_lattice_spans(HANDLE(w.lattice), POINTER(w.labels), 2, POINTER(w.spans),
                               POINTER(&count)));
    SWEEP(nerlet_lattice_marginals(HANDLE(w.lattice), 1, POINTER(w.floats), w.info.token_label_count));
    SWEEP(nerlet_lattice_span_probability(HANDLE(w.lattice), POINTER(w.spans), POINTER(w.floats)));

    set_up();
    for (size_t len = 0; len < 2; len++) {
        REFUSED(NERLET_ERR_WORKSPACE_SMALL,
                nerlet_lattice_init(&w.model, 2, 1, w.new_workspace, len, &w.new_lattice));
        REFUSED(NERLET_ERR_ARGUMENT, nerlet_lattice_path(w.lattice, 0, w.labels, len, &w.probability));
        REFUSED(NERLET_ERR_ARGUMENT, nerlet_lattice_marginals(w.lattice, 0, w.floats, len));
    }
    REFUSED(NERLET_ERR_ARGUMENT,
            nerlet_next_with_confidence(w.tagger, w.lattice, NULL, NULL, 0, &count));
}

static void zero_lengths(void) {
    set_up();
    EXPECT(nerlet_model_open(&new_model, NULL, 0) != NERLET_OK);
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_model_find_label(&w.model, NULL, 0, w.labels));
    REFUSED(NERLET_ERR_WORKSPACE_SMALL, nerlet_tagger_init(&w.model, NULL, NULL, 0, &w.new_tagger));
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_next(w.tagger, NULL, 0, &count));
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_tag_tokens(w.tagger, cells, 2, 0));
    OK(nerlet_label_tokens(w.tagger, NULL, 0, 1, NULL));
    for (int way = 0; way < 3; way++) {
        OK(way == 0   ? nerlet_tag(w.tagger, NULL, 0)
           : way == 1 ? nerlet_tag_tokens(w.tagger, NULL, 0, 1)
                      : nerlet_feed(w.tagger, NULL, 0));
        OK(nerlet_next(w.tagger, w.entities, 2, &count));
        EXPECT(count == 0);
    }
    OK(nerlet_find_cut(&w.model, NULL, NULL, 0, &w.size));
    OK(nerlet_position_advance(&w.position, NULL, 0));
    OK(nerlet_position_seek(&w.position, NULL, 0, 0));
    OK(nerlet_redactor_init(&w.redactor, w.tagger, NULL, 0, NULL, 0));
    OK(nerlet_redact(&w.redactor, NULL, 0, &w.writer));
    OK(nerlet_redact_finish(&w.redactor, &w.writer));
    OK(nerlet_redact_spans(NULL, 0, NULL, 0, &w.writer));
    EXPECT(nerlet_redact(&w.redactor, "Ada", 3, &w.writer) == NERLET_ERR_BUFFER_SMALL);
    EXPECT(w.size == 0 && w.position.bytes == 0 && w.written == 0);
}

static void out_of_range(void) {
    set_up();
    const nerlet_entity outside = {.end = LEN + 1}, unsorted[] = {{.start = 4, .end = 5}, {.end = 3}};
    const uint16_t label = 999;
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_model_label(&w.model, label, &w.name));
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_redactor_init(&new_redactor, w.tagger, &label, 1, NULL, 0));
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_tag(w.tagger, text, SIZE_MAX));
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_tag_tokens(w.tagger, cells, SIZE_MAX, 2));
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_position_seek(&w.position, text, LEN, LEN + 1));
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_redact_spans(text, LEN, &outside, 1, &w.writer));
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_redact_spans(text, LEN, unsorted, 2, &w.writer));
    w.info.size = 0;
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_model_info(&w.model, &w.info));
    OK(nerlet_feed(w.tagger, text, LEN));
    REFUSED(NERLET_ERR_UNREAD, nerlet_feed(w.tagger, text, LEN));
    EXPECT(nerlet_abi_version() == NERLET_ABI_VERSION && *nerlet_version());
    EXPECT(*nerlet_status_message(-1));
}

static void options_of_other_releases(void) {
    set_up();
    const uint32_t older[] = {8, NERLET_LINES};
    uint32_t newer[32] = {sizeof newer};
    OK(nerlet_workspace_size(&w.model, (const void *)older, &w.size));
    OK(nerlet_workspace_size(&w.model, (const void *)newer, &w.size));
    newer[31] = 1;
    const nerlet_options bad[] = {
        {.size = 0}, {.size = sizeof *bad, .flags = 1u << 31}, {.size = sizeof *bad, .recall = 128}};
    REFUSED(NERLET_ERR_ARGUMENT, nerlet_workspace_size(&w.model, (const void *)newer, &w.size));
    for (int i = 0; i < 3; i++)
        REFUSED(NERLET_ERR_ARGUMENT, nerlet_workspace_size(&w.model, &bad[i], &w.size));
}

static void short_workspaces_and_outputs(void) {
    set_up();
    size_t needed;
    OK(nerlet_workspace_size(&w.model, NULL, &needed));
    for (size_t bytes = 1; bytes < needed; bytes++)
        REFUSED(NERLET_ERR_WORKSPACE_SMALL,
                nerlet_tagger_init(&w.model, NULL, w.new_workspace, bytes, &w.new_tagger));
    for (size_t shift = 0; shift < 8; shift++) {
        char *workspace = malloc(shift + needed);
        nerlet_entity *one = malloc(sizeof *one);
        OK(nerlet_tagger_init(&w.model, NULL, workspace + shift, needed, &w.tagger));
        OK(nerlet_tag(w.tagger, text, LEN));
        const uint64_t ends[] = {12, 31};
        for (size_t i = 0; i < 3; i++) {
            OK(nerlet_next(w.tagger, one, 1, &count));
            EXPECT(i < 2 ? count == 1 && one->end == ends[i] : count == 0);
        }
        free(one);
        free(workspace);
    }
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    model_bytes = read_file(argv[1], &model_len);
    null_and_closed();
    null_and_closed_lattices();
    zero_lengths();
    out_of_range();
    options_of_other_releases();
    short_workspaces_and_outputs();
    printf("%d calls swept\n", sweeps);
    return 0;
}
