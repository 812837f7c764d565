/* The C API over generated tables, for C99, Fortran and Python callers.
 *
 * warptab_add_tables(... C_LIBRARY NAME) makes a shared library that has these functions, and NAME_find, which gives
 * a table by its name. Tables are constant and need no release. Any thread may call any function at any time.
 * A call that fails has written nothing.
 */
#ifndef WARPTAB_WARPTAB_H
#define WARPTAB_WARPTAB_H

#include <stdint.h>

#ifdef __cplusplus
#define WARPTAB_API extern "C" __attribute__((visibility("default")))
#else
#define WARPTAB_API
#endif

typedef struct warptab_table warptab_table;

typedef int warptab_status;
enum {
  WARPTAB_OK,
  WARPTAB_OUT_OF_RANGE, /* A position, dimension or member that the table lacks. */
  WARPTAB_INVALID_ARGUMENT,
  WARPTAB_NO_DEVICE, /* There is no usable GPU, or the library was built without CUDA. */
  WARPTAB_CUDA_ERROR,
  WARPTAB_SYSTEM_ERROR /* The host ran out of memory. */
};

/* Why the calling thread's latest failed call failed. The text lasts until its next failure. */
WARPTAB_API const char* warptab_last_error(void);

/* The type of an array's elements. */
typedef int warptab_type;
enum {
  WARPTAB_FLOAT = 0,
  WARPTAB_DOUBLE = 1,
  WARPTAB_INT8 = 3,
  WARPTAB_UINT8,
  WARPTAB_INT16,
  WARPTAB_UINT16,
  WARPTAB_INT32,
  WARPTAB_UINT32,
  WARPTAB_INT64,
  WARPTAB_UINT64
};

/* The fields of the other kind of table are 0. */
typedef struct warptab_info {
  /* A Sobol table. */
  uint64_t last_position;
  uint32_t dimensions;
  uint32_t bits;
  /* A lookup table. One that is no family has the single member 0. */
  uint32_t inputs;
  uint32_t outputs;
  uint32_t first_member;
  uint32_t members;
  warptab_type input_type;
  warptab_type output_type;
} warptab_info;

WARPTAB_API warptab_status warptab_describe(const warptab_table* table, warptab_info* info);

enum { WARPTAB_DIMENSION_MAJOR, WARPTAB_POINT_MAJOR };
enum { WARPTAB_TABLE_OUTPUT, WARPTAB_UNIFORM, WARPTAB_NORMAL };
enum { WARPTAB_TABLE_SCRAMBLE, WARPTAB_SHIFT, WARPTAB_LMS, WARPTAB_OWEN };
/* The streams of SciPy's seed= and rng=, and of PyTorch's seed=, for an engine of the fill's `dimensions`. The table
 * must have like = "scipy" or "pytorch", and no seed of its own. A CUDA graph cannot capture such a fill. */
enum { WARPTAB_SCIPY_SEED = WARPTAB_OWEN + 1, WARPTAB_SCIPY_RNG, WARPTAB_PYTORCH_SEED };

/* What a fill writes. Start from zeros, which are the defaults, and set `count`. */
typedef struct warptab_points {
  uint64_t first;      /* The first position. */
  uint64_t count;      /* The number of points. */
  uint64_t stride;     /* Elements from one row to the next, where a row is a dimension or a point. 0 leaves no gap. */
  uint64_t seed;       /* Of `scramble`. */
  uint32_t dimensions; /* How many leading dimensions. 0 means all. */
  int layout;          /* WARPTAB_DIMENSION_MAJOR or WARPTAB_POINT_MAJOR. */
  int output;          /* For floats and doubles: what the manifest says, WARPTAB_UNIFORM or WARPTAB_NORMAL. */
  int scramble;        /* What the manifest says, a replicate such as WARPTAB_OWEN, or a library's stream. */
} warptab_points;

/* Fills `buffer`, which has room for `size` elements: floats, doubles, or 32 or 64-bit integers for the words.
 * `threads` is the most to use; 0 means one for each core. */
WARPTAB_API warptab_status warptab_fill(const warptab_table* table, const warptab_points* points, warptab_type type,
                                        void* buffer, uint64_t size, unsigned threads);

/* Looks up `count` points. The arrays hold the numbers of one point after another. `type` must be the table's
 * output_type. The inputs have that type too, but are of type int for a table that is only indexed. */
WARPTAB_API warptab_status warptab_evaluate(const warptab_table* table, int64_t member, warptab_type type,
                                            const void* inputs, void* outputs, uint64_t count, unsigned threads);

/* What warptab_look_up reads and writes. Start from zeros. */
typedef struct warptab_lookups {
  uint64_t count;         /* The number of points. */
  int64_t member;         /* The member of every point, if `members` is NULL. */
  const int32_t* members; /* NULL, or each point's member. One that the family lacks gives the nearest that it has. */
  const void* inputs;
  void* outputs;
  void* gradients; /* NULL, or room for each point's outputs' derivatives by each input, in that order. */
} warptab_lookups;

/* warptab_evaluate, with a member for each point, with gradients, or with both. */
WARPTAB_API warptab_status warptab_look_up(const warptab_table* table, const warptab_lookups* lookups,
                                           warptab_type type, unsigned threads);

/* The same in device memory, queued on `stream`: a cudaStream_t, or NULL. They run on the GPU that holds the array
 * they write, and leave the thread's current device as it was. */
WARPTAB_API warptab_status warptab_fill_cuda(const warptab_table* table, const warptab_points* points,
                                             warptab_type type, void* buffer, uint64_t size, void* stream);
WARPTAB_API warptab_status warptab_evaluate_cuda(const warptab_table* table, int64_t member, warptab_type type,
                                                 const void* inputs, void* outputs, uint64_t count, void* stream);
WARPTAB_API warptab_status warptab_look_up_cuda(const warptab_table* table, const warptab_lookups* lookups,
                                                warptab_type type, void* stream);

/* Fills as above, with a draw from `law` for each coordinate. The law is a table with the key `distribution`, and from
 * the same library. `type` must be its output_type, and points->output must be 0. To warptab_evaluate, a law is a table
 * of one input, a uniform number. */
WARPTAB_API warptab_status warptab_fill_draws(const warptab_table* table, const warptab_table* law,
                                              const warptab_points* points, warptab_type type, void* buffer,
                                              uint64_t size, unsigned threads);
WARPTAB_API warptab_status warptab_fill_draws_cuda(const warptab_table* table, const warptab_table* law,
                                                   const warptab_points* points, warptab_type type, void* buffer,
                                                   uint64_t size, void* stream);

#endif
