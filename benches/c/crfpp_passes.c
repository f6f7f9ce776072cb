/* CRF++ through its C interface, from columns that are already split and in memory. */
#include "passes.h"
#include "support.h"

/* Its wheel has the library but not the header. */
typedef struct crfpp_t crfpp_t;
crfpp_t *crfpp_new(int argc, const char **argv);
void crfpp_set_nbest(crfpp_t *tagger, size_t paths);
int crfpp_clear(crfpp_t *tagger);
int crfpp_add2(crfpp_t *tagger, size_t count, const char **columns);
int crfpp_parse(crfpp_t *tagger);
int crfpp_next(crfpp_t *tagger);

static void check(int succeeded) {
    if (!succeeded) fail("CRF++", "a call failed");
}

void *crfpp_set_up(const char *model_path, const Input *input) {
    (void)input;
    crfpp_t *tagger = crfpp_new(3, (const char *[]){"crf_test", "-m", model_path});
    if (!tagger) fail(model_path, "is not a CRF++ model");
    return tagger;
}

static void parse(crfpp_t *tagger, Sentence sentence, size_t column_count) {
    check(crfpp_clear(tagger));
    for (int i = 0; i < sentence.len; i++) {
        check(crfpp_add2(tagger, column_count, sentence.tokens[i].columns));
    }
    check(crfpp_parse(tagger));
}

size_t crfpp_plain(void *tagger, const Input *input) {
    const Corpus *corpus = &input->corpus;
    for (size_t s = 0; s < corpus->sentence_count; s++) {
        parse(tagger, corpus->sentences[s], corpus->column_count);
    }
    return corpus->token_count;
}

size_t crfpp_best(void *tagger, const Input *input) {
    const Corpus *corpus = &input->corpus;
    size_t found = 0;
    crfpp_set_nbest(tagger, BEST_PATHS);
    for (size_t s = 0; s < corpus->sentence_count; s++) {
        parse(tagger, corpus->sentences[s], corpus->column_count);
        for (int rank = 0; rank < BEST_PATHS && crfpp_next(tagger); rank++) found++;
    }
    return found;
}
