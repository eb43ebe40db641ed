/* Stands in for NVIDIA's driver, so that cuda-core and ludosim's PTX can be tested with no GPU.
 *
 * TRANSLATOR is the command that turns PTX into a library, and FOLDER is where it may write.
 * The variable SIMULATED_GPU_BYTES limits the memory.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OK = 0, OUT_OF_MEMORY = 2, INVALID_CONTEXT = 201, INVALID_PTX = 218, LAUNCH_FAILED = 719, NOT_SUPPORTED = 801 };
enum { PROCESSORS = 16, MAJOR = 75, MINOR = 76, HAS_MEMORY_POOLS = 115 };
enum { MOST_BLOCKS = 1024 };
#define HANDLE ((void *)0x1000)

static struct { uint64_t start, size; } blocks[MOST_BLOCKS];
static int blocks_seen;
static __thread void *context;
static jmp_buf abandon_launch;

static size_t free_bytes(void) {
    size_t bytes = getenv("SIMULATED_GPU_BYTES") ? atoll(getenv("SIMULATED_GPU_BYTES")) : 1 << 30;
    for (int block = 0; block < blocks_seen; block++) bytes -= bytes < blocks[block].size ? bytes : blocks[block].size;
    return bytes;
}

static int is_allocated(uint64_t address, int size) {
    for (int block = 0; block < blocks_seen; block++)
        if (address >= blocks[block].start && address + size <= blocks[block].start + blocks[block].size) return 1;
    return 0;
}

static void fail(const char *why) {
    fprintf(stderr, "the simulated GPU met %s\n", why);
    longjmp(abandon_launch, 1);
}

int cuInit(void) { return OK; }
int cuDriverGetVersion(int *version) { *version = 13000; return OK; }
int cuGetErrorName(int error, const char **name) { *name = "CUDA_ERROR"; return OK; }
int cuGetErrorString(int error, const char **words) { *words = "simulated"; return OK; }
int cuDeviceGetCount(int *count) { *count = 1; return OK; }
int cuDeviceGetName(char *name, int size) { snprintf(name, size, "Simulated GPU"); return OK; }
int cuDeviceGetAttribute(int *value, int which) {
    *value = which == MAJOR ? 9 : which == PROCESSORS || which == HAS_MEMORY_POOLS;
    return OK;
}

int cuDevicePrimaryCtxRetain(void **made) { *made = HANDLE; return OK; }
int cuDevicePrimaryCtxRelease(void) { return OK; }
int cuCtxSetCurrent(void *wanted) { context = wanted; return OK; }
int cuCtxGetCurrent(void **current) { *current = context; return OK; }
int cuCtxGetDevice(int *device) { *device = 0; return context ? OK : INVALID_CONTEXT; }
int cuCtxGetStreamPriorityRange(int *least, int *greatest) { *least = *greatest = 0; return OK; }
int cuStreamCreateWithPriority(void **made) { *made = HANDLE; return OK; }
int cuStreamGetCtx(void *stream, void **own) { *own = HANDLE; return OK; }
int cuThreadExchangeStreamCaptureMode(void) { return OK; }
int cuStreamIsCapturing(void *stream, int *status) { *status = 0; return OK; }
int cuStreamSynchronize(void) { return OK; }
int cuStreamDestroy(void) { return OK; }

int cuDeviceGetMemPool(void **pool) { *pool = HANDLE; return OK; }
int cuMemPoolGetAttribute(void *pool, int which, uint64_t *value) { *value = 0; return OK; }
int cuMemPoolSetAttribute(void) { return OK; }
int cuMemGetInfo(size_t *available, size_t *total) {
    *available = *total = free_bytes();
    return context ? OK : INVALID_CONTEXT;
}

int cuMemAllocFromPoolAsync(void **made, size_t size) {
    int block = 0;
    while (blocks[block].size) block++;
    if (size > free_bytes() || block == MOST_BLOCKS - 1 || posix_memalign(made, 256, size)) return OUT_OF_MEMORY;
    memset(*made, 0xCD, size);
    blocks[block].start = (uint64_t)*made, blocks[block].size = size;
    if (block == blocks_seen) blocks_seen++;
    return OK;
}

int cuMemFreeAsync(void *start) {
    for (int block = 0; block < blocks_seen; block++)
        if (blocks[block].start == (uint64_t)start) blocks[block].start = blocks[block].size = 0;
    free(start);
    return OK;
}

int cuMemsetD8Async(void *start, uint8_t value, size_t size) { memset(start, value, size); return OK; }
int cuMemcpyAsync(void *target, void *source, size_t size) {
    memcpy(target, source, size);
    return context ? OK : INVALID_CONTEXT;
}

int cuLibraryLoadData(void **library, const char *ptx) {
    char source[4096], path[4096], command[16384];
    uint64_t hash = 0;
    for (const char *letter = ptx; *letter; letter++) hash = hash * 1000003 + *letter;
    snprintf(path, sizeof path, "%s/%lx.so", FOLDER, hash);
    if (access(path, R_OK)) {
        snprintf(source, sizeof source, "%s/%d.ptx", FOLDER, getpid());
        FILE *file = fopen(source, "w");
        fputs(ptx, file);
        fclose(file);
        snprintf(command, sizeof command, "%s '%s' '%s.so' && mv '%s.so' '%s'", TRANSLATOR, source, source, source, path);
        if (system(command)) return INVALID_PTX;
    }
    if (!(*library = dlopen(path, RTLD_NOW))) return INVALID_PTX;
    *(void **)dlsym(*library, "is_allocated") = is_allocated;
    *(void **)dlsym(*library, "fail") = fail;
    return OK;
}

int cuLibraryGetKernel(void **kernel, void *library, const char *name) {
    return (*kernel = dlsym(library, name)) ? OK : INVALID_PTX;
}
int cuKernelGetFunction(void **function, void *kernel) { *function = kernel; return OK; }
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks) { *blocks = 1; return OK; }
int cuLibraryUnload(void *library) { return dlclose(library); }

/* The threads run last to first, since a GPU promises no order. */
typedef void Kernel(void **parameters, unsigned block, unsigned size, unsigned thread);
int cuLaunchKernelEx(const unsigned *shape, Kernel *kernel, void **parameters) {
    unsigned grid = shape[0], size = shape[3];
    if (!context) return INVALID_CONTEXT;
    if (setjmp(abandon_launch)) return LAUNCH_FAILED;
    for (unsigned thread = grid * size; thread--;) kernel(parameters, thread / size, size, thread % size);
    return OK;
}

static int not_supported(void) { return NOT_SUPPORTED; }

int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *status) {
    static void *own;
    if (!own) own = dlopen("libcuda.so.1", RTLD_NOW);
    if (!(*function = dlsym(own, name))) *function = not_supported;
    if (status) *status = 0;
    return OK;
}
