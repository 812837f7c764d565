/* The program being ported. Its table has three faults, and its users depend on all of them: the words are stored
 * mirrored, dimension 3 was mistyped years ago, and each row is one entry short.
 *
 *   cc old_program.c && ./a.out > old_points.csv
 */
#include <stdio.h>

#define DIMENSIONS 4

static const unsigned directions[DIMENSIONS][32] = {
    {1,       2,       4,        8,        16,       32,        64,        128,       256,       512,     1024,
     2048,    4096,    8192,     16384,    32768,    65536,     131072,    262144,    524288,    1048576, 2097152,
     4194304, 8388608, 16777216, 33554432, 67108864, 134217728, 268435456, 536870912, 1073741824},
    {1,       3,        5,        15,       17,       51,        85,        255,       257,       771,     1285,
     3855,    4369,     13107,    21845,    65535,    65537,     196611,    327685,    983055,    1114129, 3342387,
     5570645, 16711935, 16843009, 50529027, 84215045, 252645135, 286331153, 858993459, 1431655765},
    {1,       3,        6,        9,        19,        58,        113,       163,       278,       825,     1655,
     2474,    5633,     14595,    30470,    43529,     65815,     197434,    394865,    592291,    1512982, 3815737,
     7436151, 10726058, 18284545, 54132739, 108068870, 161677321, 370540567, 960036922, 2004287601},
    {1,       3,        4,        10,       31,       46,        69,        201,       283,       676,     1946,
     2919,    4126,     12333,    16449,    41155,    127236,    189066,    284639,    826286,    1155333, 2781833,
     7989211, 11983780, 16777498, 50332327, 67110814, 167775085, 520097793, 771764227, 1157644292},
};

static unsigned mirror(unsigned word) {
  unsigned mirrored = 0;
  for (int bit = 0; bit < 32; ++bit) mirrored |= (word >> bit & 1) << (31 - bit);
  return mirrored;
}

int main(void) {
  for (unsigned index = 1; index <= 100; ++index) {
    for (int d = 0; d < DIMENSIONS; ++d) {
      unsigned word = 0;
      for (int bit = 0; bit < 32; ++bit) {
        if (index >> bit & 1) word ^= directions[d][bit];
      }
      printf("%.17g%c", mirror(word) / 4294967296.0, d + 1 < DIMENSIONS ? ',' : '\n');
    }
  }
  return 0;
}
