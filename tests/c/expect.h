/* What the tests of the C and C++ interfaces share. */
#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) expect(!!(condition), __FILE__, __LINE__, #condition)
#define OK(call) EXPECT((call) == NERLET_OK)

static inline void expect(int holds, const char *file, int line, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, what);
    exit(EXIT_FAILURE);
}

/* The allocation has no spare byte, so that a sanitizer sees any read past the end. */
static inline char *read_file(const char *path, size_t *len) {
    FILE *file = fopen(path, "rb");
    EXPECT(file && fseek(file, 0, SEEK_END) == 0);
    *len = (size_t)ftell(file);
    char *bytes = (char *)malloc(*len);
    rewind(file);
    EXPECT(bytes && fread(bytes, 1, *len, file) == *len && fclose(file) == 0);
    return bytes;
}

#endif
