// The number of this workgroup in a pass added by `dispatch_groups`, which may add a few more than asked.
uint linear_group() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
