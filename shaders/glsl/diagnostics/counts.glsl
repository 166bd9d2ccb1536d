// What the counting passes write. Sums do not depend on the order of atomics.

// The counts of culling: first those of instances, and then those of clusters.
const uint CULLED_TESTED = 0;
const uint CULLED_BY_LOD = 1;
const uint CULLED_BY_FRUSTUM = 2;
const uint CULLED_BY_CONE = 3;
const uint CULLED_BY_OCCLUSION = 4;
const uint CULLED_KINDS = 5;
