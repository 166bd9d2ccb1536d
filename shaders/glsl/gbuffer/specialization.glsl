// What the material being drawn needs, as bits of MAP_* and FEATURE_*. A pipeline holds only the code for that.
layout(constant_id = 20) const uint DRAW_MAPS = 0;
layout(constant_id = 21) const uint DRAW_FEATURES = 0;
