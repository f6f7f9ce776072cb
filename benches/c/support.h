/* Allocation and file reading that end the program on failure. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stddef.h>

_Noreturn void fail(const char *subject, const char *problem);

/* Zeroed. */
void *allocate(size_t count, size_t size);

/* The bytes are followed by a NUL that `size` does not count. */
char *read_file(const char *path, size_t *size);

#endif
