#include "analysis/layers/heading_patterns.h"

#include <string.h>

// clang-format off
#define EITHER_ORDER(a, b) "(" a ")(in|along)?(" b ")(dir|direction)?|(" b ")(of)?(" a ")"
#define AXES(trait, stem) \
  {trait, ON_HEIGHT, EITHER_ORDER(stem, "h|height|rows?|y|vertical"), 0}, \
  {trait, ON_WIDTH, EITHER_ORDER(stem, "w|width|cols?|columns?|x|horizontal"), 0}
#define COUNTED(things) "(n|no|nr|num|number)?(of)?(" things ")(count|num|number)?"
#define DIMENSION(letter) "(gemm|dim|size)?" letter "(dim|dimension|size)?"
#define WORD(letter) "(.* )?" letter "( .*)?"
#define EXTENT "(size|sizes|dims?|shape)"
#define IN "i|in|input|ifm|ifmap|inputfeaturemap"
#define OUT "o|out|output|ofm|ofmap|outputfeaturemap"
#define CHANNELS "c|ch|chans?|channels?|depth|planes"
#define PAD "(zero)?pad(ding)?s?(size)?"
#define STRIDE "strides?(size)?"
#define DILATION "dil|dilations?(rate|factor)?"
#define BATCH "(?!.*norm).*batch.*"
#define NAME ".*name.*|layers?(id|no|number|index)?"

const HeadingPattern CONVOLUTION_HEADINGS[] = {
    {TRAIT_NAME, ON_ALL, NAME, 0},
    AXES(TRAIT_INPUT, "(" IN "|image|img|fmap|featuremap)?" EXTENT "?"),
    AXES(TRAIT_FILTER, "(f|k|filt|filters?|kernels?|weights?|window)" EXTENT "?"),
    AXES(TRAIT_OUTPUT, "(" OUT ")" EXTENT "?"),
    AXES(TRAIT_STRIDE, "s|" STRIDE),
    {TRAIT_PADDING, ON_TOP, EITHER_ORDER(PAD, "t|top"), 0},
    {TRAIT_PADDING, ON_BOTTOM, EITHER_ORDER(PAD, "b|bottom"), 0},
    {TRAIT_PADDING, ON_LEFT, EITHER_ORDER(PAD, "l|left"), 0},
    {TRAIT_PADDING, ON_RIGHT, EITHER_ORDER(PAD, "r|right"), 0},
    AXES(TRAIT_PADDING, PAD),
    AXES(TRAIT_DILATION, DILATION),
    {TRAIT_FILTER, ON_HEIGHT, "r", 0},
    {TRAIT_FILTER, ON_WIDTH, "s", AFTER_HEIGHT},
    {TRAIT_PADDING, ON_HEIGHT, "ph", 0},
    {TRAIT_PADDING, ON_WIDTH, "pw", AFTER_HEIGHT},
    {TRAIT_DILATION, ON_HEIGHT, "dh", 0},
    {TRAIT_DILATION, ON_WIDTH, "dw", AFTER_HEIGHT},
    {TRAIT_INPUT, ON_ALL, "(" IN "|image|img|fmap|featuremap)" EXTENT "|ifmap|resolution|hx?w", 0},
    {TRAIT_FILTER, ON_ALL, "(k|filter|kernel|window)" EXTENT "|kernel|rx?s", 0},
    {TRAIT_STRIDE, ON_ALL, STRIDE, 0},
    {TRAIT_STRIDE, ON_ALL, "s|u", 0},
    {TRAIT_PADDING, ON_ALL, PAD, 0},
    {TRAIT_DILATION, ON_ALL, DILATION, 0},
    {TRAIT_CHANNELS, ON_ALL, COUNTED(EITHER_ORDER(IN, CHANNELS)), 0},
    {TRAIT_FILTERS, ON_ALL, COUNTED("filters|kernels|" EITHER_ORDER(OUT, CHANNELS)), 0},
    {TRAIT_FILTERS, ON_ALL, "(?!(filter|kernel)$)" COUNTED("filter|kernel"), 0},
    {TRAIT_CHANNELS, ON_ALL, COUNTED("c|ch|chans?|channels?"), 0},
    {TRAIT_GROUPS, ON_ALL, COUNTED("(feature)?groups?"), 0},
    {TRAIT_DEPTHWISE, ON_ALL, "(is)?(depthwise|dw|dp)(conv|flag)?", 0},
    {TRAIT_BATCH, ON_ALL, BATCH, 0},
    {TRAIT_INPUT, ON_ALL, "size|input", AMBIGUOUS},
    {TRAIT_FILTER, ON_ALL, "filter", AMBIGUOUS},
    {TRAIT_CHANNELS, ON_ALL, "depth|in|inputs?", AMBIGUOUS},
    {TRAIT_FILTERS, ON_ALL, "m|filter|out|outputs?", AMBIGUOUS},
    {TRAIT_FILTERS, ON_ALL, "f", AMBIGUOUS | IN_PLACE},
    {TRAIT_FILTERS, ON_ALL, "k", AMBIGUOUS},
    {TRAIT_FILTERS, ON_ALL, "f", AMBIGUOUS},
    {TRAIT_FILTER, ON_ALL, "k|f", AMBIGUOUS},
    {TRAIT_GROUPS, ON_ALL, "g", AMBIGUOUS},
    {TRAIT_BATCH, ON_ALL, "n|b", AMBIGUOUS},
    {TRAIT_TYPE, ON_ALL, "(layer|op|operator|conv)?(type|kind)|op|operator|operation|form", 0},
    {0},
};

const HeadingPattern PRODUCT_HEADINGS[] = {
    {TRAIT_NAME, ON_ALL, NAME, 0},
    {TRAIT_M, ON_ALL, DIMENSION("m"), 0},
    {TRAIT_N, ON_ALL, DIMENSION("n"), 0},
    {TRAIT_K, ON_ALL, DIMENSION("k"), 0},
    {TRAIT_M, ON_ALL, WORD("m"), 0},
    {TRAIT_N, ON_ALL, WORD("n"), 0},
    {TRAIT_K, ON_ALL, WORD("k"), 0},
    {TRAIT_M, ON_ALL, COUNTED("rows?|tokens"), AMBIGUOUS},
    {TRAIT_N, ON_ALL, COUNTED("cols?|columns?|outputs|(out|output)(features|channels|dim|size)"), AMBIGUOUS},
    {TRAIT_K, ON_ALL, "(inner|depth|reduction)" EXTENT "?|inputs|(in|input)(features|channels|dim|size)", AMBIGUOUS},
    {TRAIT_M, ON_ALL, BATCH, IN_PLACE},
    {TRAIT_BATCH, ON_ALL, BATCH, 0},
    {TRAIT_BATCH, ON_ALL, "b", AMBIGUOUS},
    {0},
};
// clang-format on

GRegex *heading_pattern_compile(const HeadingPattern *rule) {
  g_autofree char *anchored = g_strdup_printf("^(%s)$", rule->pattern);
  return g_regex_new(anchored, 0, 0, NULL);
}

// The runs of letters in the text up to any of `ends`, in small letters and joined by `joint`.
static char *join_words(const char *text, const char *ends, const char *joint) {
  GString *words = g_string_new(NULL);
  bool in_word = false;
  for (const char *end = text + strcspn(text, ends); text < end; text = g_utf8_next_char(text)) {
    const gunichar letter = g_utf8_get_char(text);
    if (g_unichar_isalpha(letter) && !in_word && words->len > 0) g_string_append(words, joint);
    in_word = g_unichar_isalpha(letter);
    if (in_word) g_string_append_unichar(words, g_unichar_tolower(letter));
  }
  return g_string_free(words, FALSE);
}

// What stands in brackets may be a part of the heading, as in `Stride (W)`, or a remark, as in `Filters (K)`.
bool heading_pattern_matches(const GRegex *pattern, const char *heading) {
  g_auto(GStrv) spellings = g_new0(char *, 4);
  spellings[0] = join_words(heading, "", "");
  spellings[1] = join_words(heading, "([", "");
  spellings[2] = join_words(heading, "", " ");
  for (char **spelling = spellings; *spelling != NULL; spelling++)
    if (**spelling != '\0' && g_regex_match(pattern, *spelling, 0, NULL)) return true;
  return false;
}

bool heading_pattern_repeats(const char *heading, const char *other) {
  g_autofree char *letters = join_words(heading, "", ""), *other_letters = join_words(other, "", "");
  return strcmp(letters, other_letters) == 0;
}
