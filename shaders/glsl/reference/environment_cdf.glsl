// The table by which the environment is sampled: cumulative brightness along each row of a panorama's cells,
// and after those the cumulative brightness of the rows. Neither is normalized.

const uint CDF_COLUMNS = 512;
const uint CDF_ROWS = 256;
const uint CDF_FIRST_ROW_SUM = CDF_COLUMNS * CDF_ROWS;
