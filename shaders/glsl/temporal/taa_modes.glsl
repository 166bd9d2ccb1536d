// What `taa.frag` does with its history: starts it, reprojects it, or only adds to it.
const uint TAA_START = 0;
const uint TAA_MOVING = 1;
const uint TAA_AT_REST = 2;
