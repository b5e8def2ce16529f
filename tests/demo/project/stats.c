#include "stats.h"

#include <stdlib.h>

static int ascending(const void* left, const void* right) {
  const double a = *(const double*)left;
  const double b = *(const double*)right;
  return (a > b) - (a < b);
}

double median(double* values, size_t count) {
  qsort(values, count, sizeof *values, ascending);
  return values[count / 2];
}
