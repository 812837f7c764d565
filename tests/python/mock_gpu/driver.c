/* Stands in for NVIDIA's driver, as an H100 that runs nothing. It prints each launch, and each wait for the device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { invalid_value = 1, no_device = 100, invalid_image = 200, invalid_context = 201 };

static int contexts;

static int in_context(void) { return contexts > 0 ? 0 : invalid_context; }

static int give(int* to, int value) {
  *to = value;
  return 0;
}

int cuInit(void) { return getenv("MOCK_HAS_NO_GPU") != NULL ? no_device : 0; }
int cuDriverGetVersion(int* version) { return give(version, 13000); }
int cuDeviceGet(int* device, int number) { return give(device, number); }

/* NVRTC asks for this, and does without. */
int cuGetExportTable(void) { return invalid_value; }

int cuGetErrorString(int code, const char** text) {
  *text = code == no_device ? "no device is detected" : "the call is wrong";
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute) {
  static const int values[] = {[16] = 132, [38] = 50 << 20, [39] = 2048, [75] = 9, [81] = 228 << 10, [97] = 227 << 10};
  return give(value, values[attribute]);
}

int cuDevicePrimaryCtxRetain(void) { return 0; }
int cuThreadExchangeStreamCaptureMode(void) { return 0; }
int cuCtxPushCurrent_v2(void) { return give(&contexts, contexts + 1); }
int cuCtxPopCurrent_v2(void) { return give(&contexts, contexts - 1); }

int cuCtxSynchronize(void) {
  puts("wait");
  return in_context();
}

int cuStreamCreate(void) { return in_context(); }
int cuStreamSynchronize(void) { return in_context(); }
int cuStreamIsCapturing(void* stream, int* status) { return give(status, stream == (void*)99); }

int cuMemAlloc_v2(void** memory, size_t size) {
  *memory = malloc(size);
  return in_context();
}

int cuMemFree_v2(void* memory) {
  free(memory);
  return in_context();
}

int cuMemcpyHtoDAsync_v2(void) { return in_context(); }
int cuModuleLoadData(void* module, const char* cubin) { return memcmp(cubin, "\177ELF", 4) == 0 ? 0 : invalid_image; }
int cuModuleUnload(void) { return in_context(); }
int cuModuleGetGlobal_v2(void) { return in_context(); }

int cuModuleGetFunction(char** function, void* module, const char* name) {
  *function = strdup(name);
  return in_context();
}

int cuFuncSetAttribute(void) { return in_context(); }
int cuFuncGetAttribute(int* value, int attribute) { return give(value, attribute == 0 ? 1024 : 0); }
int cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads) { return give(threads, 1024); }

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void* function, int threads) {
  return give(blocks, 2048 / threads);
}

int cuLaunchKernel(const char* name, int blocks, int rows, int layers, int threads, int y, int z, int shared_bytes,
                   size_t stream) {
  if (blocks < 1 || threads < 1 || threads > 1024 || shared_bytes > 227 << 10) return invalid_value;
  printf("%s %d %zu\n", name, shared_bytes, stream);
  return in_context();
}
