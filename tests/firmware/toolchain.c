/* Uses memset and a comparison of doubles beside nerlet. The link shows whose they are. */
#include <nerlet.h>
#include <string.h>

static volatile double half = 0.5;
static volatile size_t length = sizeof(nerlet_model);
static nerlet_model model;

int main(void) {
    memset(&model, 1, length);
    return !(half < 1.0 && nerlet_model_open(&model, "no", 2) == NERLET_ERR_NOT_A_MODEL);
}
