#include <stdio.h>

#include "stats.h"

static int fails(const char* name, double actual, double expected) {
  if (actual != expected) printf("FAIL: the median of %s is %g, not %g\n", name, expected, actual);
  return actual != expected;
}

int main(void) {
  const int failures = fails("7", median((double[]){7}, 1), 7) +
                       fails("9 1 5", median((double[]){9, 1, 5}, 3), 5) +
                       fails("4 1 3 2", median((double[]){4, 1, 3, 2}, 4), 2.5);
  if (failures == 0) puts("all tests pass");
  return failures;
}
