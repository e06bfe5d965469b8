// One validated scenario: plain data, copied by assignment. Times are in cycles and sizes in bytes.
// A zeroed optional field turns its feature off. A cost that is `unknown` is NaN.
#pragma once

#include "base/curve.h"
#include "base/formula.h"

#include <stdbool.h>
#include <stdint.h>

enum {
  MAX_LOOPS = 12,
  MAX_ARRAYS = 32,
  MAX_SCRATCH_ARRAYS = 12,
  MAX_PRODUCERS = 8,
  MAX_SCALARS = 32,
  MAX_DIMENSIONS = 8,
  MAX_REFERENCE_INDICES = 128,
  MAX_NAME = 64,
  MAX_CORES = 65536,
  MAX_BUFFERS = 65536,
  MAX_LANES = 128,
  MAX_PARTITIONS = 64,
};

typedef enum { DIRECTION_GET, DIRECTION_PUT } Direction;
enum { DIRECTIONS = 2 };

typedef enum { SCOPE_CORE, SCOPE_CLUSTER } Scope;
typedef enum { DUPLEX_FULL, DUPLEX_HALF } Duplex;
typedef enum { BANK_RULE_WORD, BANK_RULE_CUDA1, BANK_RULE_CUDA2 } BankRule;

typedef struct {
  double issue, setup, per_line, per_byte, latency;
  double per_command; // a channel serves at most one command in this time, besides its setup
  int64_t alignment;  // each line is padded to a multiple of this
} DmaCosts;

typedef struct {
  DmaCosts costs[DIRECTIONS];
  Curve latency_per_byte;  // by the cores in use; a plan adds it to the latencies (schedule/loaded_latency.h)
  int64_t channels;        // of each core: 1 or 2
  int64_t shared_channels; // above 0, a cluster's cores share one engine with this many channels
  int64_t queue;           // commands that an engine holds, those in service included
  int64_t max_command;     // a larger transfer is split
  int64_t max_lines;       // and so is one of more lines
} Dma;

typedef struct {
  Curve per_byte;             // α(q)
  double per_command;         // the bus serves at most one command in this time
  double header;              // bytes that each command carries besides its data
  double blocking;            // a command takes this fraction longer for each KiB that it holds
  double concurrent_per_byte; // takes the place of α(1) while the other direction is busy too
} BusCosts;

typedef struct {
  BusCosts costs[DIRECTIONS];
  Duplex duplex;
} Bus;

// Host threads that copy each transfer into pinned memory, or out of it.
typedef struct {
  double setup, per_byte;
  int64_t slots; // of each array's circular buffer
} Staging;

// A memory between the bus and the scratchpads.
typedef struct {
  int64_t size;
  Curve per_byte; // α(q) of its link to the cores
  double setup;   // of a core's command to it
  // No key sets these two. A program does, where the network and the other scratchpads take that memory's place.
  double latency;
  bool is_network;
} Middle;

// Each time is multiplied by a factor drawn evenly from 1 ± the given fraction.
typedef struct {
  double compute, transfer;
  int64_t seed, repetitions;
} Variation;

// How an array that has a route is moved: by a copy engine that decodes the relation in one of the encodings, or by
// one DMA command for each block.
typedef enum { ENCODING_DMRLEC, ENCODING_DMRLE, ENCODING_AABLK, ENCODING_AAPAIR, ENCODING_COMMANDS } Encoding;

typedef struct {
  double instructions[ENCODING_COMMANDS]; // for each entry
  double plateau;                         // instructions that are free, for each element moved
  double per_instruction;                 // beyond those
} Decoder;

// The lanes of a core run a *group* of work-items in step. Costs are for a whole group.
typedef struct {
  int64_t count;
  int64_t max_items;                      // of a tile
  int64_t resident_items, resident_tiles; // the most that a core holds at once
  double launch;                          // once in a tile
  double issue, per_transaction;          // of an access
  double copy, barrier;                   // of a staged tile
} Lanes;

// Off-chip memory as the lanes see it.
typedef struct {
  int64_t transaction, least_transaction;
  int64_t partitions, interleave;
  double latency;
} LaneMemory;

typedef struct {
  int64_t least, most; // 0 is no limit
} CountRange;

// What the measurements covered, to which a platform's costs were fitted.
typedef struct {
  CountRange cores;   // that have work
  CountRange command; // the bytes in a run's mean get or put
} FittedRange;

// Joules, and watts for the last.
typedef struct {
  double per_iteration, off_chip_per_byte, on_chip_per_byte, per_command;
  double static_watts;
} Energy;

typedef struct {
  double clock; // Hz
  int64_t clusters, cores;
  struct {
    int64_t size;
    Scope scope;
    int64_t banks, bank_width;
    BankRule bank_rule;
    double per_pass;
  } scratchpad;
  struct {
    double dispatch, launch, launch_growth;
    struct {
      Curve skew; // by the cores in use
    } costs[DIRECTIONS];
    Staging staging;
  } host;
  struct {
    double overhead;
    double copy_per_byte; // γ
  } core;
  struct {
    Curve barrier;        // o(p)
    double link_per_byte; // in front of the bus, in each direction
  } cluster;
  struct {
    double per_byte; // β
    double synchronisation;
    double per_command; // of a multicast
  } network;
  Dma dma;
  Bus bus;
  Middle middle;
  Variation variation;
  Decoder decoder;
  Lanes lanes;
  LaneMemory memory;
  struct {
    int64_t size, shared_size; // of each core, and of all
  } cache;
  Energy energy;
  FittedRange fitted;
} Platform;

typedef struct {
  int64_t constant, per_loop[MAX_LOOPS];
} Affine;

// An inclusive range. A plain index has low == high.
typedef struct {
  Affine low, high;
} Index;

// Where an array lies before and after the kernel. A plan never sees the last: see program/homes.h.
typedef enum { HOME_MEMORY, HOME_MIDDLE, HOME_SCRATCHPAD, HOME_DISTRIBUTED } Home;

// An array that is both read and written is two of these, with one name.
typedef struct {
  char name[MAX_NAME];
  Direction direction;
  Home home;
  bool home_is_given, keep;
  uint8_t type; // its place among C_TYPES (c_names.h), or 0
  int64_t element;
  int64_t local_element;          // in the scratchpad; 0 is `element`
  int64_t shape[MAX_DIMENSIONS];  // its true size; zeroed, it is the box that the nest touches
  int64_t block[MAX_DIMENSIONS];  // it is stored in blocks of this size; zeroed, it is row-major
  int64_t extent[MAX_DIMENSIONS]; // without a shape: what all stages of its program touch; zeroed, this kernel alone
  bool room_is_reserved;          // it is resident, and its program has set room aside for it
  bool is_recomputed;             // a producer writes it, so tiles whose boxes overlap write the same values
  const struct Route *route;      // if set, the array is gathered or scattered (schedule/routed.h)
  bool is_reload;   // a plan has added it, to get back the spilt partial sums of an array that is only written
  bool is_relation; // it stands for the route's own bytes
  int dimensions;
  // With several references, their indices stand one after another in Kernel.references, and `index` holds the least
  // and the greatest of each coefficient. That gives the same boxes, unless the references are `mixed`: they differ
  // in more than their constants.
  int reference_count, first_reference; // 0 for a single reference
  bool mixed;
  Index index[MAX_DIMENSIONS];
} Array;

// Every loop's values lie in 0 .. trips-1: a loop that the user starts elsewhere is shifted, and the indices with it.
typedef struct {
  char name[MAX_NAME];
  int64_t trips;
  int64_t multiple; // a step computes as if its extent were rounded up to a multiple of this
  bool bounded;     // it takes only the values in `bounds`, which depend on outer loops and may be empty
  Index bounds;
} Loop;

// The later iteration reads what the earlier one wrote, or overwrites what it read, or overwrites what it wrote.
typedef enum { DEPENDENCE_FLOW, DEPENDENCE_ANTI, DEPENDENCE_OUTPUT } DependenceKind;
enum { DEPENDENCE_KINDS = 3, MAX_DEPENDENCES = MAX_ARRAYS / 2 * DEPENDENCE_KINDS * MAX_LOOPS };

// The direction vector of the dependences of one kind that one loop carries.
typedef struct {
  uint8_t array;              // the written one
  uint8_t kind;               // a DependenceKind
  uint8_t carrier;            // the outermost loop in which the two iterations differ
  bool unanalysed;            // the indices do not tell which elements meet, so any two iterations may depend
  uint16_t forward, backward; // bit l: the later iteration can have a higher value of loop l, or a lower one
} Dependence;

// An earlier stage that is fused into a kernel. Each step first computes the box of its iterations that the step needs.
typedef struct {
  const struct Kernel *kernel;
  Array iterations;          // in terms of the fused kernel's loops, with its trips as the shape
  int loops[MAX_DIMENSIONS]; // of its kernel, for each dimension of those. Its other loops run whole.
} Producer;

// A variable that the kernel's statement reads. Its name is interned.
typedef struct {
  const char *name;
  int type;     // as an array's
  bool is_size; // it is a param too, so the code holds only for this value
  int64_t size;
} Scalar;

typedef struct Kernel {
  int loop_count, array_count, reference_indices, dependence_count;
  int producer_count;
  const Producer *producers; // borrowed
  double compute;
  Formula compute_per_step; // its variables are the step's extents along the loops
  int scratch_count, scalar_count;
  const char *statement; // interned C, in terms of the shifted loops and without params in its subscripts; or NULL
  const struct Route *redistribution; // if set, the loops and arrays were made from it
  bool has_sequential_loops;          // loops that index no written array do more than accumulate
  Loop loops[MAX_LOOPS];
  Dependence dependences[MAX_DEPENDENCES]; // from dependence_analyse
  Array arrays[MAX_ARRAYS];
  Array scratch[MAX_SCRATCH_ARRAYS]; // take a buffer and never move, so their direction means nothing
  Index references[MAX_REFERENCE_INDICES];
  Scalar scalars[MAX_SCALARS];
} Kernel;

typedef enum { SHARING_REPLICATE, SHARING_EXCHANGE, SHARING_BUFFER } Sharing;
typedef enum { FETCH_LIBERAL, FETCH_COLLABORATIVE } Fetch;
typedef enum { ACCESS_DMA, ACCESS_DIRECT, ACCESS_STAGED } Access;
// A staged array takes its bounding box, or only the elements that are read, with each row packed to the left.
typedef enum { ALLOCATION_MAX, ALLOCATION_MIN } Allocation;
typedef enum { MULTICAST_OFF, MULTICAST_ON } Multicasting;
typedef enum { FUSE_OFF, FUSE_INTO_NEXT } Fusing;
typedef enum { PARTIAL_SUMS_KEEP, PARTIAL_SUMS_SPILL } PartialSums;

// A set of the schedule's choices.
typedef struct {
  bool cores, buffers, order, sharing, fetch;
  bool multicast, partial_sums, access, allocation, middle_buffers;
  bool tile[MAX_LOOPS], grid[MAX_LOOPS], middle_tile[MAX_LOOPS];
  bool array_buffers[MAX_ARRAYS];
} Choices;

typedef struct {
  int64_t cores;
  int64_t tile[MAX_LOOPS]; // 1 .. the loop's trips
  int64_t buffers;
  int64_t array_buffers[MAX_ARRAYS]; // 0: `buffers`
  int order[MAX_LOOPS];              // a permutation of all loops, outermost first; see `partial_sums`
  int ordered_loops;                 // those at its start that the user named
  int64_t grid[MAX_LOOPS];           // cores along each loop; zeroed, tiles are dealt without a grid
  Multicasting multicast;
  PartialSums partial_sums; // reduction loops obey `order` only if they spill
  Sharing sharing;
  Fetch fetch;
  Encoding encoding;
  Access access;
  Allocation allocation;
  Fusing fuse;
  int64_t row_alignment; // of arrays that the lanes address
  bool uses_middle;
  int64_t middle_tile[MAX_LOOPS]; // 1 .. the loop's trips
  int64_t middle_buffers;
  // In a pipeline: the cores before this stage's, and those of all the other stages.
  int64_t first_core, other_cores;
  bool never_waits;  // no key sets this. A search does, and then a schedule that needs waiting is not legal.
  Choices omitted;   // left out by the user, and holding their defaults
  Choices automatic; // set to `auto`, and holding their defaults
} Schedule;

// The cores in use on the chip while the schedule runs.
static inline int64_t schedule_chip_cores(const Schedule *schedule) { return schedule->cores + schedule->other_cores; }

static inline bool schedule_has_grid(const Schedule *schedule) { return schedule->grid[0] > 0; }

typedef struct {
  Platform platform;
  Kernel kernel;
  Schedule schedule;
} Scenario;

static inline int64_t schedule_buffers_of(const Schedule *schedule, int array) {
  return schedule->array_buffers[array] > 0 ? schedule->array_buffers[array] : schedule->buffers;
}
