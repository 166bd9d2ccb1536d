// Sampling from cumulative distributions. `value_at` is a macro that reads the table.

// The first of `count` entries from `first` whose cumulative value is above `target`.
#define CDF_SEARCH(found, value_at, first, count, target) { \
    uint low = first, high = first + count - 1; \
    while (low < high) { \
        uint middle = (low + high) / 2; \
        if (value_at(middle) > target) high = middle; else low = middle + 1; \
    } \
    found = low; }
#define CDF_STEP(value_at, first, index) (value_at(index) - (index > first ? value_at(index - 1) : 0.0))
