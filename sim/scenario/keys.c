// The key table. A key that is one field of the Scenario needs nothing but its row.
#include "scenario/keys.h"

#include "scenario/c_names.h"
#include "scenario/routes/redistribution.h"

#define AT(member) offsetof(Scenario, member)

#define MOST_COST 1e18
#define MOST_COUNT 0x1p63
#define MOST_VARIATION 0.999

// clang-format off
#define FIELD(key, kind, member, in, from, to, with, default_text, text) \
  {key, kind, in, from, to, with, default_text, .field = AT(member), .help = (text)}
#define DERIVED(key, kind, in, from, to, with, default_text, text) \
  {key, kind, in, from, to, KEY_DERIVED | (with), default_text, .help = (text)}
#define CHOICE(key, member, with, default_text, words, text) \
  {key, KEY_CHOICE, UNIT_NONE, 0, 0, with, default_text, words, .field = AT(member), .help = (text)}

#define COST(key, member, in, default_text, text) \
  FIELD(key, KEY_REAL, member, in, 0, MOST_COST, KEY_UNKNOWN, default_text, text)
#define COST_TABLE(key, member, in, default_text, text) \
  FIELD(key, KEY_TABLE, member, in, 0, MOST_COST, KEY_UNKNOWN, default_text, text)
#define COUNT(key, member, in, from, to, default_text, text) \
  FIELD(key, KEY_INTEGER, member, in, from, to, REQUIRED_WITHOUT(default_text), default_text, text)
#define VARIATION(key, member, text) FIELD(key, KEY_REAL, member, UNIT_FRACTION, 0, MOST_VARIATION, 0, "0", text)
#define INSTRUCTIONS(key, member, default_text, text) \
  FIELD(key, KEY_REAL, platform.decoder.member, UNIT_NONE, 0, MOST_COST, 0, default_text, text)
#define ENERGY(key, member, in, text) \
  FIELD(key, KEY_REAL, platform.energy.member, in, 0, MOST_COST, 0, "0", text)
#define TEXT(key, kind, text) DERIVED(key, kind, UNIT_NONE, 0, 0, 0, "none", text)
#define PRESET(section, text) TEXT(section ".preset", KEY_PRESET, text)
#define REQUIRED_WITHOUT(default_text) _Generic(default_text, void *: KEY_REQUIRED, default: 0)

// Three rows: a property of the engine or the bus, and the same for gets alone and for puts alone.
#define DIRECTED(part, cost, kind, in, to, with, default_text, text) \
  {"platform." #part "." #cost, kind, in, 0, to, (with) | REQUIRED_WITHOUT(default_text), default_text, \
   .field = AT(platform.part.costs[DIRECTION_GET].cost), .second_field = AT(platform.part.costs[DIRECTION_PUT].cost), \
   .help = (text)}, \
  FIELD("platform." #part ".get." #cost, kind, platform.part.costs[DIRECTION_GET].cost, in, 0, to, with, NULL, \
        "platform." #part "." #cost " for gets alone"), \
  FIELD("platform." #part ".put." #cost, kind, platform.part.costs[DIRECTION_PUT].cost, in, 0, to, with, NULL, \
        "platform." #part "." #cost " for puts alone")
#define BY_DIRECTION(part, cost, kind, in, default_text, text) \
  DIRECTED(part, cost, kind, in, MOST_COST, KEY_UNKNOWN, default_text, text)
// clang-format on

static const char *const SCOPES[] = {"core", "cluster", NULL};
static const char *const BANK_RULES[] = {"word", "cuda1", "cuda2", NULL};
static const char *const DUPLEXES[] = {"full", "half", NULL};
static const char *const SHARINGS[] = {"replicate", "exchange", "buffer", NULL};
static const char *const FETCHES[] = {"liberal", "collaborative", NULL};
const char *const ACCESS_NAMES[] = {"dma", "direct", "staged", NULL};
static const char *const ALLOCATIONS[] = {"max", "min", NULL};
static const char *const ENCODINGS[] = {"dmrlec", "dmrle", "aablk", "aapair", "commands", NULL};
static const char *const HOMES[] = {"memory", "middle", "scratchpad", "distributed", NULL};
const char *const MODE_NAMES[] = {"sequence", "fused", "pipelined", NULL};
static const char *const PARTIAL_SUMS[] = {"keep", "spill", NULL};
static const char *const BOOLEANS[] = {"false", "true", NULL};

static const Key KEYS[] = {
    PRESET("platform", "a built-in platform, or a YAML file that holds one"),
    {"platform.clock", KEY_REAL, UNIT_HERTZ, 1, 1e15, 0, "none", .field = AT(platform.clock),
     .help = "the frequency; it allows units of time, and adds seconds to the results"},
    COUNT("platform.clusters", platform.clusters, UNIT_NONE, 1, MAX_CORES, "1", "clusters of cores"),
    COUNT("platform.cores", platform.cores, UNIT_NONE, 1, MAX_CORES, NULL, "cores in each cluster"),
    COUNT("platform.scratchpad.size", platform.scratchpad.size, UNIT_BYTES, 1, MOST_COUNT, NULL,
          "the capacity of one scratchpad"),
    CHOICE("platform.scratchpad.scope", platform.scratchpad.scope, 0, "core", SCOPES,
           "whether each core or each cluster has a scratchpad"),
    COUNT("platform.scratchpad.banks", platform.scratchpad.banks, UNIT_NONE, 0, 65536, "0",
          "banks on which the lanes' staged reads may conflict; 0 is no conflicts"),
    COUNT("platform.scratchpad.bank_width", platform.scratchpad.bank_width, UNIT_BYTES, 1, 65536, "4",
          "the word that a bank delivers"),
    CHOICE("platform.scratchpad.bank_rule", platform.scratchpad.bank_rule, 0, "word", BANK_RULES,
           "how the banks serve wide elements and shared words: word by word, or as compute capability 1.x or 2.x"),
    COST("platform.scratchpad.per_pass", platform.scratchpad.per_pass, UNIT_CYCLES, "0",
         "one pass of a lane group over the banks"),
    COST("platform.host.dispatch", platform.host.dispatch, UNIT_CYCLES, "0", "every core starts this much later"),
    COST("platform.host.launch", platform.host.launch, UNIT_CYCLES, "0",
         "core n, counted from 1, starts at n times this"),
    COST("platform.host.launch_growth", platform.host.launch_growth, UNIT_CYCLES, "0",
         "each core's launch takes this much longer than the one before"),
    BY_DIRECTION(host, skew, KEY_TABLE, UNIT_CYCLES, "0",
                 "core n of the p in use starts later by n/p of this; a table goes by p, and that of puts holds only "
                 "if the kernel reads nothing"),
    COST("platform.host.staging.per_byte", platform.host.staging.per_byte, UNIT_CYCLES_PER_BYTE, "0",
         "a host thread takes this long to copy each byte into pinned memory, or out of it"),
    COST("platform.host.staging.setup", platform.host.staging.setup, UNIT_CYCLES, "0",
         "and this long for each transfer"),
    COUNT("platform.host.staging.slots", platform.host.staging.slots, UNIT_NONE, 1, MAX_BUFFERS, "2",
          "transfers that each array's circular buffer in pinned memory holds"),
    COST("platform.core.overhead", platform.core.overhead, UNIT_CYCLES, "0",
         "o: the fixed cost of each step's computation"),
    COST("platform.core.copy_per_byte", platform.core.copy_per_byte, UNIT_CYCLES_PER_BYTE, "unknown",
         "γ: a core's copying of a halo inside its scratchpad"),
    COST_TABLE("platform.cluster.barrier", platform.cluster.barrier, UNIT_CYCLES, "unknown",
               "o(p): a barrier among a cluster's cores; a table goes by their number"),
    COST("platform.cluster.link_per_byte", platform.cluster.link_per_byte, UNIT_CYCLES_PER_BYTE, "0",
         "a cluster's own link to the bus, in each direction; 0 is no limit"),
    COST("platform.network.per_byte", platform.network.per_byte, UNIT_CYCLES_PER_BYTE, "unknown",
         "β: moving data between cores' scratchpads"),
    COST("platform.network.synchronisation", platform.network.synchronisation, UNIT_CYCLES, "unknown",
         "the fixed cost of each exchange, multicast or handover of partial sums between cores"),
    COST("platform.network.per_command", platform.network.per_command, UNIT_CYCLES, "0",
         "the least time in which a multicast passes on the data of one command"),

    BY_DIRECTION(dma, issue, KEY_REAL, UNIT_CYCLES, "0", "the core is busy this long for each get or put"),
    BY_DIRECTION(dma, setup, KEY_REAL, UNIT_CYCLES, "0",
                 "I: the channel is busy this long before a command's data move"),
    BY_DIRECTION(dma, per_line, KEY_REAL, UNIT_CYCLES, "0",
                 "I1: the channel is also busy this long for each line of a command"),
    BY_DIRECTION(dma, per_byte, KEY_REAL, UNIT_CYCLES_PER_BYTE, "0",
                 "the fastest that one channel moves data; 0 is no limit"),
    BY_DIRECTION(dma, per_command, KEY_REAL, UNIT_CYCLES, "0",
                 "the least time in which a channel moves a command's data, however few they are"),
    BY_DIRECTION(dma, latency, KEY_REAL, UNIT_CYCLES, "0",
                 "from a command's last byte to its completion, with the channel free"),
    COST_TABLE("platform.dma.latency_per_byte", platform.dma.latency_per_byte, UNIT_CYCLES_PER_BYTE, "0",
               "adds to the latency for each byte in the run's mean get or put; a table goes by the cores in use"),
    COUNT("platform.dma.channels", platform.dma.channels, UNIT_NONE, 1, 2, "2",
          "of each core: 2 for gets and puts apart, or 1 for both in order of issue"),
    COUNT("platform.dma.shared_channels", platform.dma.shared_channels, UNIT_NONE, 0, MAX_CORES, "0",
          "above 0, a cluster's cores share one engine with this many channels"),
    COUNT("platform.dma.queue", platform.dma.queue, UNIT_NONE, 0, INT32_MAX, "0",
          "commands that an engine holds, those in service included; 0 is no limit"),
    COUNT("platform.dma.max_command", platform.dma.max_command, UNIT_BYTES, 0, MOST_COUNT, "0",
          "a larger transfer is split into several commands; 0 is no limit"),
    COUNT("platform.dma.max_lines", platform.dma.max_lines, UNIT_NONE, 0, MOST_COUNT, "0",
          "a transfer of more lines is split into several commands; 0 is no limit"),
    DIRECTED(dma, alignment, KEY_INTEGER, UNIT_BYTES, 0x1p40, 0, "0",
             "each line is padded to a multiple of this; 0 is no padding"),

    BY_DIRECTION(bus, per_byte, KEY_TABLE, UNIT_CYCLES_PER_BYTE, NULL,
                 "α(1), or a table of α(q): a transfer's time for each byte while q share the bus"),
    BY_DIRECTION(bus, per_command, KEY_REAL, UNIT_CYCLES, "0",
                 "the least time on the bus of a command; while q share the bus, q times this"),
    BY_DIRECTION(bus, header, KEY_REAL, UNIT_BYTES, "0", "what each command carries over the bus besides its data"),
    BY_DIRECTION(bus, blocking, KEY_REAL, UNIT_FRACTION, "0",
                 "a command's time on the bus grows by this fraction for each KiB of its length"),
    BY_DIRECTION(bus, concurrent_per_byte, KEY_REAL, UNIT_CYCLES_PER_BYTE, "0",
                 "takes the place of α(1) while the other direction is busy too; 0 is no change"),
    CHOICE("platform.bus.duplex", platform.bus.duplex, 0, "full", DUPLEXES,
           "full: gets contend with gets and puts with puts; half: all with all"),

    COUNT("platform.middle.size", platform.middle.size, UNIT_BYTES, 0, MOST_COUNT, "0",
          "the capacity of a memory between the bus and the scratchpads; 0 is none"),
    COST_TABLE("platform.middle.per_byte", platform.middle.per_byte, UNIT_CYCLES_PER_BYTE, "unknown",
               "α(1), or a table of α(q), for the middle memory's link to the cores"),
    COST("platform.middle.setup", platform.middle.setup, UNIT_CYCLES, "0",
         "I for a core's command to the middle memory"),

    COUNT("platform.lanes.count", platform.lanes.count, UNIT_NONE, 1, MAX_LANES, "1",
          "without DMA: the work-items that a core runs in step, as a lane group whose accesses merge"),
    COUNT("platform.lanes.max_items", platform.lanes.max_items, UNIT_NONE, 0, INT32_MAX, "0",
          "the largest work-group: a tile of more work-items is infeasible without DMA; 0 is no limit"),
    COUNT("platform.lanes.resident_items", platform.lanes.resident_items, UNIT_NONE, 0, INT32_MAX, "0",
          "the work-items that a core holds at once; 0 is one lane group"),
    COUNT("platform.lanes.resident_tiles", platform.lanes.resident_tiles, UNIT_NONE, 1, MAX_BUFFERS, "1",
          "the tiles that a core holds at once"),
    COST("platform.lanes.launch", platform.lanes.launch, UNIT_CYCLES, "0",
         "the core is busy this long for each lane group of a tile"),
    COST("platform.lanes.issue", platform.lanes.issue, UNIT_CYCLES, "0",
         "and this long for each access of a lane group, on chip or off"),
    COST("platform.lanes.per_transaction", platform.lanes.per_transaction, UNIT_CYCLES, "0",
         "and this long for each transaction, even one that a cache serves"),
    COST("platform.lanes.copy", platform.lanes.copy, UNIT_CYCLES, "unknown",
         "a lane group's part in one round of copying a staged box, beyond its accesses"),
    COST("platform.lanes.barrier", platform.lanes.barrier, UNIT_CYCLES, "unknown",
         "a lane group's part in a staged tile's barrier"),
    COUNT("platform.memory.transaction", platform.memory.transaction, UNIT_BYTES, 0, 0x1p30, "0",
          "the aligned segment within which the lanes' accesses merge, and a cache's line; 0 is one element"),
    COUNT("platform.memory.least_transaction", platform.memory.least_transaction, UNIT_BYTES, 0, 0x1p30, "0",
          "an uncached transaction that is half unused is halved, down to this; 0 is never"),
    COUNT("platform.memory.partitions", platform.memory.partitions, UNIT_NONE, 1, MAX_PARTITIONS, "1",
          "parts of off-chip memory, each with an equal share of the bus for the lanes' transactions"),
    COUNT("platform.memory.interleave", platform.memory.interleave, UNIT_BYTES, 1, MOST_COUNT, "256",
          "addresses pass to the next partition after so many bytes"),
    COST("platform.memory.latency", platform.memory.latency, UNIT_CYCLES, "0",
         "a lane group's wait for a read that its core's cache lacks; 0 is a get's issue, setup and latency"),
    COUNT("platform.cache.size", platform.cache.size, UNIT_BYTES, 0, MOST_COUNT, "0",
          "each core's cache for the lanes' accesses; 0 is none"),
    COUNT("platform.cache.shared_size", platform.cache.shared_size, UNIT_BYTES, 0, MOST_COUNT, "0",
          "a cache that all cores share, in front of the bus; 0 is none"),

    VARIATION("platform.variation.compute", platform.variation.compute,
              "each computation's time is multiplied by a factor drawn evenly from 1 ± this"),
    VARIATION("platform.variation.transfer", platform.variation.transfer,
              "each transfer's time is multiplied by a factor drawn evenly from 1 ± this"),
    COUNT("platform.variation.seed", platform.variation.seed, UNIT_NONE, 0, MOST_COUNT, "1",
          "equal seeds draw equal factors"),
    COUNT("platform.variation.repetitions", platform.variation.repetitions, UNIT_NONE, 1, 1e6, "1",
          "runs to make, each with other factors"),

    INSTRUCTIONS("platform.decoder.aapair", instructions[ENCODING_AAPAIR], "2",
                 "instructions to decode one AAPAIR entry of an address relation"),
    INSTRUCTIONS("platform.decoder.aablk", instructions[ENCODING_AABLK], "4", "the same for AABLK"),
    INSTRUCTIONS("platform.decoder.dmrle", instructions[ENCODING_DMRLE], "4", "the same for DMRLE"),
    INSTRUCTIONS("platform.decoder.dmrlec", instructions[ENCODING_DMRLEC], "8", "the same for DMRLEC"),
    INSTRUCTIONS("platform.decoder.plateau", plateau, "0",
                 "the superscalar plateau: instructions that are free, for each element moved"),
    {"platform.decoder.per_instruction", KEY_REAL, UNIT_CYCLES, 0, MOST_COST, 0, "1",
     .field = AT(platform.decoder.per_instruction),
     .help = "the channel is busy this long for each instruction beyond the plateau"},

    ENERGY("platform.energy.per_iteration", per_iteration, UNIT_JOULES, "the energy of one iteration"),
    ENERGY("platform.energy.off_chip_per_byte", off_chip_per_byte, UNIT_JOULES, "of a byte that crosses the bus"),
    ENERGY("platform.energy.on_chip_per_byte", on_chip_per_byte, UNIT_JOULES,
           "of a byte on the middle memory's link or on the network"),
    ENERGY("platform.energy.per_command", per_command, UNIT_JOULES, "of one DMA command"),
    ENERGY("platform.energy.static", static_watts, UNIT_WATTS,
           "the power that the chip draws throughout the run; it needs platform.clock"),

    COUNT("platform.fitted.cores.least", platform.fitted.cores.least, UNIT_NONE, 0, MAX_CORES, "0",
          "the fewest cores in the measurements that the costs were fitted to; a result with fewer says so"),
    COUNT("platform.fitted.cores.most", platform.fitted.cores.most, UNIT_NONE, 0, MAX_CORES, "0",
          "and the most; 0 is no limit"),
    COUNT("platform.fitted.command.least", platform.fitted.command.least, UNIT_BYTES, 0, MOST_COUNT, "0",
          "the shortest mean get or put command in those measurements"),
    COUNT("platform.fitted.command.most", platform.fitted.command.most, UNIT_BYTES, 0, MOST_COUNT, "0",
          "and the longest; 0 is no limit"),

    PRESET("kernel", "a built-in kernel, or a YAML file that holds one"),
    DERIVED("kernel.params.NAME", KEY_INTEGER, UNIT_NONE, -MOST_COUNT, MOST_COUNT, KEY_EXPRESSION | KEY_FRACTIONAL,
            "none", "a named number for use in expressions; it may be fractional if only costs use it"),
    DERIVED("kernel.loops.LOOP", KEY_INTEGER, UNIT_NONE, 1, MOST_COUNT, KEY_EXPRESSION | KEY_RANGE | KEY_REQUIRED, NULL,
            "a loop's trips from 0, or its range, outermost first; either may be affine in outer loops"),
    DERIVED("kernel.multiple.LOOP", KEY_INTEGER, UNIT_NONE, 1, INT32_MAX, KEY_EXPRESSION, "none",
            "the hardware works on this many iterations of the loop at once, so a step's extent is rounded up"),
    DERIVED("kernel.arrays.NAME.element", KEY_INTEGER, UNIT_BYTES, 1, MOST_COUNT, KEY_EXPRESSION | KEY_REQUIRED, NULL,
            "the size of an element"),
    DERIVED("kernel.arrays.NAME.read", KEY_INDICES, UNIT_NONE, 0, 0, 0, "none",
            "what an iteration reads: an index or a range for each dimension, or several such lists"),
    DERIVED("kernel.arrays.NAME.write", KEY_INDICES, UNIT_NONE, 0, 0, 0, "none",
            "what an iteration writes; with `read` too, it counts as two arrays"),
    DERIVED("kernel.arrays.NAME.scratch", KEY_INDICES, UNIT_NONE, 0, 0, 0, "none",
            "in place of `read` and `write`: what an iteration uses of an array that takes a buffer and never moves"),
    DERIVED("kernel.arrays.NAME.local_element", KEY_INTEGER, UNIT_BYTES, 1, MOST_COUNT, KEY_EXPRESSION, "none",
            "the size of an element in the scratchpad and of a partial sum, if that is not `element`"),
    TEXT("kernel.arrays.NAME.shape", KEY_SIZES,
         "the array's true size in each dimension; what a read touches outside it is padding, and is not moved"),
    TEXT("kernel.arrays.NAME.block", KEY_SIZES,
         "the array is stored in blocks of this size, which move whole and are a line each"),
    {"kernel.arrays.NAME.home", KEY_CHOICE, .flags = KEY_DERIVED, .fallback = "memory", .choices = HOMES,
     .help = "where the array lies: off chip, in the middle memory, in the scratchpads of the cores that use it, or "
             "spread over all scratchpads"},
    {"kernel.arrays.NAME.keep", KEY_CHOICE, .flags = KEY_DERIVED, .fallback = "false", .choices = BOOLEANS,
     .help = "in a program: the array must reach off-chip memory, even if a later stage reads it"},
    {"kernel.arrays.NAME.type", KEY_CHOICE, .flags = KEY_DERIVED | KEY_FOR_CODE, .fallback = "none", .choices = C_TYPES,
     .help = "for `emit`: the C type of an element"},
    TEXT("kernel.arrays.NAME.gather", KEY_PATH,
         "a CSV of pairs: the element read at each destination lies off chip at its source"),
    TEXT("kernel.arrays.NAME.scatter", KEY_PATH,
         "a CSV of pairs: the element written at each source goes off chip to its destination"),
    TEXT("kernel.redistribution.size", KEY_TEXT,
         "in place of loops and arrays, redistribute an array of this size: 1024 along each side, or 100x60"),
    DERIVED("kernel.redistribution.element", KEY_INTEGER, UNIT_BYTES, 1, REDISTRIBUTION_LARGEST_ELEMENT, 0, "8",
            "the size of its elements"),
    DERIVED("kernel.redistribution.processors", KEY_INTEGER, UNIT_NONE, 1, RELATION_MAX_PROCESSORS, 0, "none",
            "the processors that hold it"),
    TEXT("kernel.redistribution.from", KEY_TEXT, "its distribution: BLOCK, CYCLIC, CYCLIC(k) or * for each dimension"),
    TEXT("kernel.redistribution.to", KEY_TEXT, "the distribution of the array that it is assigned to"),
    {"kernel.redistribution.transpose", KEY_CHOICE, .flags = KEY_DERIVED, .fallback = "false", .choices = BOOLEANS,
     .help = "whether its transpose is assigned"},
    TEXT("kernel.redistribution.grid", KEY_TEXT,
         "the processors' grid, such as 2x2, where several dimensions are distributed"),
    TEXT("kernel.redistribution.to_grid", KEY_TEXT, "another grid for the array that it is assigned to"),
    TEXT("kernel.redistribution.pairs", KEY_PATH, "a CSV of address pairs, in place of the distributions"),
    DERIVED("kernel.statement", KEY_TEXT, UNIT_NONE, 0, 0, KEY_FOR_CODE, "none",
            "for `emit`: the C assignments of one iteration, as in Y[i] += a * X[i]"),
    {"kernel.scalars.NAME", KEY_CHOICE, .flags = KEY_DERIVED | KEY_FOR_CODE, .fallback = "none", .choices = C_TYPES,
     .help = "for `emit`: the C type of a variable that the statement reads, or of a size that is a param too"},
    {"kernel.compute", KEY_REAL, UNIT_CYCLES, 0, MOST_COST, KEY_EXPRESSION | KEY_UNKNOWN, .field = AT(kernel.compute),
     .help = "ω: the time of one iteration of the nest; 0 by default beside kernel.compute_per_step"},
    DERIVED("kernel.compute_per_step", KEY_REAL, UNIT_CYCLES, 0, MOST_COST, KEY_EXPRESSION, "none",
            "added to each step's computation; in the expression, a loop's name is the step's extent along it"),

    PRESET("schedule", "a YAML file that holds a schedule"),
    DERIVED("schedule.cores", KEY_INTEGER, UNIT_NONE, 1, MAX_CORES, KEY_AUTO, "all",
            "p: cores in use, filling one cluster after another"),
    DERIVED("schedule.grid.LOOP", KEY_INTEGER, UNIT_NONE, 1, MOST_COUNT, KEY_AUTO | KEY_NONE | KEY_EXPRESSION, "none",
            "cores along that loop, whose product is the cores in use; along a reduction loop they split the sum"),
    CHOICE("schedule.multicast", schedule.multicast, KEY_AUTO, "false", BOOLEANS,
           "cores of the grid that need the same box share one get of it, which the network passes on"),
    DERIVED("schedule.tile.LOOP", KEY_INTEGER, UNIT_NONE, 1, MOST_COUNT, KEY_AUTO | KEY_EXPRESSION, "all",
            "iterations of that loop in a tile; more than the loop has means all"),
    {"schedule.buffers", KEY_INTEGER, UNIT_NONE, 1, MAX_BUFFERS, KEY_AUTO, "2", .field = AT(schedule.buffers),
     .help = "d: 1 is blocking, 2 is double buffering, and so on"},
    DERIVED("schedule.array_buffers.NAME", KEY_INTEGER, UNIT_NONE, 1, MAX_BUFFERS, KEY_AUTO | KEY_NONE, "none",
            "takes the place of schedule.buffers for one array"),
    DERIVED("schedule.order", KEY_NAMES, UNIT_NONE, 0, 0, KEY_AUTO, "none",
            "the output loops' order, outermost first; those left out follow as in the nest"),
    CHOICE("schedule.partial_sums", schedule.partial_sums, KEY_AUTO, "keep", PARTIAL_SUMS,
           "reduction loops run innermost, or schedule.order places them and unfinished tiles are put and got again"),
    CHOICE("schedule.sharing", schedule.sharing, KEY_AUTO, "replicate", SHARINGS,
           "a halo is fetched again, taken from the neighbouring core, or copied from the last tile"),
    CHOICE("schedule.fetch", schedule.fetch, KEY_AUTO, "liberal", FETCHES,
           "each core fetches its own tiles, or a cluster fetches one and its cores split the work"),
    CHOICE("schedule.access", schedule.access, KEY_AUTO, "dma", ACCESS_NAMES,
           "data move by DMA, or the lanes read off-chip memory directly, or they copy each box to the scratchpad"),
    CHOICE("schedule.allocation", schedule.allocation, KEY_AUTO, "max", ALLOCATIONS,
           "a staged array takes its bounding box, or only the elements that are read, packed row by row"),
    COUNT("schedule.row_alignment", schedule.row_alignment, UNIT_BYTES, 0, 0x1p40, "0",
          "without DMA, each row, off chip or staged, is padded to a multiple of this; 0 is no padding"),
    CHOICE("schedule.encoding", schedule.encoding, 0, "dmrlec", ENCODINGS,
           "the encoding of address relations, or `commands` for one DMA command for each block"),
    DERIVED("schedule.middle.tile.LOOP", KEY_INTEGER, UNIT_NONE, 1, MOST_COUNT, KEY_AUTO | KEY_NONE | KEY_EXPRESSION,
            "all",
            "iterations of that loop in a tile of the middle memory; any one but `none` puts that memory to use"),
    {"schedule.middle.buffers", KEY_INTEGER, UNIT_NONE, 1, MAX_BUFFERS, KEY_AUTO, "2",
     .field = AT(schedule.middle_buffers), .help = "d for the middle memory"},
    CHOICE("schedule.fuse", schedule.fuse, 0, "false", BOOLEANS,
           "in a program: this stage is computed within the tiles of the next"),

    {"program.mode", KEY_CHOICE, .flags = KEY_DERIVED | KEY_AUTO, .fallback = "sequence", .choices = MODE_NAMES,
     .help = "the stages run in turn, or within the last one's tiles, or at once on cores of their own"},
    DERIVED("program.repeat", KEY_INTEGER, UNIT_NONE, 1, MOST_COUNT, KEY_EXPRESSION, "1",
            "how often the whole program runs, as for time steps"),
    DERIVED("program.params.NAME", KEY_INTEGER, UNIT_NONE, -MOST_COUNT, MOST_COUNT, KEY_EXPRESSION | KEY_FRACTIONAL,
            "none", "a param of every stage that has none of that name"),
    DERIVED("program.source.digest", KEY_TEXT, UNIT_NONE, 0, 0, KEY_FOR_CODE, "none",
            "from `import`: lets `emit --into` tell whether the C region has changed"),
    DERIVED("program.source.variables", KEY_NAMES, UNIT_NONE, 0, 0, KEY_FOR_CODE, "none",
            "from `import`: variables that nothing may use once the region is replaced"),
};

const KeyTable SCENARIO_KEYS = {KEYS, G_N_ELEMENTS(KEYS), "stages", "kernel", "program"};
