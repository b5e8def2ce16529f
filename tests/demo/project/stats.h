#include <stddef.h>

/* The middle value, or the mean of the two middle ones. Sorts `values`, of which there is at least one. */
double median(double* values, size_t count);
