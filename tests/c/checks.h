/* What the tests in C share. */
#ifndef DANDORI_TESTS_C_CHECKS_H
#define DANDORI_TESTS_C_CHECKS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dandori/dandori.h"

#define CHECK(condition) check((condition) != 0, #condition, __LINE__)
#define OK(call) CHECK((call) == DANDORI_OK)
#define TRY(call)                        \
  do {                                   \
    const DandoriCode code = (call);     \
    if (code != DANDORI_OK) return code; \
  } while (0)

static inline void check(int holds, const char* text, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s (the last error: %s)\n", line, text, dandori_last_error());
  exit(1);
}

typedef struct Bytes {
  char data[8192];
  size_t size;
} Bytes;

static inline void read_module(const char* folder, const char* name, Bytes* module) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s.htnb", folder, name);
  FILE* file = fopen(path, "rb");
  CHECK(file);
  module->size = fread(module->data, 1, sizeof module->data, file);
  fclose(file);
}

static inline int is(DandoriText text, const char* wanted) {
  return text.size == strlen(wanted) && memcmp(text.data, wanted, text.size) == 0;
}
static inline DandoriValue integer(int32_t value) { return (DandoriValue){.kind = DANDORI_INT, .as.integer = value}; }
static inline DandoriValue real(float value) { return (DandoriValue){.kind = DANDORI_FLOAT, .as.real = value}; }

#endif
