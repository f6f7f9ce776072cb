/* Counts emulated instructions, and finds how deep the stack has been.
 *
 * Under `qemu -icount shift=8` an instruction takes 256 ns, which is several ticks of an Arm
 * board's timer, so rounding gives the exact count. RISC-V counts instructions itself. A hosted
 * build measures nothing. */
#ifndef PROBE_H
#define PROBE_H
#include <stdint.h>

#define DEVICE(address) (*(volatile uint32_t *)(address))
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#if defined __linux__
#define TICKS_PER_1000_INSTRUCTIONS 1000
static void start_clock(void) {}
ALWAYS_INLINE uint32_t read_clock(void) { return 0; }
#elif defined __riscv
#define TICKS_PER_1000_INSTRUCTIONS 1000
static void start_clock(void) {}
ALWAYS_INLINE uint32_t read_clock(void) {
    uint32_t retired;
    __asm__ volatile(".insn i 0x73, 2, %0, x0, -1278" : "=r"(retired)::"memory"); /* minstret */
    return retired;
}
#elif defined __ARM_ARCH_6M__
#define TICKS_PER_1000_INSTRUCTIONS (16 * 256)
enum { TIMER = 0x40008000, START = 0, CAPTURE = 0x40, WIDTH = 0x508, PRESCALER = 0x510, HELD = 0x540 };
static void start_clock(void) {
    DEVICE(TIMER + WIDTH) = 3;
    DEVICE(TIMER + PRESCALER) = 0;
    DEVICE(TIMER + START) = 1;
}
ALWAYS_INLINE uint32_t read_clock(void) {
    DEVICE(TIMER + CAPTURE) = 1;
    return DEVICE(TIMER + HELD);
}
#else
#define TICKS_PER_1000_INSTRUCTIONS (25 * 256)
enum { TIMER = 0x40000000, CONTROL = 0, VALUE = 4, RELOAD = 8 };
static void start_clock(void) {
    DEVICE(TIMER + RELOAD) = DEVICE(TIMER + VALUE) = UINT32_MAX;
    DEVICE(TIMER + CONTROL) = 1;
}
ALWAYS_INLINE uint32_t read_clock(void) { return UINT32_MAX - DEVICE(TIMER + VALUE); }
#endif

typedef struct {
    uint64_t instructions;
    uint32_t stack_bytes;
} Cost;

enum { WATCHED_WORDS = 1024, UNTOUCHED = 0x5a17c3e9 };

/* Runs `work`, adds its instructions to `cost`, and raises the stack's high-water mark. */
static __attribute__((noinline)) void measure(Cost *cost, void (*work)(void)) {
#if defined __linux__
    static uint32_t unused[WATCHED_WORDS];
    volatile uint32_t *top = unused + WATCHED_WORDS;
#elif defined __riscv
    volatile uint32_t *top;
    __asm__ volatile("mv %0, sp" : "=r"(top));
#else
    volatile uint32_t *top;
    __asm__ volatile("mov %0, sp" : "=r"(top));
#endif
    int depth;
    for (depth = WATCHED_WORDS; depth > 0; depth--) top[-depth] = UNTOUCHED;
    uint32_t before = read_clock();
    work();
    uint64_t ticks = read_clock() - before;
    for (depth = WATCHED_WORDS; depth > 0 && top[-depth] == UNTOUCHED; depth--) {}
    if (4 * (uint32_t)depth > cost->stack_bytes) cost->stack_bytes = 4 * (uint32_t)depth;
    cost->instructions += (1000 * ticks + TICKS_PER_1000_INSTRUCTIONS / 2) / TICKS_PER_1000_INSTRUCTIONS;
}

#endif
