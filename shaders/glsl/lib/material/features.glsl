// What the material being drawn needs. A pipeline holds only the code for that.
layout(constant_id = 20) const uint MAPS = 0;
layout(constant_id = 21) const uint FEATURES = 0;

#define has_feature(feature) ((FEATURES & (feature)) != 0)
#define has_map(map) ((MAPS & 1u << (map)) != 0)
