/* Prints reference CRFsuite's labels beside the corpus's own, for scoring. */
#include "passes.h"
#include "support.h"

int main(int argc, char **argv) {
    if (argc != 3) fail("usage", "crfsuite_tag CORPUS MODEL");
    Input input = {.corpus = corpus_read(argv[1])};
    crfsuite_print(crfsuite_set_up(argv[2], &input), &input);
    return 0;
}
