/* Errors, handles and values, which all other parts of the C API use. */
#ifndef DANDORI_C_BASICS_H
#define DANDORI_C_BASICS_H

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define DANDORI_API __attribute__((visibility("default")))
#elif defined(DANDORI_EXPORTS)
#define DANDORI_API __declspec(dllexport)
#else
#define DANDORI_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Errors */

typedef int32_t DandoriCode;
enum {
  DANDORI_OK = 0,
  DANDORI_OUT_OF_MEMORY = 1,
  DANDORI_BAD_MODULE = 2,
  DANDORI_NEWER_MODULE = 3,
  DANDORI_LINK = 4,
  DANDORI_TOO_LARGE = 5,
  DANDORI_NOT_FOUND = 6,
  DANDORI_WRONG_TYPE = 7, /* also a handle of another kind */
  DANDORI_STALE = 8,      /* also a handle that was destroyed */
  DANDORI_BAD_SAVE = 9,
  DANDORI_NEWER_SAVE = 10,
  DANDORI_BUSY = 11,
  DANDORI_EXCEPTION = 12, /* a C++ exception has left a callback */
  DANDORI_NULL = 100      /* a handle is 0, or a pointer that is needed is null */
};

/* Why this thread's last failed call failed. It stays until the next one fails. */
DANDORI_API const char* dandori_last_error(void);
/* "0.1.0" */
DANDORI_API const char* dandori_version(void);

/* Handles */

typedef uint64_t DandoriHandle;
typedef DandoriHandle DandoriLibrary, DandoriDomain, DandoriWorld, DandoriState, DandoriPlanner, DandoriCrowd;
typedef DandoriHandle DandoriGrid, DandoriPathFinder, DandoriCheckpoint;

/* In any order, and also from a callback: what others still need lives on until they are destroyed too. */
DANDORI_API DandoriCode dandori_destroy(DandoriHandle handle);

/* Values */

/* UTF-8 with no zero at its end. */
typedef struct DandoriText {
  const char* data;
  size_t size;
} DandoriText;

enum { DANDORI_BOOL, DANDORI_INT, DANDORI_FLOAT, DANDORI_STRING, DANDORI_ENUM, DANDORI_OBJECT, DANDORI_VECTOR };

/* Fill in a bool (0 or 1), an int, a float, or `none`, which is an object with 0. The others come from calls.
 * In any array, a vector is three in a row of the kind DANDORI_VECTOR, with x, y and z as their `real`. The array's
 * count has all three. A call that takes or gives a single value has a twin for vectors. */
typedef struct DandoriValue {
  uint8_t kind;
  union {
    int32_t integer;
    float real;
  } as;
  uint32_t generation;
} DandoriValue;

typedef struct DandoriValues {
  const DandoriValue* data;
  size_t count;
} DandoriValues;

typedef struct DandoriVec3 {
  float x, y, z;
} DandoriVec3;

/* These stand for names, so they work with every domain of their library. */
typedef uint32_t DandoriVar, DandoriTask;

#ifdef __cplusplus
}
#endif

#endif
