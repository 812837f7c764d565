/* Draws Sobol points and looks values up, from C99. */
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

static void check(warptab_status status) {
  if (status == WARPTAB_OK) return;
  fprintf(stderr, "from_c: %s\n", warptab_last_error());
  exit(2);
}

int main(void) {
  const warptab_table* paths;
  check(model_find("paths", &paths));

  double u[4][2];
  const warptab_points points = {.count = 4, .dimensions = 2, .layout = WARPTAB_POINT_MAJOR};
  check(warptab_fill(paths, &points, WARPTAB_DOUBLE, u, 4 * 2, 1));
  for (int i = 0; i < 4; ++i) printf("%g, %g\n", u[i][0], u[i][1]);

  const warptab_table* vapour;
  check(model_find("vapour", &vapour));

  const float kelvin[2] = {280, 295};
  float pascal[2];
  check(warptab_evaluate(vapour, 0, WARPTAB_FLOAT, kelvin, pascal, 2, 1));
  printf("%g Pa at %g K\n", pascal[1], kelvin[1]);

  const int points_are_right = u[1][0] == 0.5 && u[2][0] == 0.75 && u[2][1] == 0.25 && u[3][1] == 0.75;
  return points_are_right && pascal[0] == 990 && pascal[1] > 2729.99 && pascal[1] < 2730.01 ? 0 : 1;
}
