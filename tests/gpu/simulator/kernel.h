/* What a translated kernel needs beside C's operators. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The driver sets these. */
int (*is_allocated)(uint64_t address, int size);
void (*fail)(const char *why);

extern uint8_t __start_constants[] __attribute__((weak, visibility("hidden")));
extern uint8_t __stop_constants[] __attribute__((weak, visibility("hidden")));

/* A CPU would forgive both of these faults, and a GPU does not. */
static void *checked(uint64_t address, int size, int is_global) {
    int is_constant = address >= (uint64_t)__start_constants && address + size <= (uint64_t)__stop_constants;
    if (address & (size - 1)) fail("a misaligned address");
    if (is_global && !is_constant && !is_allocated(address, size)) fail("an illegal address");
    return (void *)address;
}

static uint32_t permuted(uint32_t low, uint32_t high, uint32_t choices) {
    uint32_t result = 0;
    for (int place = 0; place < 4; place++) {
        int choice = choices >> 4 * place;
        uint8_t byte = ((uint64_t)high << 32 | low) >> 8 * (choice & 7);
        result |= (uint32_t)(choice & 8 ? (byte & 128 ? 255 : 0) : byte) << 8 * place;
    }
    return result;
}

/* Threads run one after another here, so the others of the warp vote at random. No game may depend on them. */
static uint32_t ballot(int own) { return (uint32_t)rand() << 1 | own; }

union number { uint64_t bits; double value; };
static double as_double(uint64_t bits) { return (union number){.bits = bits}.value; }
static uint64_t as_bits(double value) { return (union number){.value = value}.bits; }
