// Specialization constants: the material's MAP_* and FEATURE_* bits, so that a pipeline drops unused code.
layout(constant_id = 20) const uint DRAW_MAPS = 0;
layout(constant_id = 21) const uint DRAW_FEATURES = 0;
